#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace hipspire {

/// Waits for `done` without keeping a core busy. Each sleep is a small part of the time waited so
/// far, so that it adds little to a wait of any length.
template <typename Predicate>
void pollUntil(Predicate done) {
  using namespace std::chrono_literals;
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  while (!done()) {
    const Clock::duration waited = Clock::now() - start;
    if (waited < 1ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<Clock::duration>(waited / 64, 5ms));
    }
  }
}

}  // namespace hipspire
