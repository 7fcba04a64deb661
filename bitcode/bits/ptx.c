#include "bitcode/imports.h"

EXPORT u64 __hipspire_bits_high_product(u64 left, u64 right) {
  return __nvvm_mulhi_ull(left, right);
}

EXPORT u32 __hipspire_bits_reverse(u32 value) { return __builtin_bitreverse32(value); }
