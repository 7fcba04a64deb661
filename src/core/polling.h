#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace hipspire::core {

/// Waits for something that gives no signal, with pauses that grow to two milliseconds.
template <typename Condition>
void pollUntil(const Condition& holds) {
  using namespace std::chrono_literals;
  for (auto pause = 10us; !holds(); pause = std::min(pause + pause / 4, 2000us)) {
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace hipspire::core
