#pragma once

#include <cstddef>
#include <span>

#include "support/extent.h"

namespace hipspire::core {

struct KernelLaunch {
  Extent grid;
  Extent block;
  size_t dynamicSharedBytes = 0;
  std::span<const std::byte> arguments;  ///< the argument block
  void* moduleData = nullptr;
  bool cooperative = false;
  bool isInGraph = false;  ///< it is being noted for the driver's graph, and runs at no known time
};

}  // namespace hipspire::core
