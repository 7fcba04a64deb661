// Arithmetic in a stated rounding mode, which OpenCL lacks.
//
// Each operation scales its operands to about one, where nothing overflows or underflows. There it
// takes the nearest result and the sign of that one's error, from which `finish` rounds once.
// EXACT_DIVISION says whether the device's own division and square root round to nearest.
#pragma once

#include "HIP/include/hip/detail/rounding.h"

#include "bitcode/real.h"

#define IMPORT(name) SUFFIXED(__hipspire_rounding_##name)

enum { kPrecision = FRACTION_BITS + 1, kInfiniteExponent = (1 << (REAL_BITS - kPrecision)) - 1 };

/// Rounds (nearest + error) * 2^exponent, where only the sign of `error` need be right.
PRIVATE real finish(real nearest, real error, int exponent, int mode) {
  const real_bits one = (real_bits)1 << FRACTION_BITS;
  const bool negative = nearest < 0;
  const bool roundedAway = error != 0 && (error < 0) != negative;
  const real_bits truncated = as_real_bits(fabs(nearest)) - roundedAway;
  int biased = (int)(truncated >> FRACTION_BITS) + exponent;
  // The two extra bits tell what was cut off: nothing, less than half, half, or more.
  real_bits significand = (one | (truncated & (one - 1))) << 2 | (roundedAway ? 3 : error != 0);
  if (biased >= kInfiniteExponent) {
    biased = kInfiniteExponent - 1;
    significand = 8 * one - 1;
  } else if (biased < 1) {
    const int shift = min(1 - biased, REAL_BITS - 1);
    significand = significand >> shift | (significand << (REAL_BITS - shift) != 0);
    biased = 1;
  }
  const uint rest = significand & 3;
  const bool away = mode == __hipspire_rn
                        ? rest == 3 || (significand & 7) == 6
                        : rest != 0 && mode == (negative ? __hipspire_rd : __hipspire_ru);
  return copysign(as_real((biased - 1) * one + (significand >> 2) + away), nearest);
}

/// For operands that give an exact result. Rounding down makes a zero sum negative.
PRIVATE real exactFma(real x, real y, real z, int mode) {
  return mode == __hipspire_rd ? -fma(-x, y, -z) : fma(x, y, z);
}

EXPORT real IMPORT(fma)(real x, real y, real z, int mode) {
  if (mode == __hipspire_rn) return fma(x, y, z);
  if (!isFiniteNonzero(x) || !isFiniteNonzero(y) || !isfinite(z)) return exactFma(x, y, z, mode);
  int xExponent, yExponent, zExponent;
  x = frexp(x, &xExponent);
  y = frexp(y, &yExponent);
  z = frexp(z, &zExponent);
  // A term that is wholly below the other's last place counts only with its sign.
  const int gap = z == 0 ? 0 : zExponent - xExponent - yExponent;
  const int keptGap = clamp(gap, -2 * kPrecision - 2, kPrecision + 3);
  z = ldexp(z, keptGap);

  const real nearest = fma(x, y, z);
  if (nearest == 0) return exactFma(x, y, z, mode);
  // Boldo and Muller's exact error of a fused multiply-add.
  const Wide product = exactProduct(x, y);
  const Wide small = exactSum(z, product.low);
  const Wide large = exactSum(product.high, small.high);
  const real error = ((large.high - nearest) + large.low) + small.low;
  return finish(nearest, error, xExponent + yExponent + max(gap - keptGap, 0), mode);
}

EXPORT real IMPORT(add)(real x, real y, int mode) { return IMPORT(fma)(x, 1, y, mode); }

EXPORT real IMPORT(mul)(real x, real y, int mode) {
  // The zero that leaves the sign of a zero product alone.
  return IMPORT(fma)(x, y, mode == __hipspire_rd ? REAL(0.0) : -REAL(0.0), mode);
}

/// The next value after a positive `x`, in the direction of `sign`.
PRIVATE real neighbour(real x, real sign) {
  return as_real(sign < 0 ? as_real_bits(x) - 1 : as_real_bits(x) + 1);
}

EXPORT real IMPORT(div)(real x, real y, int mode) {
  if (EXACT_DIVISION && mode == __hipspire_rn) return x / y;
  int xExponent, yExponent;
  x = frexp(x, &xExponent);
  y = frexp(y, &yExponent);
  if (!isFiniteNonzero(x) || !isFiniteNonzero(y)) return x / y;
  const real sign = (x < 0) == (y < 0) ? 1 : -1;
  x = fabs(x);
  y = fabs(y);
  real quotient = x / y;
  if (!EXACT_DIVISION) {
    quotient += fma(-quotient, y, x) / y;
    const real error = fma(-quotient, y, x);
    const real other = neighbour(quotient, error);
    if (fabs(fma(-other, y, x)) < fabs(error)) quotient = other;
  }
  return finish(sign * quotient, sign * fma(-quotient, y, x), xExponent - yExponent, mode);
}

/// Scales a positive `x` into the range from 1 to 4, and gives half of the exponent taken out.
PRIVATE real splitEvenExponent(real x, int* halfExponent) {
  int exponent;
  x = frexp(x, &exponent);
  *halfExponent = (exponent - 1) >> 1;
  return x * ((exponent & 1) != 0 ? 2 : 4);
}

EXPORT real IMPORT(sqrt)(real x, int mode) {
  if ((EXACT_DIVISION && mode == __hipspire_rn) || !(x > 0) || isinf(x)) return sqrt(x);
  int exponent;
  x = splitEvenExponent(x, &exponent);
  real root = sqrt(x);
  if (!EXACT_DIVISION) {
    root += fma(-root, root, x) / (2 * root);
    const real error = fma(-root, root, x);
    const real other = neighbour(root, error);
    if (fabs(fma(-other, other, x)) < fabs(error)) root = other;
  }
  return finish(root, fma(-root, root, x), exponent, mode);
}
