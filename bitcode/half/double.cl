#include "HIP/include/hip/detail/narrow_float.h"
#include "bitcode/imports.h"

EXPORT ushort __hipspire_half_from_double(double x) {
  return __hipspire_narrow_pattern(as_ulong(x), 11, 52, __hipspire_half_fraction_bits,
                                   __hipspire_rn);
}
