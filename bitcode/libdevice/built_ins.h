// Hipspire's own functions under the names of NVIDIA's libdevice, for machines that have only the
// driver. They are the OpenCL variants of bitcode/math, compiled as C over these built-ins.
// A source defines REAL_BITS, includes this, and defines exp and log.
#pragma once

#include <stdbool.h>

#include "bitcode/imports.h"

#pragma clang diagnostic ignored "-Wunknown-pragmas"

typedef unsigned uint;
typedef unsigned long ulong;
#define constant const
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define as_float(x) __builtin_bit_cast(float, (uint)(x))
#define as_double(x) __builtin_bit_cast(double, (ulong)(x))
#define as_uint(x) __builtin_bit_cast(uint, (float)(x))
#define as_ulong(x) __builtin_bit_cast(ulong, (double)(x))
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define isnormal __builtin_isnormal
#define isunordered __builtin_isunordered
#define signbit __builtin_signbit
#define max __builtin_elementwise_max
#define min __builtin_elementwise_min

#if REAL_BITS == 32
#define BUILT_IN(name) __builtin_##name##f
#else
#define BUILT_IN(name) __builtin_##name
#endif
#define copysign BUILT_IN(copysign)
#define fabs BUILT_IN(fabs)
#define floor BUILT_IN(floor)
#define fma BUILT_IN(fma)
#define fmax BUILT_IN(fmax)
#define fmin BUILT_IN(fmin)
#define rint BUILT_IN(rint)
#define sqrt BUILT_IN(sqrt)

#define IMPORT(name) SUFFIXED(__nv_##name)
#include "bitcode/real.h"

// A float that is computed in doubles is rounded only once more.
#define UNARY(name)               \
  double __soft_##name(double x); \
  PRIVATE real name(real x) { return __soft_##name(x); }
#define BINARY(name, Second)                \
  double __soft_##name(double x, Second y); \
  PRIVATE real name(real x, Second y) { return __soft_##name(x, y); }
UNARY(acos)
UNARY(acosh)
UNARY(asin)
UNARY(asinh)
UNARY(atan)
UNARY(atanh)
UNARY(cbrt)
UNARY(cos)
UNARY(exp10)
UNARY(exp2)
UNARY(expm1)
UNARY(lgamma)
UNARY(log10)
UNARY(log1p)
UNARY(log2)
UNARY(sin)
UNARY(sinh)
UNARY(tan)
UNARY(tanh)
UNARY(tgamma)
BINARY(atan2, double)
BINARY(fmod, double)
BINARY(hypot, double)
BINARY(ldexp, int)
BINARY(pow, double)
BINARY(remainder, double)

PRIVATE real exp(real x);
PRIVATE real log(real x);

PRIVATE real rsqrt(real x) { return 1 / sqrt(x); }

double __soft_frexp(double x);
i32 __soft_exponent(double x);
PRIVATE real frexp(real x, int* exponent) {
  *exponent = __soft_exponent(x);
  return __soft_frexp(x);
}

#include "bitcode/math/bessel.h"
#include "bitcode/math/elementary.h"
#include "bitcode/math/error_function.h"
#include "bitcode/math/trigonometry.h"

EXPORT void IMPORT(sincos)(real x, real* sine, real* cosine) {
  *sine = IMPORT(sin)(x);
  *cosine = IMPORT(cos)(x);
}
EXPORT void IMPORT(sincospi)(real x, real* sine, real* cosine) {
  *sine = IMPORT(sinpi)(x);
  *cosine = IMPORT(cospi)(x);
}
