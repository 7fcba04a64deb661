// Declares the SIMD video functions, which the portable library defines.
#ifndef HIPSPIRE_DETAIL_SIMD_INTRINSICS_H
#define HIPSPIRE_DETAIL_SIMD_INTRINSICS_H

#include <hip/detail/import.h>

namespace __hipspire {
/// ROCm lacks these functions, so programs bring their own, some of them for ints. Arguments of
/// other types than ours come through this class, and so suit any such function better.
struct SimdWord {
  template <typename T>
  HIPSPIRE_DEVICE SimdWord(T given) : value(given) {}
  unsigned value;
};
template <typename T>
struct IfUnsigned {};
template <>
struct IfUnsigned<unsigned> {
  typedef unsigned type;
};
}  // namespace __hipspire

#define HIPSPIRE_SIMD_ONE(name)                   \
  namespace __hipspire {                          \
  HIPSPIRE_PURE_FUNCTION unsigned name(unsigned); \
  }                                               \
  HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE unsigned name(unsigned x) { return __hipspire::name(x); }
#define HIPSPIRE_SIMD_TWO(name)                                                \
  namespace __hipspire {                                                       \
  HIPSPIRE_PURE_FUNCTION unsigned name(unsigned, unsigned);                    \
  }                                                                            \
  template <typename T = unsigned>                                             \
  HIPSPIRE_DEVICE typename __hipspire::IfUnsigned<T>::type name(T x, T y) {    \
    return __hipspire::name(x, y);                                             \
  }                                                                            \
  HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE unsigned name(__hipspire::SimdWord x,   \
                                                     __hipspire::SimdWord y) { \
    return __hipspire::name(x.value, y.value);                                 \
  }
#define HIPSPIRE_SIMD_UNARY(name, ...) HIPSPIRE_SIMD_ONE(__##name##2) HIPSPIRE_SIMD_ONE(__##name##4)
#define HIPSPIRE_SIMD(name, ...) HIPSPIRE_SIMD_TWO(__##name##2) HIPSPIRE_SIMD_TWO(__##name##4)
#define HIPSPIRE_SIMD_SUM HIPSPIRE_SIMD
#include <hip/detail/simd_intrinsics.def>
#undef HIPSPIRE_SIMD_ONE
#undef HIPSPIRE_SIMD_TWO

#endif
