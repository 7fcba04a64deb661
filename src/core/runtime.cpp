#include "core/runtime.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "core/context.h"
#include "core/stream.h"
#include "support/log.h"
#include "support/settings.h"

namespace hipspire::core {
namespace {

enum class Phase { Running, Exited, Forked };

std::atomic<Phase> phase = Phase::Running;
std::atomic<Runtime*> started = nullptr;

void drainIfRunning() {
  if (Runtime* const runtime = started; runtime != nullptr && Runtime::isUsable()) runtime->drain();
}

void onExit() {
  drainIfRunning();
  phase = Phase::Exited;
}

/// exit() destroys the thread's locals before it runs any exit handler. That is the only moment
/// certain to precede the destructors of a driver's compiler, which work in flight may still need.
struct EarlyExitWatch {
  bool onMainThread = syscall(SYS_gettid) == getpid();
  ~EarlyExitWatch() {
    if (onMainThread) drainIfRunning();
  }
};

__attribute__((constructor)) void watchForExit() { thread_local const EarlyExitWatch watch; }

}  // namespace

Runtime& Runtime::instance() {
  struct Outcome {
    Runtime* runtime = nullptr;
    const HipError* failure = nullptr;
  };
  static const Outcome outcome = []() -> Outcome {
    try {
      return {.runtime = new Runtime};
    } catch (const std::exception& error) {
      return {.failure = new HipError(codeOf(error), error.what())};
    }
  }();
  if (outcome.runtime == nullptr) fail(outcome.failure->code(), outcome.failure->what());
  return *outcome.runtime;
}

bool Runtime::isUsable() { return phase.load(std::memory_order_relaxed) == Phase::Running; }

void Runtime::failAsUnusable() {
  require(phase != Phase::Forked, hipErrorNotInitialized,
          "HIP cannot be used in a process that was forked after its first use");
  fail(hipErrorDeinitialized, "the process is exiting, and the drivers may be gone");
}

Runtime::Runtime()
    : surveys_(surveyForSelection()),
      drainSeconds_(settings::number(settings::CollectEventsTimeout).value_or(30)) {
  const Selection selection = selectDevices(surveys_);
  backendName_ = selection.backend;
  for (backend::Adapter* adapter : selection.adapters) {
    log::info("device ", devices_.size(), ": ", adapter->info().name, " (", backendName_, ")");
    devices_.push_back(std::make_unique<Device>(deviceCount(), *adapter));
  }
  // Registered after the drivers' own handlers, so that it runs before them.
  std::atexit(onExit);
  pthread_atfork(nullptr, nullptr, [] { phase = Phase::Forked; });
  started = this;
}

Device& Runtime::device(int ordinal) const {
  if (ordinal < 0 || ordinal >= deviceCount()) {
    throw HipError(hipErrorInvalidDevice, "there is no device ", ordinal,
                   "; the numbers run from 0 to ", deviceCount() - 1);
  }
  return *devices_[ordinal];
}

std::vector<std::shared_ptr<Context>> Runtime::openContexts() const {
  std::vector<std::shared_ptr<Context>> contexts;
  for (const auto& device : devices_) {
    if (auto context = device->contextIfOpen()) contexts.push_back(std::move(context));
  }
  return contexts;
}

void Runtime::drain() noexcept {
  constexpr uint64_t kForever = uint64_t{1} << 30;
  const std::chrono::seconds limit(drainSeconds_ == 0 ? kForever
                                                      : std::min(drainSeconds_, kForever));
  const Monitor::Clock::time_point deadline = Monitor::Clock::now() + limit;
  try {
    for (const auto& context : openContexts()) {
      if (drainTimedOut_) return;
      for (const auto& stream : context->streams()) stream->retireInBackground();
      drainTimedOut_ = !monitor_.waitUntilIdle(*context, deadline);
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
