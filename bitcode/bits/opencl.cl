// Integer operations that the compiler makes, and that some devices have an instruction for.
#include "bitcode/imports.h"

EXPORT u64 __hipspire_bits_high_product(u64 left, u64 right) { return mul_hi(left, right); }

// Rotations keep the optimiser from turning this back into an operation that SPIR-V lacks.
EXPORT u32 __hipspire_bits_reverse(u32 value) {
  value = rotate(value & 0x55555555, 1U) | (value >> 1 & 0x55555555);
  value = rotate(value & 0x33333333, 2U) | (value >> 2 & 0x33333333);
  value = rotate(value & 0x0f0f0f0f, 4U) | (value >> 4 & 0x0f0f0f0f);
  return rotate(value & 0x00ff00ff, 24U) | rotate(value & 0xff00ff00, 8U);
}
