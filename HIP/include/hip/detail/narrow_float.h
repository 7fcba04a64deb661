// Rounding to half and bfloat16 in integer and float arithmetic. It is plain C, which the host,
// device code and the library's OpenCL C all use.
#ifndef HIPSPIRE_DETAIL_NARROW_FLOAT_H
#define HIPSPIRE_DETAIL_NARROW_FLOAT_H

#include "qualifiers.h"
#include "rounding.h"

#ifdef __cplusplus
#define HIPSPIRE_NARROW __host__ __device__ inline
#else
#define HIPSPIRE_NARROW static inline
#endif

enum {
  __hipspire_half_fraction_bits = 10,
  __hipspire_bfloat16_fraction_bits = 7,
  __hipspire_narrow_sign = 0x8000,
  __hipspire_narrow_nan = 0x7fff,  // CUDA's, in both formats
};

typedef union {
  float value;
  unsigned bits;
} __hipspire_float_bits;

HIPSPIRE_NARROW unsigned __hipspire_bits_of(float value) {
  __hipspire_float_bits both;
  both.value = value;
  return both.bits;
}

HIPSPIRE_NARROW float __hipspire_float_of(unsigned bits) {
  __hipspire_float_bits both;
  both.bits = bits;
  return both.value;
}

/// Rounds significand * 2^exponent to a 16-bit format.
HIPSPIRE_NARROW unsigned short __hipspire_narrow(int negative, unsigned long significand,
                                                 int exponent, int fractionBits, int mode) {
  const unsigned sign = negative ? __hipspire_narrow_sign : 0;
  if (significand == 0) return (unsigned short)sign;
  const int bias = (1 << (14 - fractionBits)) - 1;
  const int zeros = __builtin_clzl(significand);
  const int biased = exponent + 63 - zeros + bias;
  const int dropped = 63 - fractionBits + (biased < 1 ? 1 - biased : 0);
  const unsigned long halfway = 1UL << 63;
  significand <<= zeros;

  // `rest` is what was dropped, as a fraction of the last place.
  unsigned kept = dropped < 64 ? (unsigned)(significand >> dropped) : 0;
  unsigned long rest = dropped <= 64 ? significand << (64 - dropped) : 1;
  if (biased > 2 * bias) {
    kept = ((2U * bias + 1) << fractionBits) - 1;
    rest = ~0UL;
  } else if (biased > 1) {
    kept += (unsigned)(biased - 1) << fractionBits;
  }
  const int away = mode == __hipspire_rn
                       ? rest > halfway || (rest == halfway && (kept & 1) != 0)
                       : rest != 0 && mode == (negative ? __hipspire_rd : __hipspire_ru);
  return (unsigned short)(sign | (kept + away));
}

/// Rounds the bit pattern of a float or a double, which has the given numbers of bits.
HIPSPIRE_NARROW unsigned short __hipspire_narrow_pattern(unsigned long bits, int wideExponentBits,
                                                         int wideFractionBits, int fractionBits,
                                                         int mode) {
  const int top = (1 << wideExponentBits) - 1;
  const int negative = (int)(bits >> (wideExponentBits + wideFractionBits));
  const int biased = (int)(bits >> wideFractionBits) & top;
  const unsigned long one = 1UL << wideFractionBits;
  const unsigned long fraction = bits & (one - 1);
  if (biased == top && fraction != 0) return __hipspire_narrow_nan;
  return __hipspire_narrow(negative, biased != 0 ? one | fraction : fraction << 1,
                           biased - top / 2 - wideFractionBits, fractionBits,
                           biased == top ? __hipspire_rn : mode);
}

// Rounding to nearest is common enough for short forms, which have no branches to hinder a
// vectoriser.

HIPSPIRE_NARROW unsigned short __hipspire_nearest_half(float value) {
  const unsigned bits = __hipspire_bits_of(value);
  const unsigned size = bits & 0x7fffffff;
  const unsigned normal = (size - ((127 - 15) << 23) + 0xfff + (size >> 13 & 1)) >> 13;
  // The last place of 0.5 is the smallest half, so this sum does the rounding.
  const unsigned subnormal = __hipspire_bits_of(__hipspire_float_of(size) + 0.5F) - 0x3f000000;
  const unsigned rounded = size < 0x38800000 ? subnormal : normal < 0x7c00 ? normal : 0x7c00;
  if (size > 0x7f800000) return __hipspire_narrow_nan;
  return (unsigned short)((bits >> 16 & __hipspire_narrow_sign) | rounded);
}

HIPSPIRE_NARROW float __hipspire_widen_half(unsigned short bits) {
  const unsigned size = bits & 0x7fffU;
  const unsigned subnormal = __hipspire_bits_of((float)(int)size * (1.0F / (1 << 24)));
  const unsigned normal = (size << 13) + ((size < 0x7c00 ? 127U - 15 : 255U - 31) << 23);
  return __hipspire_float_of((bits ^ size) << 16 | (size < 0x400 ? subnormal : normal));
}

HIPSPIRE_NARROW unsigned short __hipspire_nearest_bfloat16(float value) {
  const unsigned bits = __hipspire_bits_of(value);
  if ((bits & 0x7fffffff) > 0x7f800000) return __hipspire_narrow_nan;
  return (unsigned short)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

HIPSPIRE_NARROW float __hipspire_widen_bfloat16(unsigned short bits) {
  return __hipspire_float_of((unsigned)bits << 16);
}

/// x * y + z, given that rounded to nearest as `sum`, but with an odd last bit if it is inexact: a
/// second rounding then gives what a single one would. The factors are narrow, so that their
/// product is exact wherever that matters.
HIPSPIRE_NARROW float __hipspire_round_to_odd(float sum, float x, float y, float z) {
#ifdef __clang__
#pragma clang fp reassociate(off) contract(off)
#endif
  const float product = x * y;
  const float fromZ = sum - product;
  const float error = (product - (sum - fromZ)) + (z - fromZ);
  const unsigned bits = __hipspire_bits_of(sum);
  if ((bits & 1) != 0 || (bits << 1) == 0 || !(error < 0 || error > 0)) return sum;
  return __hipspire_float_of((error < 0) == (sum < 0) ? bits + 1 : bits - 1);
}

#undef HIPSPIRE_NARROW

#endif
