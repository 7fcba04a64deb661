#include "bitcode/imports.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF

EXPORT float __hipspire_half_to_float(ushort x) { return as_half(x); }
EXPORT ushort __hipspire_half_from_float(float x) { return as_ushort((half)x); }

EXPORT ushort __hipspire_half_add(ushort x, ushort y) {
  return as_ushort((half)(as_half(x) + as_half(y)));
}
EXPORT ushort __hipspire_half_mul(ushort x, ushort y) {
  return as_ushort((half)(as_half(x) * as_half(y)));
}
EXPORT ushort __hipspire_half_fma(ushort x, ushort y, ushort z) {
  return as_ushort(fma(as_half(x), as_half(y), as_half(z)));
}

EXPORT uint __hipspire_half_add2(uint x, uint y) { return as_uint(as_half2(x) + as_half2(y)); }
EXPORT uint __hipspire_half_mul2(uint x, uint y) { return as_uint(as_half2(x) * as_half2(y)); }
EXPORT uint __hipspire_half_fma2(uint x, uint y, uint z) {
  return as_uint(fma(as_half2(x), as_half2(y), as_half2(z)));
}
