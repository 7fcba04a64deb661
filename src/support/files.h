#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// Everything here throws System, naming the file.
namespace hipspire {

std::string readFile(const std::filesystem::path& path);
void writeFile(const std::filesystem::path& path, std::string_view contents);

/// Writes at the descriptor's position. A limit on the size of files is an error, not a signal.
void writeAll(int descriptor, std::string_view bytes, const std::filesystem::path& path);

/// A file that only its user can read. Unless it is published, it has a temporary name and is
/// removed in the end.
class PartialFile {
 public:
  /// The temporary name starts with `stem`.
  explicit PartialFile(const std::filesystem::path& stem);
  ~PartialFile();
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;

  void append(std::string_view bytes) { writeAll(descriptor_, bytes, temporary_); }
  void dropLast(size_t bytes);
  void publish(const std::filesystem::path& path);
  /// Undoes `publish`.
  void hide();

 private:
  std::string temporary_;
  std::filesystem::path published_;
  int descriptor_;
};

/// Readers see the old file or the whole new one, even if the process is killed.
void replaceFile(const std::filesystem::path& path, std::string_view contents);

/// A folder that only its user can enter, removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace hipspire
