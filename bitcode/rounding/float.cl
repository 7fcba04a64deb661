#define REAL_BITS 32
#define EXACT_DIVISION 0
#include "arithmetic.h"
#include "conversions.h"

TO_INTEGERS(float)
TO_REAL(float, int2float, int, nearest == 0x1p31F)
TO_REAL(float, uint2float, uint, nearest == 0x1p32F)
TO_REAL(float, ll2float, long, nearest == 0x1p63F)
TO_REAL(float, ull2float, ulong, nearest == 0x1p64F)

/// Whether a candidate for 1 / sqrt(x) is too small, with x in units of 2^-23 and the candidate in
/// units of 2^-25. The product of x and the candidate's square is then one at 2^73.
PRIVATE bool isBelowRsqrt(ulong candidate, ulong x) {
  return mul_hi(candidate * candidate, x) < 1 << (73 - 64);
}

EXPORT float __hipspire_rounding_nearest_rsqrtf(float x) {
  if (!(x > 0) || isinf(x)) return rsqrt(x);
  int exponent;
  x = splitEvenExponent(x, &exponent);
  const uint scaled = (uint)(x * 0x1p23F);
  uint root = (uint)(rsqrt(x) * 0x1p24F);
  while (isBelowRsqrt(2 * root + 1, scaled)) ++root;
  while (!isBelowRsqrt(2 * root - 1, scaled)) --root;
  return ldexp((float)root, -24 - exponent);
}
