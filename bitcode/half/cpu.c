// The conversions stay calls, since hipspire-jit gives them the processor's instructions.
#include "HIP/include/hip/detail/narrow_float.h"
#include "bitcode/imports.h"

float __hipspire_half_to_float(unsigned short x);
unsigned short __hipspire_half_from_float(float x);

#define widen __hipspire_half_to_float
#define nearest __hipspire_half_from_float

#include "bitcode/half/in_float.h"
