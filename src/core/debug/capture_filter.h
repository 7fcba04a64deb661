#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

namespace hipspire::core {

/// Which launches HIPSPIRE_CAPTURE asks for. Safe for any number of threads.
class CaptureFilter {
 public:
  /// PATTERN, PATTERN:N or PATTERN:N-M. Throws InvalidSetting.
  explicit CaptureFilter(const std::string& setting);

  /// Counts a launch of the kernel. Gives its number among the matching ones, if it is wanted.
  std::optional<uint64_t> pick(const std::string& symbol);
  /// Why nothing has been picked; empty if something has.
  std::string complaint() const;

 private:
  std::string pattern_;
  uint64_t first_ = 1;
  uint64_t last_ = UINT64_MAX;
  std::atomic<uint64_t> matches_ = 0;
};

}  // namespace hipspire::core
