// min and max in the global namespace, for host and device, with CUDA's mixed argument types.
#ifndef HIPSPIRE_DETAIL_MIN_MAX_H
#define HIPSPIRE_DETAIL_MIN_MAX_H

#include <hip/detail/qualifiers.h>

namespace __hipspire {

template <typename T>
HIPSPIRE_HOST_DEVICE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}
template <typename T>
HIPSPIRE_HOST_DEVICE constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

// A NaN counts as a missing value.
HIPSPIRE_HOST_DEVICE constexpr float lesser(float a, float b) { return __builtin_fminf(a, b); }
HIPSPIRE_HOST_DEVICE constexpr float greater(float a, float b) { return __builtin_fmaxf(a, b); }
HIPSPIRE_HOST_DEVICE constexpr double lesser(double a, double b) { return __builtin_fmin(a, b); }
HIPSPIRE_HOST_DEVICE constexpr double greater(double a, double b) { return __builtin_fmax(a, b); }

}  // namespace __hipspire

// These are templates only so that a program's own function of the name wins instead of clashing.
// The parentheses keep macros of the name away.
#define HIPSPIRE_CHOOSER(name, choose, Result, A, B)                               \
  template <int = 0>                                                               \
  HIPSPIRE_HOST_DEVICE constexpr Result(name)(A __a, B __b) {                      \
    return __hipspire::choose(static_cast<Result>(__a), static_cast<Result>(__b)); \
  }
#define HIPSPIRE_MIN_MAX(prefix, Result, A, B)        \
  HIPSPIRE_CHOOSER(prefix##min, lesser, Result, A, B) \
  HIPSPIRE_CHOOSER(prefix##max, greater, Result, A, B)
#define HIPSPIRE_MIXED_MIN_MAX(Narrow, Wide) \
  HIPSPIRE_MIN_MAX(, Narrow, Narrow, Narrow) \
  HIPSPIRE_MIN_MAX(, Wide, Wide, Wide)       \
  HIPSPIRE_MIN_MAX(, Wide, Narrow, Wide)     \
  HIPSPIRE_MIN_MAX(, Wide, Wide, Narrow)

HIPSPIRE_MIXED_MIN_MAX(int, unsigned)
HIPSPIRE_MIXED_MIN_MAX(long, unsigned long)
HIPSPIRE_MIXED_MIN_MAX(long long, unsigned long long)
HIPSPIRE_MIXED_MIN_MAX(float, double)
HIPSPIRE_MIN_MAX(u, unsigned, unsigned, unsigned)
HIPSPIRE_MIN_MAX(ll, long long, long long, long long)
HIPSPIRE_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)

#undef HIPSPIRE_MIXED_MIN_MAX
#undef HIPSPIRE_MIN_MAX
#undef HIPSPIRE_CHOOSER

#endif
