#include "core/module/kernel/known_facts.h"

#include <algorithm>
#include <cstring>

namespace hipspire::core {
namespace {

using format::LaunchFacts;
using Kind = abi::ParameterRecord::Kind;

size_t describedParameters(const abi::KernelRecord& kernel) {
  return std::min(kernel.parameters.size(), LaunchFacts::kParameters);
}

uint64_t bitsOf(const abi::ParameterRecord& parameter, const KernelLaunch& launch) {
  uint64_t bits = 0;
  std::memcpy(&bits, launch.arguments.data() + parameter.offset,
              std::min<size_t>(parameter.size, sizeof bits));
  return bits;
}

/// A size or a switch. Other bits are those of an address, a seed or a floating-point number, which
/// often change and tell little.
bool isSmallInteger(uint64_t bits, uint32_t bytes) {
  constexpr int64_t kLargest = 1 << 29;
  constexpr int64_t kLeast = -(1 << 16);
  const uint32_t unused = 64 - 8 * bytes;
  const int64_t value = static_cast<int64_t>(bits << unused) >> unused;
  return value >= kLeast && value <= kLargest;
}

Extent sharedBy(Extent a, Extent b) {
  return {a.x == b.x ? a.x : 0, a.y == b.y ? a.y : 0, a.z == b.z ? a.z : 0};
}

}  // namespace

LaunchFacts factsOf(const abi::KernelRecord& kernel, const KernelLaunch& launch) {
  LaunchFacts facts{launch.block, launch.grid};
  for (size_t i = 0; i < describedParameters(kernel); ++i) {
    const abi::ParameterRecord& parameter = kernel.parameters[i];
    if (parameter.kind == Kind::Value && parameter.size <= sizeof(uint64_t) &&
        isSmallInteger(bitsOf(parameter, launch), parameter.size)) {
      facts.parameters[i] = {UINT64_MAX, bitsOf(parameter, launch)};
    } else if (parameter.kind == Kind::Pointer &&
               bitsOf(parameter, launch) % LaunchFacts::kAlignment == 0) {
      facts.parameters[i] = {LaunchFacts::kAlignment - 1, 0};
    }
  }
  return facts;
}

LaunchFacts sharedBy(LaunchFacts facts, const LaunchFacts& other) {
  facts.block = sharedBy(facts.block, other.block);
  facts.grid = sharedBy(facts.grid, other.grid);
  for (size_t i = 0; i < LaunchFacts::kParameters; ++i) {
    if (facts.parameters[i] != other.parameters[i]) facts.parameters[i] = {};
  }
  return facts;
}

bool holdFor(const LaunchFacts& facts, const abi::KernelRecord& kernel,
             const KernelLaunch& launch) {
  if (sharedBy(facts.block, launch.block) != facts.block ||
      sharedBy(facts.grid, launch.grid) != facts.grid) {
    return false;
  }
  for (size_t i = 0; i < describedParameters(kernel); ++i) {
    const auto [mask, bits] = facts.parameters[i];
    if (mask != 0 && (bitsOf(kernel.parameters[i], launch) & mask) != bits) return false;
  }
  return true;
}

}  // namespace hipspire::core
