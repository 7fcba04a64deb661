#include "core/debug/watched_launch.h"

#include "core/context.h"
#include "core/stream.h"
#include "support/demangle.h"
#include "support/settings.h"

namespace hipspire::core {

bool readLaunchSettings() {
  return settings::flag(settings::HipLaunchBlocking, false) ||
         settings::flag(settings::CudaLaunchBlocking, false);
}

void watchLaunch(Stream& stream, Function& function, const LaunchShape& /*shape*/,
                 std::span<const std::byte> /*arguments*/, const std::function<void()>& submit) {
  submit();
  stream.finish();
  try {
    stream.context().checkHealthy();
  } catch (const HipError& fault) {
    throw HipError(fault.code(), "kernel ", demangle(function.record().name), ": ", fault.what());
  }
}

}  // namespace hipspire::core
