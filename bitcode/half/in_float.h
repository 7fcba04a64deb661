// Half arithmetic in float, which has over twice the bits: rounding a sum or a product twice does
// no harm. The file that includes this defines `widen` and `nearest`.
#pragma once

typedef unsigned short Half;

EXPORT Half __hipspire_half_add(Half x, Half y) { return nearest(widen(x) + widen(y)); }
EXPORT Half __hipspire_half_mul(Half x, Half y) { return nearest(widen(x) * widen(y)); }
EXPORT Half __hipspire_half_fma(Half x, Half y, Half z) {
  const float a = widen(x), b = widen(y), c = widen(z);
  return nearest(__hipspire_round_to_odd(a * b + c, a, b, c));
}

EXPORT u32 __hipspire_half_add2(u32 x, u32 y) {
  return __hipspire_half_add(x, y) | (u32)__hipspire_half_add(x >> 16, y >> 16) << 16;
}
EXPORT u32 __hipspire_half_mul2(u32 x, u32 y) {
  return __hipspire_half_mul(x, y) | (u32)__hipspire_half_mul(x >> 16, y >> 16) << 16;
}
EXPORT u32 __hipspire_half_fma2(u32 x, u32 y, u32 z) {
  return __hipspire_half_fma(x, y, z) | (u32)__hipspire_half_fma(x >> 16, y >> 16, z >> 16) << 16;
}
