// What the runtime knows of a launch, and hipspire-lower can build a kernel for.
#pragma once

#include <array>
#include <cstdint>

#include "support/extent.h"

namespace hipspire::format {

struct LaunchFacts {
  /// Later parameters have no facts.
  static constexpr size_t kParameters = 32;
  static constexpr uint64_t kAlignment = 16;

  /// A parameter's bits under the mask are `bits`. The mask covers a scalar whole, a pointer's bits
  /// below kAlignment, or nothing.
  struct Parameter {
    uint64_t mask = 0;
    uint64_t bits = 0;

    bool operator==(const Parameter&) const = default;
  };

  Extent block{0, 0, 0};  ///< zero stands for any size
  Extent grid{0, 0, 0};
  std::array<Parameter, kParameters> parameters{};

  bool operator==(const LaunchFacts&) const = default;
};

}  // namespace hipspire::format
