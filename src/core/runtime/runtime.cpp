#include "core/runtime/runtime.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "core/base/context.h"
#include "core/stream/monitor.h"
#include "core/stream/stream_set.h"
#include "support/log.h"
#include "support/settings.h"

// glibc's, and in no header. The last argument is any address within the calling library.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __cxa_thread_atexit_impl(void (*destroy)(void*), void* object, void* library);

namespace hipspire::core {
namespace {

std::atomic<Runtime*> started = nullptr;
std::mutex starting;

void drainIfRunning() {
  if (Runtime* const runtime = started; runtime != nullptr && Runtime::isUsable()) runtime->drain();
}

void onExit() {
  drainIfRunning();
  processPhase = ProcessPhase::Exited;
}

/// exit() destroys the thread's locals before it runs any exit handler. That is the only moment
/// certain to precede the destructors of a driver's compiler, which work in flight may still need.
__attribute__((constructor)) void watchForExit() {
  if (syscall(SYS_gettid) != getpid()) return;
  // Not a thread_local object: conda's libstdc++ destroys those in an ordinary exit handler.
  __cxa_thread_atexit_impl([](void*) { drainIfRunning(); }, nullptr, &started);
}

}  // namespace

Runtime* Runtime::ifStarted() { return started.load(std::memory_order_acquire); }

Runtime& Runtime::instance() {
  Runtime* const runtime = ifStarted();
  return runtime != nullptr ? *runtime : start();
}

Runtime& Runtime::start() {
  static const HipError* failure = nullptr;
  // An OpenCL driver may look for NVIDIA's GPUs through libcuda, which may be ours.
  thread_local bool isSurveying = false;
  require(!isSurveying, hipErrorDeinitialized, "a driver has called back while it was surveyed");
  const std::lock_guard lock(starting);
  if (ifStarted() == nullptr && failure == nullptr) {
    isSurveying = true;
    try {
      std::vector<BackendInventory> inventories = inventoriesForSelection();
      const Selection selection = selectDevices(inventories);
      started = new Runtime({std::move(inventories), selection});
    } catch (const std::exception& error) {
      failure = new HipError(codeOf(error), error.what());
    }
    isSurveying = false;
  }
  if (ifStarted() == nullptr) fail(failure->code(), failure->what());
  return *ifStarted();
}

void Runtime::runOn(const std::string& backend, backend::Platform platform) {
  const std::lock_guard lock(starting);
  Runtime* const running = ifStarted();
  Selection selection{backend, {}};
  for (const auto& adapter : platform.adapters) {
    if (adapter->whyUnusable().empty()) selection.adapters.push_back(adapter.get());
  }
  std::vector<BackendInventory> inventories(1);
  inventories[0].platforms.push_back(std::move(platform));
  DeviceList next(std::move(inventories), selection);
  if (running != nullptr) return running->moveTo(std::move(next));
  started = new Runtime(std::move(next));
}

void Runtime::moveTo(DeviceList next) {
  for (const auto& device : present_.devices) device->reset();
  // The new driver's exit handlers may be younger than ours, and would run first.
  std::atexit(onExit);
  past_.push_back(std::exchange(present_, std::move(next)));
  past_.remove_if(
      [](const DeviceList& old) { return std::ranges::all_of(old.devices, &Device::isUnused); });
}

void Runtime::failAsUnusable() {
  require(processPhase != ProcessPhase::Forked, hipErrorNotInitialized,
          "HIP cannot be used in a process that was forked after its first use");
  fail(hipErrorDeinitialized, "the process is exiting, and the drivers may be gone");
}

Runtime::DeviceList::DeviceList(std::vector<BackendInventory> found, const Selection& selection)
    : inventories(std::move(found)), backend(selection.backend) {
  for (backend::Adapter* adapter : selection.adapters) {
    log::info("device ", devices.size(), ": ", adapter->info().name, " (", backend, ")");
    devices.push_back(std::make_shared<Device>(static_cast<int>(devices.size()), *adapter));
    devices.back()->createWeakHandle(devices.back());
  }
}

Runtime::Runtime(DeviceList first)
    : present_(std::move(first)),
      drainSeconds_(settings::number(settings::CollectEventsTimeout).value_or(30)) {
  // Registered after the drivers' own handlers, so that it runs before them.
  std::atexit(onExit);
  pthread_atfork(nullptr, nullptr, [] { processPhase = ProcessPhase::Forked; });
}

Device& Runtime::device(int ordinal) const {
  if (ordinal < 0 || ordinal >= deviceCount()) {
    throw HipError(hipErrorInvalidDevice, "there is no device ", ordinal,
                   "; the numbers run from 0 to ", deviceCount() - 1);
  }
  return *present_.devices[ordinal];
}

void Runtime::drain() noexcept {
  constexpr uint64_t kForever = uint64_t{1} << 30;
  const std::chrono::seconds limit(drainSeconds_ == 0 ? kForever
                                                      : std::min(drainSeconds_, kForever));
  const Monitor::Clock::time_point deadline = Monitor::Clock::now() + limit;
  try {
    for (const auto& context : Context::allOpen()) {
      if (drainTimedOut_) return;
      for (const auto& stream : streamsOf(*context)) {
        if (!stream->mayLoseQueue()) stream->retireInBackground();
      }
      drainTimedOut_ = !Monitor::instance().waitUntilIdle(*context, deadline);
      if (drainTimedOut_) {
        log::warning("exiting with work unfinished after ", drainSeconds_, " s; see ",
                     settings::variable(settings::CollectEventsTimeout));
      }
    }
  } catch (const std::exception& error) {
    log::debug("at exit: ", error.what());
  }
}

}  // namespace hipspire::core
