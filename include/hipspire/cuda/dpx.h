// CUDA's fused minimum and maximum functions for dynamic programming, on words and on halfwords.
#ifndef HIPSPIRE_CUDA_DPX_H
#define HIPSPIRE_CUDA_DPX_H

#include <hip/detail/import.h>
#include <hip/detail/min_max.h>

#ifdef __HIP_DEVICE_COMPILE__
HIPSPIRE_PURE_FUNCTION unsigned __hipspire_integer_pair_add(unsigned a, unsigned b);
HIPSPIRE_PURE_FUNCTION unsigned __hipspire_integer_pair_max(unsigned a, unsigned b);
HIPSPIRE_PURE_FUNCTION unsigned __hipspire_integer_pair_min(unsigned a, unsigned b);
HIPSPIRE_PURE_FUNCTION unsigned __hipspire_integer_pair_umax(unsigned a, unsigned b);
HIPSPIRE_PURE_FUNCTION unsigned __hipspire_integer_pair_umin(unsigned a, unsigned b);
#endif

namespace __hipspire {

template <typename Lane, bool IsMaximum>
HIPSPIRE_HOST_DEVICE unsigned extremeOfHalves(unsigned a, unsigned b, bool* isHighOfA,
                                              bool* isLowOfA) {
  const auto prefersFirst = [](Lane x, Lane y) { return IsMaximum ? x >= y : x <= y; };
  *isHighOfA = prefersFirst(static_cast<Lane>(a >> 16), static_cast<Lane>(b >> 16));
  *isLowOfA = prefersFirst(static_cast<Lane>(a), static_cast<Lane>(b));
  return ((*isHighOfA ? a : b) & 0xffff0000) | ((*isLowOfA ? a : b) & 0xffff);
}

template <typename Lane, bool IsMaximum>
HIPSPIRE_HOST_DEVICE unsigned extremeOfHalves(unsigned a, unsigned b) {
#ifdef __HIP_DEVICE_COMPILE__
  if (static_cast<Lane>(-1) < 0)
    return IsMaximum ? __hipspire_integer_pair_max(a, b) : __hipspire_integer_pair_min(a, b);
  return IsMaximum ? __hipspire_integer_pair_umax(a, b) : __hipspire_integer_pair_umin(a, b);
#else
  bool high, low;
  return extremeOfHalves<Lane, IsMaximum>(a, b, &high, &low);
#endif
}

HIPSPIRE_HOST_DEVICE unsigned sumOfHalves(unsigned a, unsigned b) {
#ifdef __HIP_DEVICE_COMPILE__
  return __hipspire_integer_pair_add(a, b);
#else
  return ((a & 0xffff0000) + (b & 0xffff0000)) | ((a + b) & 0xffff);
#endif
}
HIPSPIRE_HOST_DEVICE unsigned sumOfWords(unsigned a, unsigned b) { return a + b; }

}  // namespace __hipspire

#define HIPSPIRE_DPX(name, type, T, sum, ...)                                 \
  HIPSPIRE_HOST_DEVICE T __vi##name##3_##type(T a, T b, T c) {                \
    return __hipspire::__VA_ARGS__(__hipspire::__VA_ARGS__(a, b), c);         \
  }                                                                           \
  HIPSPIRE_HOST_DEVICE T __viadd##name##_##type(T a, T b, T c) {              \
    return __hipspire::__VA_ARGS__(static_cast<T>(__hipspire::sum(a, b)), c); \
  }

#define HIPSPIRE_DPX_WORDS(name, type, T, choose)                    \
  HIPSPIRE_DPX(name, type, T, sumOfWords, choose)                    \
  HIPSPIRE_HOST_DEVICE T __vib##name##_##type(T a, T b, bool* isA) { \
    *isA = __hipspire::choose(a, b) == a;                            \
    return *isA ? a : b;                                             \
  }

#define HIPSPIRE_DPX_HALVES(name, type, Lane, isMaximum)                                      \
  HIPSPIRE_DPX(name, type, unsigned, sumOfHalves, extremeOfHalves<Lane, isMaximum>)           \
  HIPSPIRE_HOST_DEVICE unsigned __vib##name##_##type(unsigned a, unsigned b, bool* isHighOfA, \
                                                     bool* isLowOfA) {                        \
    __hipspire::extremeOfHalves<Lane, isMaximum>(a, b, isHighOfA, isLowOfA);                  \
    return __hipspire::extremeOfHalves<Lane, isMaximum>(a, b);                                \
  }

// These raise a negative result to zero.
#define HIPSPIRE_DPX_RELU(name, type, T)                                \
  HIPSPIRE_HOST_DEVICE T __vi##name##_##type##_relu(T a, T b) {         \
    return __vimax3_##type(__vi##name##3_##type(a, b, b), 0, 0);        \
  }                                                                     \
  HIPSPIRE_HOST_DEVICE T __vi##name##3_##type##_relu(T a, T b, T c) {   \
    return __vimax3_##type(__vi##name##3_##type(a, b, c), 0, 0);        \
  }                                                                     \
  HIPSPIRE_HOST_DEVICE T __viadd##name##_##type##_relu(T a, T b, T c) { \
    return __vimax3_##type(__viadd##name##_##type(a, b, c), 0, 0);      \
  }

#define HIPSPIRE_DPX_FAMILY(name, choose, isMaximum)          \
  HIPSPIRE_DPX_WORDS(name, s32, int, choose)                  \
  HIPSPIRE_DPX_WORDS(name, u32, unsigned, choose)             \
  HIPSPIRE_DPX_HALVES(name, s16x2, short, isMaximum)          \
  HIPSPIRE_DPX_HALVES(name, u16x2, unsigned short, isMaximum) \
  HIPSPIRE_DPX_RELU(name, s32, int)                           \
  HIPSPIRE_DPX_RELU(name, s16x2, unsigned)

HIPSPIRE_DPX_FAMILY(max, greater, true)
HIPSPIRE_DPX_FAMILY(min, lesser, false)

#undef HIPSPIRE_DPX_FAMILY
#undef HIPSPIRE_DPX_RELU
#undef HIPSPIRE_DPX_HALVES
#undef HIPSPIRE_DPX_WORDS
#undef HIPSPIRE_DPX

#endif
