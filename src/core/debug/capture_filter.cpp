#include "core/debug/capture_filter.h"

#include <fnmatch.h>

#include <charconv>

#include "support/demangle.h"
#include "support/error.h"

namespace hipspire::core {

CaptureFilter::CaptureFilter(const std::string& setting) : pattern_(setting) {
  // Names have colons too, but in pairs.
  const size_t colon = setting.rfind(':');
  if (colon == std::string::npos || (colon > 0 && setting[colon - 1] == ':')) return;
  pattern_.resize(colon);
  const char* const end = setting.data() + setting.size();
  std::from_chars_result parsed = std::from_chars(&setting[colon + 1], end, first_);
  last_ = first_;
  if (parsed.ec == std::errc() && *parsed.ptr == '-') {
    parsed = std::from_chars(parsed.ptr + 1, end, last_);
  }
  if (parsed.ec != std::errc() || parsed.ptr != end || first_ == 0 || last_ < first_) {
    throw Error(Failure::InvalidSetting, "HIPSPIRE_CAPTURE=", setting,
                " is not valid; use PATTERN, PATTERN:N or PATTERN:N-M, with N from 1");
  }
}

std::optional<uint64_t> CaptureFilter::pick(const std::string& symbol) {
  const std::string name = demangle(symbol);
  // A pasted name may hold brackets and stars.
  const bool matches = symbol == pattern_ || name.find(pattern_) != std::string::npos ||
                       fnmatch(("*" + pattern_ + "*").c_str(), name.c_str(), 0) == 0;
  if (!matches) return std::nullopt;
  const uint64_t number = ++matches_;
  return number >= first_ && number <= last_ ? std::optional(number) : std::nullopt;
}

std::string CaptureFilter::complaint() const {
  if (matches_ >= first_) return "";
  return concat("nothing was captured: the launches that match '", pattern_, "' number ",
                matches_.load());
}

}  // namespace hipspire::core
