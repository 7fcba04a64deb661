#include "core/module/kernel/background_builds.h"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "core/base/process_phase.h"

namespace hipspire::core {

/// Work passes through while it is open, and holds it meanwhile.
struct BackgroundBuilds::Gate {
  std::mutex held;
  std::atomic<bool> isOpen = true;

  void close() {
    isOpen = false;
    // A forked child has no thread that could let go.
    if (driversAreUsable()) const std::lock_guard finished(held);
  }

  void pass(const std::function<void()>& work) {
    const std::lock_guard lock(held);
    if (isOpen) work();
  }
};

BackgroundBuilds::BackgroundBuilds() : gate_(std::make_shared<Gate>()) {}

BackgroundBuilds::~BackgroundBuilds() { gate_->close(); }

void BackgroundBuilds::add(std::function<void()> work) {
  constexpr int kMostWaiting = 32;
  static std::atomic<int> waiting = 0;
  // Registered after the drivers' handlers, so it runs before them.
  static Gate& process = *new Gate;
  [[maybe_unused]] static const int kRegistered = std::atexit([] { process.close(); });

  if (waiting >= kMostWaiting) return;
  std::thread([owner = gate_, work = std::move(work)] {
    ++waiting;
    process.pass([&] { owner->pass(work); });
    --waiting;
  }).detach();
}

}  // namespace hipspire::core
