// Declares the SIMD video functions, which the portable library defines.
#ifndef HIPSPIRE_DETAIL_SIMD_INTRINSICS_H
#define HIPSPIRE_DETAIL_SIMD_INTRINSICS_H

#include <hip/detail/import.h>

#define HIPSPIRE_SIMD_FUNCTION(name, parameters, arguments)       \
  namespace __hipspire {                                          \
  HIPSPIRE_PURE_FUNCTION unsigned name parameters;                \
  }                                                               \
  HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE unsigned name parameters { \
    return __hipspire::name arguments;                            \
  }
#define HIPSPIRE_SIMD_UNARY(name, ...)                   \
  HIPSPIRE_SIMD_FUNCTION(__##name##2, (unsigned x), (x)) \
  HIPSPIRE_SIMD_FUNCTION(__##name##4, (unsigned x), (x))
#define HIPSPIRE_SIMD(name, ...)                                        \
  HIPSPIRE_SIMD_FUNCTION(__##name##2, (unsigned x, unsigned y), (x, y)) \
  HIPSPIRE_SIMD_FUNCTION(__##name##4, (unsigned x, unsigned y), (x, y))
#define HIPSPIRE_SIMD_SUM HIPSPIRE_SIMD
#include <hip/detail/simd_intrinsics.def>
#undef HIPSPIRE_SIMD_FUNCTION

#endif
