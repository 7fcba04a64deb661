#include "support/files.h"

#include <unistd.h>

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

void writeAndClose(std::FILE* file, const fs::path& path, std::string_view contents) {
  if (file == nullptr) fail("write", path);
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  if (std::fclose(file) != 0 || !written) fail("write", path);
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
  writeAndClose(std::fopen(path.c_str(), "wbe"), path, contents);
}

void replaceFile(const fs::path& path, std::string_view contents) {
  std::string partial = path.string() + ".XXXXXX";
  const int descriptor = mkstemp(partial.data());
  if (descriptor < 0) fail("write", path);
  try {
    writeAndClose(fdopen(descriptor, "wb"), path, contents);
    if (std::rename(partial.c_str(), path.c_str()) != 0) fail("replace", path);
  } catch (const Error&) {
    unlink(partial.c_str());
    throw;
  }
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
