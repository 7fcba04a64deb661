// erf, for which Intel's built-in misses CUDA's bound, and its relatives that OpenCL lacks.
#pragma once

#include "fits.h"

/// factor * exp(scale * x * x), for a scale that is a power of two. The square's rounding error
/// would grow with the exponent, so it is carried along.
PRIVATE real timesExpOfSquare(real factor, real scale, real x) {
  const Wide power = exactProduct(scale * x, x);
  const real rough = exp(power.high);
  return isFiniteNonzero(rough) ? rough * fma(factor, power.low, factor) : rough;
}

real IMPORT(erf)(real x) { return isnan(x) ? x : copysign(fabs(x) < 6 ? erfNear(fabs(x)) : 1, x); }

/// For x >= 0.
PRIVATE real scaledErfc(real x) {
  return x < 8 ? erfcxNear(x) : quotient(erfcxFar(1 / (x * x)), x);
}

// A driver's is faster for floats, but the software doubles have none.
real IMPORT(erfc)(real x) {
#if REAL_BITS == 32 && defined(__SPIRV__)
  return erfc(x);
#else
  return x < REAL(0.5) ? 1 - IMPORT(erf)(x) : timesExpOfSquare(scaledErfc(x), -1, x);
#endif
}

real IMPORT(erfcx)(real x) {
  const real mirrored = scaledErfc(fabs(x));
  return x < 0 ? timesExpOfSquare(2, 1, x) - mirrored : mirrored;
}

real IMPORT(normcdf)(real x) {
  const real scaled = scaledErfc(fabs(x) * REAL(0.70710678118654752440));
  const real tail = timesExpOfSquare(scaled / 2, -REAL(0.5), x);
  return x > 0 ? 1 - tail : tail;
}

/// The inverse of erf at x, given also 1 - |x|, which near 1 is known better than x.
PRIVATE real inverseErf(real x, real complement) {
  if (fabs(x) <= REAL(0.75)) return x * erfinvNear(x * x);
  if (!(complement > 0)) return complement == 0 ? copysign((real)INFINITY, x) : NAN;
  return copysign(erfcinvOfLog(-log(complement)), x);
}

real IMPORT(erfinv)(real x) { return inverseErf(x, 1 - fabs(x)); }
real IMPORT(erfcinv)(real x) { return inverseErf(1 - x, x < 1 ? x : 2 - x); }

real IMPORT(normcdfinv)(real x) {
  return REAL(1.41421356237309504880) * inverseErf(2 * x - 1, x < REAL(0.5) ? 2 * x : 2 - 2 * x);
}
