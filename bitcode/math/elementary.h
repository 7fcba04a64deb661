// The functions that OpenCL has, and the roots and lengths that follow from them.
#pragma once

#include "fits.h"

#define BUILTIN(name) \
  EXPORT real IMPORT(name)(real x) { return name(x); }
#define BINARY_BUILTIN(name, Second) \
  EXPORT real IMPORT(name)(real x, Second y) { return name(x, y); }

BUILTIN(acos)
BUILTIN(acosh)
BUILTIN(asin)
BUILTIN(asinh)
BUILTIN(atan)
BUILTIN(atanh)
BUILTIN(cbrt)
BUILTIN(exp)
BUILTIN(exp10)
BUILTIN(exp2)
BUILTIN(expm1)
BUILTIN(lgamma)
BUILTIN(log)
BUILTIN(log10)
BUILTIN(log1p)
BUILTIN(log2)
BUILTIN(rsqrt)
BUILTIN(sinh)
BUILTIN(tan)
BINARY_BUILTIN(atan2, real)
BINARY_BUILTIN(fmod, real)
BINARY_BUILTIN(hypot, real)
BINARY_BUILTIN(ldexp, int)
BINARY_BUILTIN(pow, real)
BINARY_BUILTIN(remainder, real)

// Intel's built-in is 3 ulp off near 6. Beyond 2 the quotient is too small for its error to show.
real IMPORT(tanh)(real x) {
  return fabs(x) > 2 ? copysign(1 - 2 / (exp(2 * fmin(fabs(x), 20)) + 1), x) : tanh(x);
}

// PoCL underflows on the way to a small result, and loses its digits or its sign. So those come by
// the recurrence from a result that is far from underflow.
real IMPORT(tgamma)(real x) {
  const int steps = REAL_BITS == 32 ? 20 : 30;
  const real start = REAL_BITS == 32 ? -26 : -160;
  const bool isSmall = x < start && x != floor(x);
  if (isSmall && x < start - steps) return floor(x) != 2 * floor(x / 2) ? -REAL(0.0) : 0;
  const real gamma = tgamma(isSmall ? x + steps : x);
  if (!isSmall) return gamma;
  Wide divisor = {x, 0};
  for (int i = 1; i < steps; ++i) {
    const Wide product = exactProduct(divisor.high, x + i);
    divisor = (Wide){product.high, fma(divisor.low, x + i, product.low)};
  }
  return gamma / (divisor.high + divisor.low);
}

real IMPORT(rcbrt)(real x) {
  const real y = 1 / cbrt(x);
  if (!isFiniteNonzero(x)) return y;
  // One step of Newton's method, with 1 - x y^3 computed exactly enough.
  const Wide square = exactProduct(y, y);
  const Wide rest = exactProduct(x, y);
  const real error =
      fma(-rest.high, square.high, REAL(1.0)) - (rest.high * square.low + rest.low * square.high);
  return fma(y * REAL(0.33333333333333333), error, y);
}

PRIVATE Wide addSquare(Wide sum, real x) {
  const Wide square = exactProduct(x, x);
  const Wide total = exactSum(sum.high, square.high);
  return (Wide){total.high, sum.low + (square.low + total.low)};
}

/// The length of a vector or its reciprocal. An infinity outweighs a NaN, as in hypot.
PRIVATE real lengthOf(real x, real y, real z, real w, bool reciprocal) {
  real largest = fmax(fmax(fabs(x), fabs(y)), fmax(fabs(z), fabs(w)));
  if (!isinf(largest) && (isunordered(x, y) || isunordered(z, w))) return NAN;
  if (!isFiniteNonzero(largest)) return reciprocal ? 1 / largest : largest;
  int exponent;
  frexp(largest, &exponent);
  Wide squares = {0, 0};
  squares = addSquare(squares, ldexp(x, -exponent));
  squares = addSquare(squares, ldexp(y, -exponent));
  squares = addSquare(squares, ldexp(z, -exponent));
  squares = addSquare(squares, ldexp(w, -exponent));

  const real inverse = rsqrt(squares.high);
  const Wide root = exactProduct(squares.high, inverse);
  const real rootLow = fma(squares.low, inverse, root.low);
  const real correction = (fma(-root.high, inverse, REAL(1.0)) - rootLow * inverse) / 2;
  return reciprocal ? ldexp(fma(inverse, correction, inverse), -exponent)
                    : ldexp(root.high + fma(root.high, correction, rootLow), exponent);
}

real IMPORT(rhypot)(real x, real y) { return lengthOf(x, y, 0, 0, true); }
real IMPORT(norm3d)(real x, real y, real z) { return lengthOf(x, y, z, 0, false); }
real IMPORT(rnorm3d)(real x, real y, real z) { return lengthOf(x, y, z, 0, true); }
real IMPORT(norm4d)(real x, real y, real z, real w) { return lengthOf(x, y, z, w, false); }
real IMPORT(rnorm4d)(real x, real y, real z, real w) { return lengthOf(x, y, z, w, true); }
