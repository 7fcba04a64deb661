#pragma once

#include <compare>
#include <cstdint>

namespace hipspire {

/// The shape of a block or a grid.
struct Extent {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;

  uint64_t volume() const { return uint64_t{x} * y * z; }
  auto operator<=>(const Extent&) const = default;
};

}  // namespace hipspire
