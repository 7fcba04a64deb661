#include "support/files.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "support/error.h"

namespace hipspire {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path) {
  throw Error(Failure::System, "cannot ", action, " '", path.string(),
              "': ", std::generic_category().message(errno));
}

void renameFile(const fs::path& from, const fs::path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) fail("replace", to);
}

/// Only a write that starts at the limit raises SIGXFSZ; one that crosses it is cut short.
bool isAtSizeLimit(int descriptor) {
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return false;
  const off_t position = lseek(descriptor, 0, SEEK_CUR);
  return position >= 0 && static_cast<rlim_t>(position) >= limit.rlim_cur;
}

}  // namespace

std::string readFile(const fs::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             &std::fclose);
  if (!file) fail("read", path);
  std::string contents;
  std::array<char, 16384> chunk;
  while (const size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    contents.append(chunk.data(), count);
  }
  if (std::ferror(file.get()) != 0) fail("read", path);
  return contents;
}

void writeFile(const fs::path& path, std::string_view contents) {
  std::FILE* const file = std::fopen(path.c_str(), "wbe");
  if (file == nullptr) fail("write", path);
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  if (std::fclose(file) != 0 || !written) fail("write", path);
}

void writeAll(int descriptor, std::string_view bytes, const fs::path& path) {
  while (!bytes.empty()) {
    if (isAtSizeLimit(descriptor)) {
      errno = EFBIG;
      fail("write", path);
    }
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write", path);
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

PartialFile::PartialFile(const fs::path& stem)
    : temporary_(stem.string() + ".partial-XXXXXX"),
      descriptor_(mkostemp(temporary_.data(), O_CLOEXEC)) {
  if (descriptor_ < 0) fail("write", stem);
}

PartialFile::~PartialFile() {
  close(descriptor_);
  if (published_.empty()) unlink(temporary_.c_str());
}

void PartialFile::dropLast(size_t bytes) {
  const off_t end = lseek(descriptor_, -static_cast<off_t>(bytes), SEEK_END);
  if (end < 0 || ftruncate(descriptor_, end) != 0) fail("write", temporary_);
}

void PartialFile::publish(const fs::path& path) {
  // Network file systems report a failed write only when a descriptor is closed.
  if (const int copy = fcntl(descriptor_, F_DUPFD_CLOEXEC, 0); copy >= 0 && close(copy) != 0) {
    fail("write", path);
  }
  renameFile(temporary_, path);
  published_ = path;
}

void PartialFile::hide() {
  renameFile(published_, temporary_);
  published_.clear();
}

void replaceFile(const fs::path& path, std::string_view contents) {
  PartialFile file(path);
  file.append(contents);
  file.publish(path);
}

TemporaryFolder::TemporaryFolder() {
  const char* parent = std::getenv("TMPDIR");
  std::string name =
      concat(parent != nullptr && *parent != 0 ? parent : "/tmp", "/hipspire-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) fail("create the temporary folder", name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace hipspire
