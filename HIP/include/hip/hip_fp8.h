// The 8-bit floating-point types and their conversions, for host and device.
#ifndef HIPSPIRE_HIP_FP8_H
#define HIPSPIRE_HIP_FP8_H

#include <hip/detail/fp8_formats.h>
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

using __hip_fp8_storage_t = unsigned char;
using __hip_fp8x2_storage_t = unsigned short;
using __hip_fp8x4_storage_t = unsigned int;

namespace __hipspire {

HIPSPIRE_HOST_DEVICE unsigned char toFp8(double x, __hip_saturation_t saturation,
                                         __hip_fp8_interpretation_t kind) {
  return Fp8Format(kind).narrow(bitCast<unsigned long>(x), 11, 52, saturation);
}

/// Through float, which is exact for the 16-bit types, and for integers that do not saturate.
template <typename T>
HIPSPIRE_HOST_DEVICE unsigned char toFp8(T x, __hip_saturation_t saturation,
                                         __hip_fp8_interpretation_t kind) {
  return Fp8Format(kind).narrow(bitCast<unsigned>(static_cast<float>(x)), 8, 23, saturation);
}

template <typename Pair>
HIPSPIRE_HOST_DEVICE unsigned short toFp8Pair(Pair pair, __hip_saturation_t saturation,
                                              __hip_fp8_interpretation_t kind) {
  return static_cast<unsigned short>(toFp8(pair.x, saturation, kind) |
                                     toFp8(pair.y, saturation, kind) << 8);
}

template <__hip_fp8_interpretation_t Kind>
struct Fp8 {
  __hip_fp8_storage_t __x;

  Fp8() = default;
  template <typename T, EnableIf<__is_constructible(float, T)> = 0>
  HIPSPIRE_HOST_DEVICE explicit Fp8(T value) : __x(toFp8(value, __HIP_SATFINITE, Kind)) {}

  HIPSPIRE_HOST_DEVICE explicit operator float() const { return Fp8Format(Kind).widen(__x); }
  HIPSPIRE_HOST_DEVICE explicit operator double() const { return static_cast<float>(*this); }
  HIPSPIRE_HOST_DEVICE explicit operator __half() const { return static_cast<float>(*this); }
  HIPSPIRE_HOST_DEVICE explicit operator __hip_bfloat16() const {
    return static_cast<float>(*this);
  }
  HIPSPIRE_HOST_DEVICE explicit operator bool() const { return static_cast<float>(*this) != 0; }
  template <typename Integer, IfInteger<Integer> = 0>
  HIPSPIRE_HOST_DEVICE explicit operator Integer() const {
    return roundToInteger<Integer>(static_cast<float>(*this), __hipspire_rz);
  }
};

template <__hip_fp8_interpretation_t Kind>
struct Fp8Pair {
  __hip_fp8x2_storage_t __x;

  Fp8Pair() = default;
  template <typename Pair, typename = decltype(Pair::y)>
  HIPSPIRE_HOST_DEVICE explicit Fp8Pair(Pair pair) : __x(toFp8Pair(pair, __HIP_SATFINITE, Kind)) {}

  HIPSPIRE_HOST_DEVICE explicit operator float2() const {
    return make_float2(Fp8Format(Kind).widen(__x & 0xff), Fp8Format(Kind).widen(__x >> 8));
  }
  HIPSPIRE_HOST_DEVICE explicit operator __half2() const {
    return __float22half2_rn(operator float2());
  }
};

template <__hip_fp8_interpretation_t Kind>
struct Fp8Quad {
  __hip_fp8x4_storage_t __x;

  Fp8Quad() = default;
  template <typename Pair>
  HIPSPIRE_HOST_DEVICE explicit Fp8Quad(Pair low, Pair high)
      : __x(Fp8Pair<Kind>(low).__x | static_cast<unsigned>(Fp8Pair<Kind>(high).__x) << 16) {}
  HIPSPIRE_HOST_DEVICE explicit Fp8Quad(float4 all)
      : Fp8Quad(make_float2(all.x, all.y), make_float2(all.z, all.w)) {}
  HIPSPIRE_HOST_DEVICE explicit Fp8Quad(double4 all)
      : Fp8Quad(make_double2(all.x, all.y), make_double2(all.z, all.w)) {}

  HIPSPIRE_HOST_DEVICE explicit operator float4() const {
    const Fp8Format format(Kind);
    return make_float4(format.widen(__x & 0xff), format.widen(__x >> 8 & 0xff),
                       format.widen(__x >> 16 & 0xff), format.widen(__x >> 24));
  }
};

}  // namespace __hipspire

#define HIPSPIRE_FP8_TYPES(name, kind)                  \
  using __hip_fp8_##name = __hipspire::Fp8<kind>;       \
  using __hip_fp8x2_##name = __hipspire::Fp8Pair<kind>; \
  using __hip_fp8x4_##name = __hipspire::Fp8Quad<kind>;

HIPSPIRE_FP8_TYPES(e4m3, __HIP_E4M3)
HIPSPIRE_FP8_TYPES(e5m2, __HIP_E5M2)
HIPSPIRE_FP8_TYPES(e4m3_fnuz, __HIP_E4M3_FNUZ)
HIPSPIRE_FP8_TYPES(e5m2_fnuz, __HIP_E5M2_FNUZ)

#define HIPSPIRE_TO_FP8(name, Result, Argument, Value, convert)               \
  HIPSPIRE_HOST_DEVICE Result name(Argument x, __hip_saturation_t saturation, \
                                   __hip_fp8_interpretation_t kind) {         \
    return __hipspire::convert(Value(x), saturation, kind);                   \
  }

HIPSPIRE_TO_FP8(__hip_cvt_float_to_fp8, __hip_fp8_storage_t, float, float, toFp8)
HIPSPIRE_TO_FP8(__hip_cvt_double_to_fp8, __hip_fp8_storage_t, double, double, toFp8)
HIPSPIRE_TO_FP8(__hip_cvt_halfraw_to_fp8, __hip_fp8_storage_t, __half_raw, __half, toFp8)
HIPSPIRE_TO_FP8(__hip_cvt_bfloat16raw_to_fp8, __hip_fp8_storage_t, __hip_bfloat16_raw,
                __hip_bfloat16, toFp8)
HIPSPIRE_TO_FP8(__hip_cvt_float2_to_fp8x2, __hip_fp8x2_storage_t, float2, float2, toFp8Pair)
HIPSPIRE_TO_FP8(__hip_cvt_double2_to_fp8x2, __hip_fp8x2_storage_t, double2, double2, toFp8Pair)
HIPSPIRE_TO_FP8(__hip_cvt_halfraw2_to_fp8x2, __hip_fp8x2_storage_t, __half2_raw, __half2, toFp8Pair)
HIPSPIRE_TO_FP8(__hip_cvt_bfloat16raw2_to_fp8x2, __hip_fp8x2_storage_t, __hip_bfloat162_raw,
                __hip_bfloat162, toFp8Pair)

#undef HIPSPIRE_TO_FP8
#undef HIPSPIRE_FP8_TYPES

HIPSPIRE_HOST_DEVICE __half_raw __hip_cvt_fp8_to_halfraw(__hip_fp8_storage_t x,
                                                         __hip_fp8_interpretation_t kind) {
  return __half(__hipspire::Fp8Format(kind).widen(x));
}

HIPSPIRE_HOST_DEVICE __half2_raw __hip_cvt_fp8x2_to_halfraw2(__hip_fp8x2_storage_t x,
                                                             __hip_fp8_interpretation_t kind) {
  return {__hip_cvt_fp8_to_halfraw(x & 0xff, kind).x, __hip_cvt_fp8_to_halfraw(x >> 8, kind).x};
}

#endif
