// hip_bfloat16, the older and smaller of HIP's two bfloat16 types.
#ifndef HIPSPIRE_HIP_BFLOAT16_H
#define HIPSPIRE_HIP_BFLOAT16_H

#ifndef __cplusplus

typedef struct {
  unsigned short data;
} hip_bfloat16;

#else

#include <cmath>
#include <ostream>

#include <hip/detail/narrow_float.h>

struct hip_bfloat16 {
  enum truncate_t { truncate };

  unsigned short data;

  hip_bfloat16() = default;
  HIPSPIRE_HOST_DEVICE explicit hip_bfloat16(float value)
      : data(__hipspire_nearest_bfloat16(value)) {}
  HIPSPIRE_HOST_DEVICE explicit hip_bfloat16(float value, truncate_t)
      : data(value != value ? __hipspire_nearest_bfloat16(value)
                            : static_cast<unsigned short>(__hipspire_bits_of(value) >> 16)) {}

  HIPSPIRE_HOST_DEVICE operator float() const { return __hipspire_widen_bfloat16(data); }
  HIPSPIRE_HOST_DEVICE hip_bfloat16& operator=(float value) { return *this = hip_bfloat16(value); }

  HIPSPIRE_HOST_DEVICE static hip_bfloat16 round_to_bfloat16(float value) {
    return hip_bfloat16(value);
  }
  HIPSPIRE_HOST_DEVICE static hip_bfloat16 round_to_bfloat16(float value, truncate_t) {
    return hip_bfloat16(value, truncate);
  }
};

// Comparisons and mixed arithmetic go through the conversion to float.
#define HIPSPIRE_OPERATOR(op)                                                           \
  HIPSPIRE_HOST_DEVICE hip_bfloat16 operator op(hip_bfloat16 x, hip_bfloat16 y) {       \
    return hip_bfloat16(float(x) op float(y));                                          \
  }                                                                                     \
  HIPSPIRE_HOST_DEVICE hip_bfloat16& operator op##=(hip_bfloat16 & x, hip_bfloat16 y) { \
    return x = x op y;                                                                  \
  }
#define HIPSPIRE_STEP(op, step)                                                                    \
  HIPSPIRE_HOST_DEVICE hip_bfloat16& operator op(hip_bfloat16 & x) { return x = float(x) + step; } \
  HIPSPIRE_HOST_DEVICE hip_bfloat16 operator op(hip_bfloat16& x, int) {                            \
    const hip_bfloat16 before = x;                                                                 \
    op x;                                                                                          \
    return before;                                                                                 \
  }

HIPSPIRE_OPERATOR(+)
HIPSPIRE_OPERATOR(-)
HIPSPIRE_OPERATOR(*)
HIPSPIRE_OPERATOR(/)
HIPSPIRE_STEP(++, 1.0F)
HIPSPIRE_STEP(--, -1.0F)

#undef HIPSPIRE_STEP
#undef HIPSPIRE_OPERATOR

HIPSPIRE_HOST_DEVICE hip_bfloat16 operator+(hip_bfloat16 x) { return x; }
HIPSPIRE_HOST_DEVICE hip_bfloat16 operator-(hip_bfloat16 x) {
  x.data ^= __hipspire_narrow_sign;
  return x;
}

inline std::ostream& operator<<(std::ostream& stream, hip_bfloat16 x) { return stream << float(x); }

namespace std {
HIPSPIRE_HOST_DEVICE constexpr bool isinf(hip_bfloat16 x) { return (x.data & 0x7fff) == 0x7f80; }
HIPSPIRE_HOST_DEVICE constexpr bool isnan(hip_bfloat16 x) { return (x.data & 0x7fff) > 0x7f80; }
HIPSPIRE_HOST_DEVICE constexpr bool iszero(hip_bfloat16 x) { return (x.data & 0x7fff) == 0; }
}  // namespace std

#endif
#endif
