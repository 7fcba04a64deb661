#include "bitcode/imports.h"

#pragma OPENCL FP_CONTRACT OFF

#include "HIP/include/hip/detail/narrow_float.h"

#define widen __hipspire_widen_half
#define nearest __hipspire_nearest_half

EXPORT float __hipspire_half_to_float(ushort x) { return widen(x); }
EXPORT ushort __hipspire_half_from_float(float x) { return nearest(x); }

#include "bitcode/half/in_float.h"
