// Lists the Level Zero drivers and their devices.

#include <mutex>

#include "backend/discover.h"
#include "backend/level_zero/device.h"

namespace hipspire::backend::level_zero {
namespace {

/// A driver's devices share one context, and with it their host memory, while one of them is open.
class SharedContext {
 public:
  explicit SharedContext(ze_driver_handle_t driver) : driver_(driver) {}

  std::shared_ptr<const ContextHandle> open() {
    const std::lock_guard lock(mutex_);
    if (auto context = context_.lock()) return context;
    auto context = std::make_shared<ContextHandle>();
    const auto descriptor = blank<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
    check(ze().ContextCreate(driver_, &descriptor, context->receive()), "create a context");
    context_ = context;
    return context;
  }

 private:
  ze_driver_handle_t driver_;
  std::mutex mutex_;
  std::weak_ptr<const ContextHandle> context_;
};

class Adapter final : public backend::Adapter {
 public:
  Adapter(Description description, std::shared_ptr<SharedContext> context)
      : description_(std::move(description)), context_(std::move(context)) {}

  const DeviceInfo& info() const override { return description_.info; }
  std::string obstacle() const override { return description_.obstacle; }

  std::unique_ptr<backend::Device> open() override {
    if (!obstacle().empty()) throw Error(Failure::NotSupported, info().name, ": ", obstacle());
    return std::make_unique<Device>(description_, context_->open());
  }

 private:
  Description description_;
  std::shared_ptr<SharedContext> context_;
};

}  // namespace
}  // namespace hipspire::backend::level_zero

namespace hipspire::backend {

std::vector<Platform> discoverLevelZero() {
  using namespace level_zero;
  const ze_result_t result = ze().Init(0);
  if (result == ZE_RESULT_ERROR_UNINITIALIZED) {
    throw Error(Failure::NotSupported, "no Level Zero driver is installed, or none found a device");
  }
  check(result, "start");
  std::vector<Platform> platforms;
  for (ze_driver_handle_t driver : enumerate(ze_driver_handle_t{}, ze().DriverGet)) {
    Platform& platform = platforms.emplace_back();
    platform.name = "Level Zero";
    const auto context = std::make_shared<SharedContext>(driver);
    for (ze_device_handle_t device : enumerate(ze_device_handle_t{}, ze().DeviceGet, driver)) {
      platform.adapters.push_back(
          std::make_unique<level_zero::Adapter>(describeDevice(driver, device), context));
    }
  }
  return platforms;
}

}  // namespace hipspire::backend
