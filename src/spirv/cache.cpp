#include "spirv/cache.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <vector>

#include "spirv/checksum.h"
#include "support/error.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/log.h"
#include "support/settings.h"

namespace hipspire::spirv {
namespace {

namespace fs = std::filesystem;

// Entries are spread over folders by their key's first digit, and each folder has its share of the
// capacity, so that a store looks at few files.
constexpr uint64_t kShards = 16;
constexpr std::string_view kShardPrefix = "hipspire-1-";

std::string hex(uint64_t value) {
  return concat(std::hex, std::setw(16), std::setfill('0'), value);
}

bool isPrivateFolder(const fs::path& folder) {
  struct stat status{};
  return stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// Removes the entries that were used longest ago.
void trim(const fs::path& shard, uint64_t capacity) {
  struct Entry {
    fs::file_time_type used;
    uint64_t size;
    fs::path path;
  };
  std::vector<Entry> entries;
  for (const fs::directory_entry& file : fs::directory_iterator(shard)) {
    std::error_code gone;
    const uint64_t size = file.file_size(gone);
    if (!gone) entries.push_back({file.last_write_time(gone), size, file.path()});
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  uint64_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.size;
    if (total > capacity) fs::remove(entry.path);
  }
}

}  // namespace

Cache Cache::fromSettings() {
  if (const auto folder = settings::text(settings::ModuleCacheDir)) return Cache(*folder);
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", ""), {"HOME", ".cache"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != 0) return Cache(fs::path(value) / below / "hipspire/modules");
  }
  return Cache("");
}

Cache::Cache(fs::path folder, uint64_t capacity) : folder_(std::move(folder)), capacity_(capacity) {
  if (folder_.empty()) return;
  std::error_code problem;
  if (fs::create_directories(folder_, problem))
    fs::permissions(folder_, fs::perms::owner_all, problem);
  if (isPrivateFolder(folder_)) return;
  if (problem) {
    log::info("device code is not cached: cannot create ", folder_, ": ", problem.message());
  } else {
    log::warning("device code is not cached: other users can write to ", folder_);
  }
  folder_.clear();
}

std::string Cache::key(std::initializer_list<std::string_view> parts) {
  std::string text(installation::version());
  for (const std::string_view part : parts) text.append(hex(part.size())).append(part);
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return hex(hash.high64) + hex(hash.low64);
}

fs::path Cache::pathOf(const std::string& key) const {
  return folder_ / concat(kShardPrefix, key.front()) / key;
}

std::optional<std::string> Cache::load(const std::string& key) const {
  if (folder_.empty()) return std::nullopt;
  const fs::path path = pathOf(key);
  try {
    const std::string entry = readFile(path);
    const size_t start = hex(0).size();
    std::string contents = entry.substr(std::min(start, entry.size()));
    if (!entry.starts_with(hex(checksum(contents)))) {
      log::info("ignoring the damaged cache entry ", path);
      return std::nullopt;
    }
    std::error_code readOnly;
    fs::last_write_time(path, fs::file_time_type::clock::now(), readOnly);
    return contents;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void Cache::store(const std::string& key, std::string_view contents) const {
  if (folder_.empty()) return;
  const fs::path path = pathOf(key);
  try {
    mkdir(path.parent_path().c_str(), S_IRWXU);
    replaceFile(path, hex(checksum(contents)).append(contents));
    trim(path.parent_path(), capacity_ / kShards);
  } catch (const std::exception& problem) {
    log::info("device code is not cached: ", problem.what());
  }
}

}  // namespace hipspire::spirv
