// Declares the SIMD video functions, which the portable library defines.
#ifndef HIPSPIRE_DETAIL_SIMD_INTRINSICS_H
#define HIPSPIRE_DETAIL_SIMD_INTRINSICS_H

#include <hip/detail/import.h>

#define HIPSPIRE_SIMD_UNARY(name, ...)                     \
  HIPSPIRE_PURE_FUNCTION unsigned __##name##2(unsigned x); \
  HIPSPIRE_PURE_FUNCTION unsigned __##name##4(unsigned x);
#define HIPSPIRE_SIMD(name, ...)                                       \
  HIPSPIRE_PURE_FUNCTION unsigned __##name##2(unsigned x, unsigned y); \
  HIPSPIRE_PURE_FUNCTION unsigned __##name##4(unsigned x, unsigned y);
#define HIPSPIRE_SIMD_SUM HIPSPIRE_SIMD
#include <hip/detail/simd_intrinsics.def>

#endif
