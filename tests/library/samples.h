// Operands for cases: every pair of special values, and seeded random ones.
#pragma once

#include <random>
#include <vector>

#include "library/cases.h"

namespace hipspire::test {

/// The layout of a floating-point type.
struct RealFormat {
  int exponentBits;
  int fractionBits;

  int bias() const { return (1 << (exponentBits - 1)) - 1; }
  uint64_t signBit() const { return uint64_t{1} << (exponentBits + fractionBits); }
  uint64_t infinity() const { return signBit() - (uint64_t{1} << fractionBits); }
  bool isNan(uint64_t bits) const { return (bits & (signBit() - 1)) > infinity(); }
};

inline constexpr RealFormat kHalf = {5, 10};
inline constexpr RealFormat kBfloat16 = {8, 7};
inline constexpr RealFormat kFloat = {8, 23};
inline constexpr RealFormat kDouble = {11, 52};

std::vector<Operands> integerSamples(size_t randomCount);

/// The random ones are rich in ties, cancellation, overflow and underflow.
std::vector<Operands> realSamples(RealFormat format, size_t randomCount);

}  // namespace hipspire::test
