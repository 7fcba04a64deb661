// Conversions, minima and maxima with NVIDIA's results, for one precision.
#pragma once

#include "bitcode/real.h"

#define PASTED(operation, result, operand) __hipspire_edge_##operation##_##result##_##operand
#define NAME(operation, result, operand) PASTED(operation, result, operand)

// Equal numbers differ at most in the sign of a zero. A call in an arm of `?:` would be a branch.
EXPORT real NAME(min, REAL_NAME, REAL_NAME)(real x, real y) {
  const real least = fmin(x, y);
  return x == y ? as_real(as_real_bits(x) | as_real_bits(y)) : least;
}

EXPORT real NAME(max, REAL_NAME, REAL_NAME)(real x, real y) {
  const real greatest = fmax(x, y);
  return x == y ? as_real(as_real_bits(x) & as_real_bits(y)) : greatest;
}

// `end` is the first number past the largest integer. A NaN gives zero from float to a 32-bit
// integer, and else the top bit.
#define CONVERSION(operation, bits, To, least, end)                                     \
  EXPORT To NAME(operation, i##bits, REAL_NAME)(real x) {                               \
    const To ofNan = REAL_BITS + bits == 64 ? 0 : (To)((u64)1 << (bits - 1));           \
    return x != x ? ofNan : x >= end ? (To) ~(To)least : x > least ? (To)x : (To)least; \
  }

CONVERSION(tosigned, 32, int, INT_MIN, 0x1p31F)
CONVERSION(tounsigned, 32, uint, 0, 0x1p32F)
CONVERSION(tosigned, 64, long, LONG_MIN, 0x1p63F)
CONVERSION(tounsigned, 64, ulong, 0, 0x1p64F)
