#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// Everything here throws System, naming the file.
namespace hipspire {

std::string readFile(const std::filesystem::path& path);
void writeFile(const std::filesystem::path& path, std::string_view contents);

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
