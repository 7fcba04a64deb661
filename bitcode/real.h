// Lets one OpenCL C text serve both precisions. A variant defines REAL_BITS as 32 or 64 first.
// Float code never uses double, which a device may lack.
#pragma once

#include "bitcode/imports.h"

#pragma OPENCL FP_CONTRACT OFF

#if REAL_BITS == 32
typedef float real;
typedef uint real_bits;
#define as_real as_float
#define as_real_bits as_uint
#define REAL(literal) literal##F
#define SUFFIXED(name) name##f
#define FRACTION_BITS 23
#else
typedef double real;
typedef ulong real_bits;
#define as_real as_double
#define as_real_bits as_ulong
#define REAL(literal) literal
#define SUFFIXED(name) name
#define FRACTION_BITS 52
#endif

// One kernel may link both precisions, so a helper's name must tell its type.
#define PRIVATE static __attribute__((overloadable, unused))

/// A number as an unevaluated sum, of which `low` is at most half the last place of `high`.
typedef struct SUFFIXED(Wide) {
  real high, low;
} Wide;

PRIVATE Wide exactSum(real x, real y) {
  const real sum = x + y;
  const real fromY = sum - x;
  return (Wide){sum, (x - (sum - fromY)) + (y - fromY)};
}

PRIVATE Wide exactProduct(real x, real y) {
  const real product = x * y;
  return (Wide){product, fma(x, y, -product)};
}

PRIVATE bool isFiniteNonzero(real x) { return x != 0 && isfinite(x); }
