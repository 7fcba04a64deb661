#pragma once

#include "bitcode/imports.h"

// PTX's mma.m16n8k16: adds the product of a and b to the four floats at `sums`.
#define MULTIPLY(type)                                                                            \
  EXPORT void __hipspire_matrix_multiply_##type(u64 sums, u32 a0, u32 a1, u32 a2, u32 a3, u32 b0, \
                                                u32 b1)
