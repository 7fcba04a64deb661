// OpenCL's built-ins of one precision, as far as portable code and the variants use them.
// cpu.c defines `real` and the rest, and includes this once for each precision.

#define UNARY(name) \
  BUILT_IN real name(real x) { return C_NAME(__builtin_##name)(x); }
UNARY(ceil)
UNARY(fabs)
UNARY(floor)
UNARY(rint)
UNARY(round)
UNARY(sqrt)
UNARY(trunc)
#undef UNARY

BUILT_IN real copysign(real x, real y) { return C_NAME(__builtin_copysign)(x, y); }
BUILT_IN real fma(real x, real y, real z) { return C_NAME(__builtin_fma)(x, y, z); }
BUILT_IN real native_sqrt(real x) { return sqrt(x); }
BUILT_IN real rsqrt(real x) {
#pragma clang fp reciprocal(on)
  return 1 / C_NAME(__builtin_sqrt)(x);
}

BUILT_IN int isfinite(real x) { return __builtin_isfinite(x); }
BUILT_IN int isinf(real x) { return fabs(x) == __builtin_inf(); }
BUILT_IN int isnan(real x) { return x != x; }
BUILT_IN int isnormal(real x) { return __builtin_isnormal(x); }
BUILT_IN int isordered(real x, real y) { return !__builtin_isunordered(x, y); }
BUILT_IN int isunordered(real x, real y) { return __builtin_isunordered(x, y); }
BUILT_IN int signbit(real x) { return __builtin_signbit(x) != 0; }

HELPER __attribute__((overloadable)) real_bits bitsOf(real x) {
  return (union {
           real value;
           real_bits bits;
         }){x}
      .bits;
}
HELPER __attribute__((overloadable)) real fromBits(real_bits bits) {
  return (union {
           real_bits bits;
           real value;
         }){bits}
      .value;
}

// A later pass orders the zeros.
BUILT_IN real fmin(real x, real y) { return C_NAME(__builtin_fmin)(x, y); }
BUILT_IN real fmax(real x, real y) { return C_NAME(__builtin_fmax)(x, y); }

#define POWER_OF_TWO(exponent) fromBits((real_bits)((exponent) + BIAS) << FRACTION_BITS)

/// In steps that are exact but for the last. A step down stays above the denormals, which would
/// round twice.
BUILT_IN real ldexp(real x, int exponent) {
  const int down = 1 - BIAS + FRACTION_BITS + 1;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const int step = exponent > BIAS ? BIAS : exponent < 1 - BIAS ? down : 0;
    x *= POWER_OF_TWO(step);
    exponent -= step;
  }
  return x * POWER_OF_TWO(exponent > BIAS ? BIAS : exponent < 1 - BIAS ? 1 - BIAS : exponent);
}

BUILT_IN real frexp(real x, IN_SPACE(4) int* exponent) {
  const int scale = isnormal(x) ? 0 : FRACTION_BITS + 1;
  const real_bits bits = bitsOf(x * POWER_OF_TWO(scale));
  const real_bits field = (real_bits)(2 * BIAS + 1) << FRACTION_BITS;
  const int isSpecial = x == 0 || !isfinite(x);
  *exponent = isSpecial ? 0 : (int)((bits & field) >> FRACTION_BITS) - (BIAS - 1) - scale;
  return isSpecial ? x : fromBits((bits & ~field) | bitsOf((real)0.5));
}

#undef POWER_OF_TWO

// The accuracy is in tenths of an ulp, and the lowest that keeps CUDA's bound.
#define FROM_SLEEF(name, accuracy)               \
  FIXED real SLEEF_NAME(name, accuracy)(real x); \
  BUILT_IN real name(real x) { return SLEEF_NAME(name, accuracy)(x); }
#define BINARY_FROM_SLEEF(name, accuracy)                \
  FIXED real SLEEF_NAME(name, accuracy)(real x, real y); \
  BUILT_IN real name(real x, real y) { return SLEEF_NAME(name, accuracy)(x, y); }
FROM_SLEEF(acos, u10)
FROM_SLEEF(asin, u10)
FROM_SLEEF(atan, u10)
FROM_SLEEF(atanh, u10)
FROM_SLEEF(cbrt, u10)
FROM_SLEEF(cos, u10)
#if FRACTION_BITS > 23
FROM_SLEEF(exp, u10)
FROM_SLEEF(log, u10)
#endif
FROM_SLEEF(exp10, u10)
FROM_SLEEF(exp2, u10)
FROM_SLEEF(expm1, u10)
FROM_SLEEF(lgamma, u10)
FROM_SLEEF(log10, u10)
FROM_SLEEF(log2, u10)
FROM_SLEEF(sin, u10)
FROM_SLEEF(tan, u10)
FROM_SLEEF(tanh, u10)
FROM_SLEEF(tgamma, u10)
BINARY_FROM_SLEEF(atan2, u10)
BINARY_FROM_SLEEF(hypot, u05)
BINARY_FROM_SLEEF(nextafter, )
BINARY_FROM_SLEEF(pow, u10)
#undef FROM_SLEEF
#undef BINARY_FROM_SLEEF

// SLEEF's own overflow on the way for large arguments.
FIXED real SLEEF_NAME(acosh, u10)(real x);
FIXED real SLEEF_NAME(asinh, u10)(real x);
FIXED real SLEEF_NAME(log1p, u10)(real x);
FIXED real SLEEF_NAME(sinh, u10)(real x);

BUILT_IN real acosh(real x) {
  return x > (real)0x1p60 ? log(x) + (real)LN_2 : SLEEF_NAME(acosh, u10)(x);
}
BUILT_IN real asinh(real x) {
  return fabs(x) > (real)0x1p60 ? copysign(log(fabs(x)) + (real)LN_2, x)
                                : SLEEF_NAME(asinh, u10)(x);
}
BUILT_IN real log1p(real x) { return x > (real)0x1p60 ? log(x) : SLEEF_NAME(log1p, u10)(x); }
BUILT_IN real sinh(real x) {
  if (!(fabs(x) > (real)(BIAS * LN_2))) return SLEEF_NAME(sinh, u10)(x);
  const real root = exp(fabs(x) / 2);
  return copysign(root / 2, x) * root;
}

// SLEEF's are wrong for very large quotients, so the C library serves these, a lane at a time.
FIXED real C_NAME(__cpu_c_fmod)(real x, real y) __asm__(C_SYMBOL(fmod));
FIXED real C_NAME(__cpu_c_remainder)(real x, real y) __asm__(C_SYMBOL(remainder));
BUILT_IN real fmod(real x, real y) { return C_NAME(__cpu_c_fmod)(x, y); }
BUILT_IN real remainder(real x, real y) { return C_NAME(__cpu_c_remainder)(x, y); }

#undef real
#undef real_bits
#undef BIAS
#undef FRACTION_BITS
#undef C_NAME
#undef C_SYMBOL
#undef SLEEF_NAME
