#pragma once

#include <chrono>
#include <thread>

#include "support/error.h"

namespace hipspire {

/// Repeats an action for up to a second while it runs out of memory. It is for calls about work
/// that a driver has accepted, such as waits: giving up on one would leave that work's state
/// unknown.
template <typename Action>
auto retryingOnOutOfMemory(const Action& action) {
  using namespace std::chrono_literals;
  for (auto pause = 1ms;; pause *= 2) {
    try {
      return action();
    } catch (const Error& error) {
      if (error.failure() != Failure::OutOfMemory || pause > 512ms) throw;
    }
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace hipspire
