// What the runtime knows of a launch, and hipspire-lower can build a kernel for.
#pragma once

#include <array>
#include <cstdint>

#include "support/extent.h"

namespace hipspire::format {

/// How many builds of one kernel the runtime may be given for the same facts.
inline constexpr size_t kMostVariants = 4;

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

  LaunchFacts onlyAlignment() const {
    LaunchFacts rest;
    for (size_t i = 0; i < kParameters; ++i) {
      if (parameters[i].mask != UINT64_MAX) rest.parameters[i] = parameters[i];
    }
    return rest;
  }

  bool operator==(const LaunchFacts&) const = default;
};

}  // namespace hipspire::format
