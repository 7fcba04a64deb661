// Bessel functions. Below 8 the pieces near a zero are centred on it, which keeps the relative
// error small.
#pragma once

#include "fits.h"

#define TWO_OVER_PI REAL(0.63661977236758134308)

/// Hankel's form of J or Y, of order 0 or 1, for x >= 8.
PRIVATE real oscillation(real x, int order, bool secondKind) {
  if (isinf(x)) return 0;
  const real u = 1 / (x * x);
  const real p = order == 0 ? hankelP0(u) : hankelP1(u);
  const real q = (order == 0 ? hankelQ0(u) : hankelQ1(u)) / x;
  // The cosine and sine of x - pi/4, times the root of two. Each further quarter turn swaps them.
  real cosine = cos(x) + sin(x);
  real sine = sin(x) - cos(x);
  for (int turns = order + secondKind; turns > 0; --turns) {
    const real before = cosine;
    cosine = sine;
    sine = -before;
  }
  return REAL(0.56418958354775628695) * rsqrt(x) * fma(p, cosine, -q * sine);
}

PRIVATE real withOddSign(real value, real x) { return signbit(x) ? -value : value; }

real IMPORT(j0)(real x) { return fabs(x) < 8 ? j0Near(fabs(x)) : oscillation(fabs(x), 0, false); }

real IMPORT(j1)(real x) {
  return withOddSign(fabs(x) < 8 ? j1Near(fabs(x)) : oscillation(fabs(x), 1, false), x);
}

real IMPORT(y0)(real x) {
  if (!(x > 0)) return x == 0 ? -INFINITY : NAN;
  if (x < REAL(0.5)) return fma(TWO_OVER_PI * log(x), j0Near(x), y0Regular(x * x));
  return x < 8 ? y0Near(x) : oscillation(x, 0, true);
}

real IMPORT(y1)(real x) {
  if (!(x > 0)) return x == 0 ? -INFINITY : NAN;
  if (x < REAL(0.5)) {
    return fma(TWO_OVER_PI * log(x), j1Near(x), x * y1Regular(x * x)) - quotient(TWO_OVER_PI, x);
  }
  return x < 8 ? y1Near(x) : oscillation(x, 1, true);
}

/// Order n from orders 0 and 1. This is stable for Y, and for J while n <= x.
PRIVATE real recurUpward(real current, real next, int n, real x) {
  for (int order = 1; order <= n && !isinf(current); ++order) {
    const real after = fma(2 * (real)order / x, next, -current);
    current = next;
    next = after;
  }
  return current;
}

// A negative order gives a NaN, as in CUDA.

real IMPORT(jn)(int n, real x) {
  if (n < 0 || isnan(x)) return NAN;
  const real size = fabs(x);
  const int stable = n < 2 || size >= n ? n : (int)size;
  real value = recurUpward(IMPORT(j0)(size), IMPORT(j1)(size), stable, size);
  if (stable < n) {
    // The ratios of successive orders form a continued fraction, which has converged after this
    // many terms.
    real ratio = 0;
    for (long order = n + 16L + (long)(8 * cbrt((real)n)); order > stable && value != 0; --order) {
      ratio = size / fma(-size, ratio, 2 * (real)order);
      if (order <= n) value *= ratio;
    }
  }
  return (n & 1) != 0 ? withOddSign(value, x) : value;
}

real IMPORT(yn)(int n, real x) {
  return n < 0 ? NAN : recurUpward(IMPORT(y0)(x), IMPORT(y1)(x), n, x);
}

/// For x >= 16. The fits hold a factor of e^8, so that the exponential overflows only with the
/// result.
PRIVATE real growth(real fit, real x) { return isinf(x) ? x : exp(x - 8) * quotient(fit, sqrt(x)); }

real IMPORT(cyl_bessel_i0)(real x) {
  x = fabs(x);
  return x < 16 ? i0Near(x) : growth(i0Far(1 / x), x);
}

real IMPORT(cyl_bessel_i1)(real x) {
  const real size = fabs(x);
  return withOddSign(size < 16 ? i1Near(size) : growth(i1Far(1 / size), size), x);
}
