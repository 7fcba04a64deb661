// Seeded inputs for the algorithms, at sizes around the edges of warps and tiles.
#pragma once

#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace hipspire::test {

/// With runs of equal values. HIPSPIRE_TEST_SIZE sets the size of the largest.
inline const std::vector<std::vector<int>>& inputs() {
  static const auto all = [] {
    const char* setting = std::getenv("HIPSPIRE_TEST_SIZE");
    const size_t largest = setting != nullptr ? std::stoul(setting) : 40'001;
    std::vector<std::vector<int>> made;
    std::mt19937 random(1);
    for (const size_t size : {size_t{0}, size_t{1}, size_t{33}, largest / 16, largest}) {
      std::vector<int>& values = made.emplace_back(size);
      for (size_t i = 0; i < size; ++i)
        values[i] = i > 0 && random() % 3 == 0 ? values[i - 1] : int(random() % 2001) - 1000;
    }
    return made;
  }();
  return all;
}

}  // namespace hipspire::test
