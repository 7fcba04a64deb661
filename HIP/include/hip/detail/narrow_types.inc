// A 16-bit floating-point type, its pair, and all their functions. half and bfloat16 have the same
// interface, so hip_fp16.h and hip_bf16.h each include this file, with these macros:
//
//   HIPSPIRE_SCALAR, HIPSPIRE_PAIR          the two types
//   HIPSPIRE_RAW, HIPSPIRE_RAW_PAIR         their bit patterns
//   HIPSPIRE_FORMAT                         one of narrow_formats.h
//   HIPSPIRE_NAME(before, after)            a name with the format's own in the middle
//   HIPSPIRE_PAIR_FUNCTION                  how the functions that make and split pairs are declared

struct alignas(2) HIPSPIRE_RAW {
  unsigned short x;
};

struct alignas(4) HIPSPIRE_RAW_PAIR {
  unsigned short x, y;
};

struct alignas(2) HIPSPIRE_SCALAR {
  unsigned short __x;

  HIPSPIRE_SCALAR() = default;
  HIPSPIRE_HOST_DEVICE constexpr HIPSPIRE_SCALAR(HIPSPIRE_RAW raw) : __x(raw.x) {}
  HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR(float value) : __x(HIPSPIRE_FORMAT::nearest(value)) {}
  HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR(double value)
      : __x(__hipspire::narrow<HIPSPIRE_FORMAT>(value, __hipspire_rn)) {}
  /// From integers, bool and enumerations.
  template <typename T, __hipspire::EnableIf<!__is_class(T)> = 0, typename = decltype(T() % 1)>
  HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR(T value)
      : __x(__hipspire::narrow<HIPSPIRE_FORMAT>(+value, __hipspire_rn)) {}
#ifdef HIPSPIRE_BUILTIN
  HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR(HIPSPIRE_BUILTIN value)
      : __x(__hipspire::bitCast<unsigned short>(value)) {}
#endif

  // As templates, these leave the type trivially copyable.
  template <int = 0>
  HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR(const volatile HIPSPIRE_SCALAR& other) : __x(other.__x) {}
  template <int = 0>
  HIPSPIRE_HOST_DEVICE void operator=(const HIPSPIRE_SCALAR& other) volatile {
    __x = other.__x;
  }

  HIPSPIRE_HOST_DEVICE constexpr operator HIPSPIRE_RAW() const { return {__x}; }
  HIPSPIRE_HOST_DEVICE operator float() const { return HIPSPIRE_FORMAT::widen(__x); }
  template <typename Integer, __hipspire::IfInteger<Integer> = 0>
  HIPSPIRE_HOST_DEVICE operator Integer() const {
    return __hipspire::roundToInteger<Integer>(HIPSPIRE_FORMAT::widen(__x), __hipspire_rz);
  }
};

struct alignas(4) HIPSPIRE_PAIR {
  HIPSPIRE_SCALAR x, y;

  HIPSPIRE_PAIR() = default;
  HIPSPIRE_HOST_DEVICE constexpr HIPSPIRE_PAIR(HIPSPIRE_SCALAR low, HIPSPIRE_SCALAR high)
      : x(low), y(high) {}
  HIPSPIRE_HOST_DEVICE constexpr HIPSPIRE_PAIR(HIPSPIRE_RAW_PAIR raw)
      : x(HIPSPIRE_RAW{raw.x}), y(HIPSPIRE_RAW{raw.y}) {}

  HIPSPIRE_HOST_DEVICE constexpr operator HIPSPIRE_RAW_PAIR() const { return {x.__x, y.__x}; }
};

#define HIPSPIRE_BITS_OF(pair) __hipspire::bitCast<unsigned>(pair)
#define HIPSPIRE_PAIR_OF(bits) __hipspire::bitCast<HIPSPIRE_PAIR>(bits)

#include <hip/detail/narrow_conversions.inc>

#include <hip/detail/narrow_arithmetic.inc>

#if defined(__HIP__)
#include <hip/detail/narrow_device_functions.inc>
#endif

#undef HIPSPIRE_PAIR_OF
#undef HIPSPIRE_BITS_OF
#undef HIPSPIRE_BUILTIN
#undef HIPSPIRE_PAIR_FUNCTION
#undef HIPSPIRE_NAME
#undef HIPSPIRE_FORMAT
#undef HIPSPIRE_RAW_PAIR
#undef HIPSPIRE_RAW
#undef HIPSPIRE_PAIR
#undef HIPSPIRE_SCALAR
