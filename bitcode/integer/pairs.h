// Operations on both halves of a word, which NVIDIA's GPUs have from sm_90 on.
#pragma once

#include "bitcode/imports.h"

EXPORT u32 __hipspire_integer_pair_add(u32 a, u32 b) {
  return ((a & 0xffff0000) + (b & 0xffff0000)) | ((a + b) & 0xffff);
}

#define EXTREME(name, Half, prefers)                                 \
  EXPORT u32 __hipspire_integer_pair_##name(u32 a, u32 b) {          \
    const u32 high = (Half)(a >> 16) prefers(Half)(b >> 16) ? a : b; \
    const u32 low = (Half)a prefers(Half) b ? a : b;                 \
    return (high & 0xffff0000) | (low & 0xffff);                     \
  }
EXTREME(max, short, >)
EXTREME(min, short, <)
EXTREME(umax, unsigned short, >)
EXTREME(umin, unsigned short, <)
#undef EXTREME
