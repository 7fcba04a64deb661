// An explicit .rn keeps ptxas from fusing a product with a sum.
#include "bitcode/imports.h"

#define UNARY(To, to, name, From, from, instruction)            \
  EXPORT To __hipspire_half_##name(From x) {                    \
    To result;                                                  \
    __asm__(instruction " %0, %1;" : "=" to(result) : from(x)); \
    return result;                                              \
  }

UNARY(float, "f", to_float, unsigned short, "h", "cvt.f32.f16")
UNARY(unsigned short, "h", from_float, float, "f", "cvt.rn.f16.f32")

#define ARITHMETIC(T, constraint, two, type)                                                       \
  EXPORT T __hipspire_half_add##two(T x, T y) {                                                    \
    __asm__("add.rn." type " %0, %0, %1;" : "+" constraint(x) : constraint(y));                    \
    return x;                                                                                      \
  }                                                                                                \
  EXPORT T __hipspire_half_mul##two(T x, T y) {                                                    \
    __asm__("mul.rn." type " %0, %0, %1;" : "+" constraint(x) : constraint(y));                    \
    return x;                                                                                      \
  }                                                                                                \
  EXPORT T __hipspire_half_fma##two(T x, T y, T z) {                                               \
    __asm__("fma.rn." type " %0, %0, %1, %2;" : "+" constraint(x) : constraint(y), constraint(z)); \
    return x;                                                                                      \
  }

ARITHMETIC(unsigned short, "h", , "f16")
ARITHMETIC(unsigned, "r", 2, "f16x2")
