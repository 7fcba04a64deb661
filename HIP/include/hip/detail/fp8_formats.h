// The 8-bit floating-point formats, as bit patterns.
#ifndef HIPSPIRE_DETAIL_FP8_FORMATS_H
#define HIPSPIRE_DETAIL_FP8_FORMATS_H

#include <hip/detail/qualifiers.h>
#include <hip/detail/type_traits.h>

enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };
enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };

namespace __hipspire {

class Fp8Format {
 public:
  HIPSPIRE_HOST_DEVICE constexpr explicit Fp8Format(__hip_fp8_interpretation_t kind)
      : hasOneZero_(kind == __HIP_E4M3_FNUZ || kind == __HIP_E5M2_FNUZ),
        hasInfinity_(kind == __HIP_E5M2),
        fractionBits_(kind == __HIP_E4M3 || kind == __HIP_E4M3_FNUZ ? 3 : 2) {}

  HIPSPIRE_HOST_DEVICE float widen(unsigned char pattern) const {
    const int size = pattern & 0x7f;
    float value = __builtin_inff();
    if (hasOneZero_ ? pattern == 0x80 : size > largest() + hasInfinity_) return __builtin_nanf("");
    if (size <= largest()) {
      const int step = size >> fractionBits_ == 0 ? 0 : (size >> fractionBits_) - 1;
      value = static_cast<float>(size - (step << fractionBits_)) *
              bitCast<float>((127 + leastExponent() + step) << 23);
    }
    return pattern & 0x80 ? -value : value;
  }

  /// Rounds an IEEE value of the given shape to the nearest, with ties to even.
  HIPSPIRE_HOST_DEVICE unsigned char narrow(unsigned long bits, int exponentBits, int fractionBits,
                                            __hip_saturation_t saturation) const {
    const int sign = bits >> (exponentBits + fractionBits) != 0 ? 0x80 : 0;
    const int allOnes = (1 << exponentBits) - 1;
    const int field = static_cast<int>(bits >> fractionBits) & allOnes;
    const unsigned long fraction = bits & ((1UL << fractionBits) - 1);
    // AMD's formats do not saturate an infinity.
    if (field == allOnes && hasOneZero_) return 0x80;
    if (field == allOnes && fraction != 0) return 0x7f;

    // How often the spacing of our values has doubled by this exponent.
    const int step = field - allOnes / 2 - fractionBits_ - leastExponent();
    const int dropped = fractionBits - fractionBits_ - (step < 0 ? step : 0);
    int size = step < 0 ? 0 : step << fractionBits_;
    if (dropped <= fractionBits + 1) {
      const unsigned long significand = fraction | 1UL << fractionBits;
      const unsigned long odd = significand >> dropped & 1;
      size += static_cast<int>((significand + (1UL << (dropped - 1)) - 1 + odd) >> dropped);
    }
    if (size > largest()) size = largest() + (saturation == __HIP_NOSAT);
    return static_cast<unsigned char>(size == 0 && hasOneZero_ ? 0 : sign | size);
  }

 private:
  /// The pattern after it is infinity or NaN.
  HIPSPIRE_HOST_DEVICE constexpr int largest() const {
    return hasOneZero_ ? 0x7f : hasInfinity_ ? 0x7b : 0x7e;
  }
  /// Of the smallest positive value.
  HIPSPIRE_HOST_DEVICE constexpr int leastExponent() const {
    return (fractionBits_ == 3 ? -9 : -16) - hasOneZero_;
  }

  bool hasOneZero_;  ///< and a NaN in the place of the negative one
  bool hasInfinity_;
  int fractionBits_;
};

}  // namespace __hipspire

#endif
