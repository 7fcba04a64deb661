#include "core/debug/trace_output.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <iomanip>
#include <map>

#include "core/debug/mpi_rank.h"
#include "support/files.h"
#include "support/json.h"

namespace hipspire::core::trace {
namespace {

namespace fs = std::filesystem;

std::string microseconds(int64_t nanoseconds) {
  const int64_t count = std::max<int64_t>(nanoseconds, 0);
  return std::to_string(count / 1000) + "." + std::to_string(1000 + count % 1000).substr(1);
}

std::string argumentsOf(const Work& work) {
  if (work.kind != Work::Kind::Kernel) return "\"bytes\":" + std::to_string(work.bytes);
  const auto list = [](Extent extent) {
    return nlohmann::json{extent.x, extent.y, extent.z}.dump();
  };
  return "\"grid\":" + list(work.grid) + ",\"block\":" + list(work.block) +
         ",\"dynamicSharedBytes\":" + std::to_string(work.bytes);
}

/// A JSON array with an event on each line. Viewers accept one without its closing bracket, so the
/// file of a program that crashed opens too.
class EventFile final : public Output {
 public:
  explicit EventFile(const fs::path& wanted) {
    const auto withSuffix = [&](const std::string& suffix) {
      return fs::path(wanted).replace_extension() += suffix + wanted.extension().string();
    };
    // The processes that a traced one starts have the same setting.
    if (!claim(withSuffix(rankSuffix())) && !claim(withSuffix(rankSuffix() + "." + process_))) {
      failToWrite();
    }
    text_ = R"([{"ph":"M","name":"process_name","pid":)" + process_ + R"(,"args":{"name":)" +
            dumpJson(program_invocation_short_name + rankSuffix()) + "}}";
  }
  ~EventFile() override { close(descriptor_); }

  void add(const Entry& entry) override {
    using Phase = Entry::Phase;
    text_ += ",\n{\"ph\":\"" + std::string(1, static_cast<char>(entry.phase)) +
             "\",\"pid\":" + process_ + ",\"tid\":" + std::to_string(entry.track);
    if (entry.phase == Phase::TrackName) {
      text_ += R"(,"name":"thread_name","args":{"name":)" + dumpJson(entry.name) + "}}";
      return;
    }
    text_ += ",\"cat\":" + dumpJson(entry.category) + ",\"name\":" + dumpJson(entry.name) +
             ",\"ts\":" + microseconds(entry.begin);
    if (entry.phase == Phase::Span) text_ += ",\"dur\":" + microseconds(entry.duration);
    if (entry.range != 0) text_ += ",\"id\":" + std::to_string(entry.range);
    if (entry.work != nullptr) text_ += ",\"args\":{" + argumentsOf(*entry.work) + "}";
    text_ += '}';
    if (text_.size() >= kBufferBytes) flush();
  }

  void finish() override {
    text_ += "\n]\n";
    flush();
  }

 private:
  static constexpr size_t kBufferBytes = 64 << 10;

  /// False if another process is writing that file.
  bool claim(fs::path path) {
    path_ = std::move(path);
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) failToWrite();
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(descriptor_);
      return false;
    }
    if (ftruncate(descriptor_, 0) != 0 && errno != EINVAL) failToWrite();
    return true;
  }

  void flush() {
    writeAll(descriptor_, text_, path_);
    text_.clear();
  }

  [[noreturn]] void failToWrite() const {
    throw Error(Failure::System, "cannot write ", path_, ": ",
                std::generic_category().message(errno));
  }

  std::string process_ = std::to_string(getpid());
  fs::path path_;
  int descriptor_ = -1;
  std::string text_;
};

class Summary final : public Output {
 public:
  void add(const Entry& entry) override {
    if (entry.work == nullptr || entry.work->kind != Work::Kind::Kernel) return;
    Times& times = kernels_[std::string(entry.name)];
    ++times.calls;
    times.total += entry.duration;
    times.least = std::min(times.least, entry.duration);
    times.most = std::max(times.most, entry.duration);
  }

  void finish() override {
    std::vector<std::pair<std::string, Times>> rows(kernels_.begin(), kernels_.end());
    std::ranges::sort(rows, std::greater(), [](const auto& row) { return row.second.total; });
    std::string table = line("calls", "total us", "mean us", "min us", "max us", "kernel");
    for (const auto& [name, times] : rows) {
      table += line(std::to_string(times.calls), microseconds(times.total),
                    microseconds(times.total / times.calls), microseconds(times.least),
                    microseconds(times.most), name);
    }
    std::fputs(table.c_str(), stderr);
  }

 private:
  struct Times {
    int64_t calls = 0;
    int64_t total = 0;
    int64_t least = INT64_MAX;
    int64_t most = 0;
  };

  static std::string line(std::string_view calls, std::string_view total, std::string_view mean,
                          std::string_view least, std::string_view most, std::string_view name) {
    const auto wide = std::setw(15);
    return concat(std::setw(8), calls, wide, total, wide, mean, wide, least, wide, most, "  ", name,
                  "\n");
  }

  std::map<std::string, Times> kernels_;
};

}  // namespace

std::unique_ptr<Output> Output::open(const std::string& setting) {
  if (setting == "summary") return std::make_unique<Summary>();
  return std::make_unique<EventFile>(setting);
}

}  // namespace hipspire::core::trace
