#include "backend/common.h"

#include <atomic>

#include "support/log.h"
#include "support/settings.h"

namespace hipspire::backend {

std::string nameIn(std::span<const Status> table, int code) {
  const auto found = std::ranges::find(table, code, &Status::code);
  return found != table.end() ? found->name : concat("error ", code);
}

Failure failureIn(std::span<const Status> table, int code) {
  const auto found = std::ranges::find(table, code, &Status::code);
  return found != table.end() ? found->failure : Failure::Driver;
}

std::string buildOptions(const std::vector<std::string>& defaults) {
  const std::optional<std::string> replacement = settings::text(settings::JitFlagsOverride);
  const std::string base = replacement.value_or(join(defaults, " "));
  return join(split(base + " " + settings::text(settings::JitFlags).value_or(""), ' '), " ");
}

Error buildFailure(const Program& program, const DeviceInfo& device, std::string_view log) {
  return Error(Failure::BuildFailed, "the driver of ", device.name, " could not build ",
               program.entry, ": ", log);
}

void warnOfRefusedPointer(std::string_view kernel, size_t index) {
  static std::atomic_flag warned;
  if (warned.test_and_set()) return;
  log::warning("argument ", index, " of ", kernel,
               " points to no allocation, which the driver refuses; the kernel gets null instead");
}

}  // namespace hipspire::backend
