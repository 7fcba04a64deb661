#include "backend/ptx.h"

namespace hipspire::backend {
namespace {

/// Overwrites each `mark`, and the number that follows it if any, with spaces.
void blank(std::string& ptx, std::string_view mark) {
  for (size_t at = ptx.find(mark); at != std::string::npos; at = ptx.find(mark, at)) {
    const size_t end = std::min(ptx.find_first_not_of("0123456789", at + mark.size()), ptx.size());
    ptx.replace(at, end - at, end - at, ' ');
  }
}

}  // namespace

std::string ptxForCuda(std::string_view ptx) {
  std::string text(ptx);
  blank(text, ".ptr .shared .align ");
  blank(text, ", texmode_independent");
  return text;
}

std::string ptxForOpenCl(std::string_view ptx) {
  std::string text(ptx);
  blank(text, ".ptr .global .align ");
  blank(text, ".ptr .align ");
  // The kernel never reads this parameter, but the driver writes eight bytes to it.
  constexpr std::string_view kShared = ".u32 .ptr .shared";
  if (const size_t at = text.find(kShared); at != std::string::npos) text.replace(at, 4, ".u64");
  // OpenCL makes no samplers, so these never run, and its texture mode has no such instruction.
  constexpr std::string_view kSample = "\ttex.2d.";
  for (size_t at = text.find(kSample); at != std::string::npos; at = text.find(kSample, at)) {
    text.replace(at, 3, "\t//");
  }
  return text;
}

}  // namespace hipspire::backend
