// Half arithmetic in float, which has over twice the bits: rounding a sum or a product twice does
// no harm.
#include "bitcode/imports.h"

#pragma OPENCL FP_CONTRACT OFF

#include "HIP/include/hip/detail/narrow_float.h"

#define widen __hipspire_widen_half
#define nearest __hipspire_nearest_half

EXPORT float __hipspire_half_to_float(ushort x) { return widen(x); }
EXPORT ushort __hipspire_half_from_float(float x) { return nearest(x); }

EXPORT ushort __hipspire_half_add(ushort x, ushort y) { return nearest(widen(x) + widen(y)); }
EXPORT ushort __hipspire_half_mul(ushort x, ushort y) { return nearest(widen(x) * widen(y)); }
EXPORT ushort __hipspire_half_fma(ushort x, ushort y, ushort z) {
  const float a = widen(x), b = widen(y), c = widen(z);
  return nearest(__hipspire_round_to_odd(a * b + c, a, b, c));
}

EXPORT uint __hipspire_half_add2(uint x, uint y) {
  return __hipspire_half_add(x, y) | (uint)__hipspire_half_add(x >> 16, y >> 16) << 16;
}
EXPORT uint __hipspire_half_mul2(uint x, uint y) {
  return __hipspire_half_mul(x, y) | (uint)__hipspire_half_mul(x >> 16, y >> 16) << 16;
}
EXPORT uint __hipspire_half_fma2(uint x, uint y, uint z) {
  return __hipspire_half_fma(x, y, z) | (uint)__hipspire_half_fma(x >> 16, y >> 16, z >> 16) << 16;
}
