// OpenCL's integer built-ins, as far as portable code and the variants use them.
#include "bitcode/cpu.h"

#define BUILT_IN EXPORT __attribute__((overloadable))

#define BIT_COUNTS(T, U)                                                  \
  BUILT_IN T clz(T x) { return __builtin_clzg((U)x, 8 * (int)sizeof x); } \
  BUILT_IN T ctz(T x) { return __builtin_ctzg((U)x, 8 * (int)sizeof x); } \
  BUILT_IN T popcount(T x) { return __builtin_popcountg((U)x); }          \
  BUILT_IN T min(T x, T y) { return x < y ? x : y; }                      \
  BUILT_IN T max(T x, T y) { return x > y ? x : y; }                      \
  BUILT_IN T clamp(T x, T low, T high) { return min(max(x, low), high); }
#define BOTH_SIGNS(T) BIT_COUNTS(T, unsigned T) BIT_COUNTS(unsigned T, unsigned T)
BOTH_SIGNS(char)
BOTH_SIGNS(short)
BOTH_SIGNS(int)
BOTH_SIGNS(long)

BUILT_IN u32 rotate(u32 x, u32 bits) { return __builtin_rotateleft32(x, bits); }

BUILT_IN u64 mul_hi(u64 x, u64 y) { return __cpu_high_product(x, y); }

EXPORT u32 __hipspire_bits_reverse(u32 value) { return __builtin_bitreverse32(value); }
