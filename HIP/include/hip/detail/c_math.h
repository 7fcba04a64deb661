// The device's <math.h>, with HIP's additions to it.
//
// The portable library defines the C names, so that __builtin_acosf and the like reach them too.
// For integer and mixed arguments, and for what is exact on every device, the constexpr overloads
// of <cmath> serve device code as they are.
#ifndef HIPSPIRE_DETAIL_C_MATH_H
#define HIPSPIRE_DETAIL_C_MATH_H

#include <hip/detail/import.h>

// Exact operations are inline, so that they take on the program's floating-point options.
#define HIPSPIRE_EXACT(name, signature)                                  \
  HIPSPIRE_DEVICE double name HIPSPIRE_PARAMETERS_##signature(double) {  \
    return __builtin_##name HIPSPIRE_ARGUMENTS_##signature;              \
  }                                                                      \
  HIPSPIRE_DEVICE float name##f HIPSPIRE_PARAMETERS_##signature(float) { \
    return __builtin_##name##f HIPSPIRE_ARGUMENTS_##signature;           \
  }

#define HIPSPIRE_OVERLOADS(name, signature)                                   \
  HIPSPIRE_PURE_FUNCTION double name HIPSPIRE_PARAMETERS_##signature(double); \
  HIPSPIRE_DEVICE float name HIPSPIRE_PARAMETERS_##signature(float) {         \
    return name##f HIPSPIRE_ARGUMENTS_##signature;                            \
  }
#define HIPSPIRE_IN_STD(name) \
  namespace std {             \
  using ::name;               \
  }

#define HIPSPIRE_MATH(name, signature)                                         \
  HIPSPIRE_PURE_FUNCTION float name##f HIPSPIRE_PARAMETERS_##signature(float); \
  HIPSPIRE_OVERLOADS(name, signature)
#define HIPSPIRE_STD_MATH(name, signature) HIPSPIRE_MATH(name, signature) HIPSPIRE_IN_STD(name)
#if defined(__CLANG_GPU_APPROX_TRANSCENDENTALS__)
#define HIPSPIRE_FAST_MATH(name, signature)                                                    \
  HIPSPIRE_PURE_FUNCTION float __hipspire_math_fast_##name##f HIPSPIRE_PARAMETERS_##signature( \
      float);                                                                                  \
  HIPSPIRE_DEVICE float name##f HIPSPIRE_PARAMETERS_##signature(float) {                       \
    return __hipspire_math_fast_##name##f HIPSPIRE_ARGUMENTS_##signature;                      \
  }                                                                                            \
  HIPSPIRE_OVERLOADS(name, signature) HIPSPIRE_IN_STD(name)
#endif
#include <hip/detail/math_functions.def>

HIPSPIRE_EXACT(ceil, Unary)
HIPSPIRE_EXACT(copysign, Binary)
HIPSPIRE_EXACT(fabs, Unary)
HIPSPIRE_EXACT(floor, Unary)
HIPSPIRE_EXACT(fma, Ternary)
HIPSPIRE_EXACT(fmax, Binary)
HIPSPIRE_EXACT(fmin, Binary)
HIPSPIRE_EXACT(nearbyint, Unary)
HIPSPIRE_EXACT(rint, Unary)
HIPSPIRE_EXACT(round, Unary)
HIPSPIRE_EXACT(sqrt, Unary)
HIPSPIRE_EXACT(trunc, Unary)

// What the portable library builds from the functions above.
#define HIPSPIRE_DERIVED(T, f)                                      \
  extern "C" __device__ T fdim##f(T __x, T __y);                    \
  extern "C" __device__ T frexp##f(T __x, int* __exponent);         \
  extern "C" __device__ int ilogb##f(T __x);                        \
  extern "C" __device__ long long llrint##f(T __x);                 \
  extern "C" __device__ long long llround##f(T __x);                \
  extern "C" __device__ T logb##f(T __x);                           \
  extern "C" __device__ long lrint##f(T __x);                       \
  extern "C" __device__ long lround##f(T __x);                      \
  extern "C" __device__ T modf##f(T __x, T* __whole);               \
  extern "C" __device__ T nan##f(const char* __payload);            \
  extern "C" __device__ T nextafter##f(T __x, T __toward);          \
  extern "C" __device__ T norm##f(int __count, const T* __values);  \
  extern "C" __device__ T powi##f(T __x, int __n);                  \
  extern "C" __device__ T remquo##f(T __x, T __y, int* __quotient); \
  extern "C" __device__ T rnorm##f(int __count, const T* __values); \
  extern "C" __device__ T scalbln##f(T __x, long __n);              \
  extern "C" __device__ T scalbn##f(T __x, int __n);

HIPSPIRE_DERIVED(double, )
HIPSPIRE_DERIVED(float, f)

// <cmath> has these for float too, but not as constexpr functions.
HIPSPIRE_DEVICE float frexp(float __x, int* __exponent) { return frexpf(__x, __exponent); }
HIPSPIRE_DEVICE float modf(float __x, float* __whole) { return modff(__x, __whole); }
HIPSPIRE_DEVICE float remquo(float __x, float __y, int* __quotient) {
  return remquof(__x, __y, __quotient);
}

namespace std {
HIPSPIRE_DEVICE float hypot(float __x, float __y, float __z) { return norm3df(__x, __y, __z); }
HIPSPIRE_DEVICE double hypot(double __x, double __y, double __z) { return norm3d(__x, __y, __z); }
}  // namespace std

#define HIPSPIRE_SINE_AND_COSINE(T, name, sine, cosine)      \
  HIPSPIRE_DEVICE void name(T __x, T* __sine, T* __cosine) { \
    *__sine = sine(__x);                                     \
    *__cosine = cosine(__x);                                 \
  }

HIPSPIRE_SINE_AND_COSINE(double, sincos, sin, cos)
HIPSPIRE_SINE_AND_COSINE(float, sincos, sinf, cosf)
HIPSPIRE_SINE_AND_COSINE(float, sincosf, sinf, cosf)
HIPSPIRE_SINE_AND_COSINE(double, sincospi, sinpi, cospi)
HIPSPIRE_SINE_AND_COSINE(float, sincospi, sinpif, cospif)
HIPSPIRE_SINE_AND_COSINE(float, sincospif, sinpif, cospif)

HIPSPIRE_DEVICE float fdividef(float __x, float __y) { return __x / __y; }

#undef HIPSPIRE_SINE_AND_COSINE
#undef HIPSPIRE_DERIVED
#undef HIPSPIRE_IN_STD
#undef HIPSPIRE_OVERLOADS
#undef HIPSPIRE_EXACT

#endif
