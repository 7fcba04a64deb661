// The fast float functions, and arithmetic and conversions with a stated rounding mode.
#ifndef HIPSPIRE_DETAIL_FLOAT_INTRINSICS_H
#define HIPSPIRE_DETAIL_FLOAT_INTRINSICS_H

#include <hip/detail/import.h>
#include <hip/detail/rounding.h>
#include <hip/detail/type_traits.h>

#define HIPSPIRE_FAST(name, signature)                                                             \
  HIPSPIRE_PURE_FUNCTION float __hipspire_math_fast_##name HIPSPIRE_PARAMETERS_##signature(float); \
  HIPSPIRE_DEVICE float __##name HIPSPIRE_PARAMETERS_##signature(float) {                          \
    return __hipspire_math_fast_##name HIPSPIRE_ARGUMENTS_##signature;                             \
  }

HIPSPIRE_FAST(cosf, Unary)
HIPSPIRE_FAST(exp10f, Unary)
HIPSPIRE_FAST(expf, Unary)
HIPSPIRE_FAST(fdividef, Binary)
HIPSPIRE_FAST(log10f, Unary)
HIPSPIRE_FAST(log2f, Unary)
HIPSPIRE_FAST(logf, Unary)
HIPSPIRE_FAST(powf, Binary)
HIPSPIRE_FAST(sinf, Unary)
HIPSPIRE_FAST(tanf, Unary)

HIPSPIRE_DEVICE float __tanhf(float x) { return tanhf(x); }
HIPSPIRE_DEVICE void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
/// A NaN gives zero.
HIPSPIRE_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0.0F), 1.0F); }

// Arithmetic. None of it is ever fused with a neighbouring operation, or approximated.

#define HIPSPIRE_ROUNDING_IMPORTS(T, f)                                         \
  HIPSPIRE_PURE_FUNCTION T __hipspire_rounding_add##f(T x, T y, int mode);      \
  HIPSPIRE_PURE_FUNCTION T __hipspire_rounding_mul##f(T x, T y, int mode);      \
  HIPSPIRE_PURE_FUNCTION T __hipspire_rounding_div##f(T x, T y, int mode);      \
  HIPSPIRE_PURE_FUNCTION T __hipspire_rounding_fma##f(T x, T y, T z, int mode); \
  HIPSPIRE_PURE_FUNCTION T __hipspire_rounding_sqrt##f(T x, int mode);

#define HIPSPIRE_DIRECTED_ARITHMETIC(mode, T, prefix, f)           \
  HIPSPIRE_DEVICE T __##prefix##add_##mode(T x, T y) {             \
    return __hipspire_rounding_add##f(x, y, __hipspire_##mode);    \
  }                                                                \
  HIPSPIRE_DEVICE T __##prefix##mul_##mode(T x, T y) {             \
    return __hipspire_rounding_mul##f(x, y, __hipspire_##mode);    \
  }                                                                \
  HIPSPIRE_DEVICE T __fma##f##_##mode(T x, T y, T z) {             \
    return __hipspire_rounding_fma##f(x, y, z, __hipspire_##mode); \
  }

#define HIPSPIRE_NEAREST_ARITHMETIC(T, prefix, f)                    \
  HIPSPIRE_DEVICE T __##prefix##add_rn(T x, T y) {                   \
    _Pragma("clang fp contract(off) reassociate(off)") return x + y; \
  }                                                                  \
  HIPSPIRE_DEVICE T __##prefix##mul_rn(T x, T y) {                   \
    _Pragma("clang fp contract(off) reassociate(off)") return x * y; \
  }                                                                  \
  HIPSPIRE_DEVICE T __fma##f##_rn(T x, T y, T z) { return fma##f(x, y, z); }

#define HIPSPIRE_OTHER_ARITHMETIC(mode, T, prefix, f)                                          \
  HIPSPIRE_DEVICE T __##prefix##sub_##mode(T x, T y) { return __##prefix##add_##mode(x, -y); } \
  HIPSPIRE_DEVICE T __##prefix##div_##mode(T x, T y) {                                         \
    return __hipspire_rounding_div##f(x, y, __hipspire_##mode);                                \
  }                                                                                            \
  HIPSPIRE_DEVICE T __##prefix##rcp_##mode(T x) { return __##prefix##div_##mode(1, x); }       \
  HIPSPIRE_DEVICE T __##prefix##sqrt_##mode(T x) {                                             \
    return __hipspire_rounding_sqrt##f(x, __hipspire_##mode);                                  \
  }

#define HIPSPIRE_ARITHMETIC(T, prefix, f)                             \
  HIPSPIRE_ROUNDING_IMPORTS(T, f)                                     \
  HIPSPIRE_NEAREST_ARITHMETIC(T, prefix, f)                           \
  HIPSPIRE_DIRECTED_MODES(HIPSPIRE_DIRECTED_ARITHMETIC, T, prefix, f) \
  HIPSPIRE_ALL_MODES(HIPSPIRE_OTHER_ARITHMETIC, T, prefix, f)

HIPSPIRE_ARITHMETIC(float, f, f)
HIPSPIRE_ARITHMETIC(double, d, )

HIPSPIRE_PURE_FUNCTION float __hipspire_rounding_nearest_rsqrtf(float x);
HIPSPIRE_DEVICE float __frsqrt_rn(float x) { return __hipspire_rounding_nearest_rsqrtf(x); }

// Conversions. Those to integers saturate.

#define HIPSPIRE_CONVERSION_IN_MODE(mode, To, name, From)    \
  HIPSPIRE_DEVICE To __##name##_##mode(From x) {             \
    return __hipspire_rounding_##name(x, __hipspire_##mode); \
  }
#define HIPSPIRE_CONVERSION(To, name, From)                               \
  HIPSPIRE_PURE_FUNCTION To __hipspire_rounding_##name(From x, int mode); \
  HIPSPIRE_ALL_MODES(HIPSPIRE_CONVERSION_IN_MODE, To, name, From)
#include <hip/detail/conversions.def>

HIPSPIRE_DEVICE double __int2double_rn(int x) { return x; }
HIPSPIRE_DEVICE double __uint2double_rn(unsigned x) { return x; }

#define HIPSPIRE_CLASSIFY(T, f)                                           \
  HIPSPIRE_DEVICE int __finite##f(T x) { return __builtin_isfinite(x); }  \
  HIPSPIRE_DEVICE int __isinf##f(T x) { return __builtin_isinf(x) != 0; } \
  HIPSPIRE_DEVICE int __isnan##f(T x) { return __builtin_isnan(x); }      \
  HIPSPIRE_DEVICE int __signbit##f(T x) { return __builtin_signbit(x) != 0; }
HIPSPIRE_CLASSIFY(float, f)
HIPSPIRE_CLASSIFY(double, )
#undef HIPSPIRE_CLASSIFY

// Bit patterns.

HIPSPIRE_DEVICE int __float_as_int(float x) { return __hipspire::bitCast<int>(x); }
HIPSPIRE_DEVICE unsigned __float_as_uint(float x) { return __hipspire::bitCast<unsigned>(x); }
HIPSPIRE_DEVICE float __int_as_float(int x) { return __hipspire::bitCast<float>(x); }
HIPSPIRE_DEVICE float __uint_as_float(unsigned x) { return __hipspire::bitCast<float>(x); }
HIPSPIRE_DEVICE long long __double_as_longlong(double x) {
  return __hipspire::bitCast<long long>(x);
}
HIPSPIRE_DEVICE double __longlong_as_double(long long x) { return __hipspire::bitCast<double>(x); }
HIPSPIRE_DEVICE int __double2hiint(double x) {
  return static_cast<int>(__double_as_longlong(x) >> 32);
}
HIPSPIRE_DEVICE int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
HIPSPIRE_DEVICE double __hiloint2double(int high, int low) {
  return __hipspire::bitCast<double>(static_cast<unsigned long long>(high) << 32 |
                                     static_cast<unsigned>(low));
}

#undef HIPSPIRE_CONVERSION_IN_MODE
#undef HIPSPIRE_ARITHMETIC
#undef HIPSPIRE_OTHER_ARITHMETIC
#undef HIPSPIRE_NEAREST_ARITHMETIC
#undef HIPSPIRE_DIRECTED_ARITHMETIC
#undef HIPSPIRE_ROUNDING_IMPORTS
#undef HIPSPIRE_FAST

#endif
