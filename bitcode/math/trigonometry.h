// Sines, cosines and cosh, for which Intel's built-ins miss CUDA's bounds.
#pragma once

#include "fits.h"

// Each constant is a sum, of which the later parts are what the earlier ones leave over.
#if REAL_BITS == 32
#define HALF_PI_1 0x1.921fb6p0F
#define HALF_PI_2 -0x1.777a5cp-25F
#define HALF_PI_3 -0x1.ee59dap-50F
#define LN2_1 0x1.62e430p-1F
#define LN2_2 -0x1.05c610p-29F
#define LARGEST_SIMPLE_ANGLE 0x1p16F
#else
#define HALF_PI_1 0x1.921fb54442d18p0
#define HALF_PI_2 0x1.1a62633145c07p-54
#define HALF_PI_3 -0x1.f1976b7ed8fbcp-110
#define LN2_1 0x1.62e42fefa39efp-1
#define LN2_2 0x1.abc9e3b39803fp-56
#define LARGEST_SIMPLE_ANGLE 0x1p30
#endif

/// The sine of an angle of at most an eighth of a turn, plus some quarter turns.
PRIVATE real sineNearQuarter(Wide angle, int quarters) {
  const real square = angle.high * angle.high;
  const real sine = angle.high + fma(angle.high * square, sineTail(square), angle.low);
  const real cosine = 1 + fma(square, cosineTail(square), -angle.high * angle.low);
  const real size = (quarters & 1) != 0 ? cosine : sine;
  return (quarters & 2) != 0 ? -size : size;
}

/// The sine of x plus some quarter turns. It loses accuracy beyond LARGEST_SIMPLE_ANGLE.
PRIVATE real sineOfSimpleAngle(real x, int moreQuarters) {
  const real quarters = rint(x * REAL(0.63661977236758134308));
  const Wide second = exactProduct(-quarters, HALF_PI_2);
  Wide angle = exactSum(fma(-quarters, HALF_PI_1, x), second.high);
  angle.low += fma(-quarters, HALF_PI_3, second.low);
  const int whole = fabs(quarters) < 0x1p30F ? (int)quarters : 0;
  return x == 0 && moreQuarters == 0 ? x : sineNearQuarter(angle, whole + moreQuarters);
}

EXPORT real IMPORT(sin)(real x) {
  return fabs(x) < LARGEST_SIMPLE_ANGLE ? sineOfSimpleAngle(x, 0) : sin(x);
}
EXPORT real IMPORT(cos)(real x) {
  return fabs(x) < LARGEST_SIMPLE_ANGLE ? sineOfSimpleAngle(x, 1) : cos(x);
}

PRIVATE real sineOfHalfTurns(real x, int moreQuarters) {
  x -= 2 * rint(x / 2);
  const real quarters = rint(2 * x);
  x -= quarters / 2;
  Wide angle = exactProduct(x, 2 * HALF_PI_1);
  angle.low = fma(x, 2 * HALF_PI_2, angle.low);
  return sineNearQuarter(angle, (isnan(x) ? 0 : (int)quarters) + moreQuarters);
}

real IMPORT(sinpi)(real x) {
  const real sine = sineOfHalfTurns(x, 0);
  return sine == 0 ? copysign(sine, x) : sine;
}

real IMPORT(cospi)(real x) { return sineOfHalfTurns(x, 1) + 0; }

/// With x = k ln 2 + r, this is 2^(k - 1) ((1 + 4^-k) cosh r + (1 - 4^-k) sinh r).
real IMPORT(cosh)(real x) {
  x = fabs(x);
  if (!(x < 1000)) return x * INFINITY;
  const real k = rint(x * REAL(1.44269504088896340736));
  const real r = fma(-k, LN2_2, fma(-k, LN2_1, x));
  const real square = r * r;
  const real coshRest = -square * cosineTail(-square);
  const real sinhRest = -square * r * sineTail(-square);
  const real mirror = ldexp(REAL(1.0), -2 * min((int)k, 40));
  const real small = fma(coshRest, 1 + mirror, sinhRest * (1 - mirror));
  const Wide large = exactSum(1, mirror);
  return ldexp(large.high + (fma(r, 1 - mirror, small) + large.low), (int)k - 1);
}
