// Part of narrow_types.inc: arithmetic, comparisons and operators. Every operation rounds to
// nearest, and none is fused with another, so the _rn functions are the plain ones.

HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR __hneg(HIPSPIRE_SCALAR x) {
  return HIPSPIRE_RAW{static_cast<unsigned short>(x.__x ^ 0x8000U)};
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR __habs(HIPSPIRE_SCALAR x) {
  return HIPSPIRE_RAW{static_cast<unsigned short>(x.__x & 0x7fffU)};
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR __hadd(HIPSPIRE_SCALAR x,
                                                                 HIPSPIRE_SCALAR y) {
  return HIPSPIRE_RAW{HIPSPIRE_FORMAT::add(x.__x, y.__x)};
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR __hsub(HIPSPIRE_SCALAR x,
                                                                 HIPSPIRE_SCALAR y) {
  return __hadd(x, __hneg(y));
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR __hmul(HIPSPIRE_SCALAR x,
                                                                 HIPSPIRE_SCALAR y) {
  return HIPSPIRE_RAW{HIPSPIRE_FORMAT::mul(x.__x, y.__x)};
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR __hdiv(HIPSPIRE_SCALAR x,
                                                                 HIPSPIRE_SCALAR y) {
  return float(x) / float(y);
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR __hfma(HIPSPIRE_SCALAR x,
                                                                 HIPSPIRE_SCALAR y,
                                                                 HIPSPIRE_SCALAR z) {
  return HIPSPIRE_RAW{HIPSPIRE_FORMAT::fma(x.__x, y.__x, z.__x)};
}

HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_PAIR __hneg2(HIPSPIRE_PAIR x) {
  return HIPSPIRE_PAIR_OF(HIPSPIRE_BITS_OF(x) ^ 0x80008000U);
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_PAIR __habs2(HIPSPIRE_PAIR x) {
  return HIPSPIRE_PAIR_OF(HIPSPIRE_BITS_OF(x) & 0x7fff7fffU);
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_PAIR __hadd2(HIPSPIRE_PAIR x, HIPSPIRE_PAIR y) {
  return HIPSPIRE_PAIR_OF(HIPSPIRE_FORMAT::add2(HIPSPIRE_BITS_OF(x), HIPSPIRE_BITS_OF(y)));
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_PAIR __hsub2(HIPSPIRE_PAIR x, HIPSPIRE_PAIR y) {
  return __hadd2(x, __hneg2(y));
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_PAIR __hmul2(HIPSPIRE_PAIR x, HIPSPIRE_PAIR y) {
  return HIPSPIRE_PAIR_OF(HIPSPIRE_FORMAT::mul2(HIPSPIRE_BITS_OF(x), HIPSPIRE_BITS_OF(y)));
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_PAIR __hfma2(HIPSPIRE_PAIR x, HIPSPIRE_PAIR y,
                                                                HIPSPIRE_PAIR z) {
  return HIPSPIRE_PAIR_OF(
      HIPSPIRE_FORMAT::fma2(HIPSPIRE_BITS_OF(x), HIPSPIRE_BITS_OF(y), HIPSPIRE_BITS_OF(z)));
}
/// A complex multiply-add.
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_PAIR __hcmadd(HIPSPIRE_PAIR a, HIPSPIRE_PAIR b,
                                                                 HIPSPIRE_PAIR c) {
  return __hfma2(HIPSPIRE_PAIR(__hneg(a.y), a.y), __lowhigh2highlow(b),
                 __hfma2(HIPSPIRE_PAIR(a.x, a.x), b, c));
}

HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE int __hisinf(HIPSPIRE_SCALAR x) {
  constexpr int kInfinity = 0x7fff >> HIPSPIRE_FORMAT::kFractionBits
                                          << HIPSPIRE_FORMAT::kFractionBits;
  return __habs(x).__x != kInfinity ? 0 : x.__x == kInfinity ? 1 : -1;
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE bool __hisnan(HIPSPIRE_SCALAR x) {
  return __habs(x).__x > 0x7fff >> HIPSPIRE_FORMAT::kFractionBits << HIPSPIRE_FORMAT::kFractionBits;
}
HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_PAIR __hisnan2(HIPSPIRE_PAIR v) {
  return {float(__hisnan(v.x)), float(__hisnan(v.y))};
}

namespace __hipspire {

/// Rises with the value, and is larger for +0 than for -0.
HIPSPIRE_HOST_DEVICE int rankOf(HIPSPIRE_SCALAR x) {
  return x.__x < 0x8000 ? x.__x : 0x7fff - x.__x;
}

/// To the range from 0 to 1. A NaN gives zero.
HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR saturate(HIPSPIRE_SCALAR x) {
  constexpr unsigned short kOne = 0x3fff >> HIPSPIRE_FORMAT::kFractionBits
                                                << HIPSPIRE_FORMAT::kFractionBits;
  if (__hisnan(x) || rankOf(x) < 0) return HIPSPIRE_RAW{0};
  return HIPSPIRE_RAW{x.__x < kOne ? x.__x : kOne};
}
HIPSPIRE_HOST_DEVICE HIPSPIRE_PAIR saturate(HIPSPIRE_PAIR v) {
  return {saturate(v.x), saturate(v.y)};
}

}  // namespace __hipspire

#define HIPSPIRE_ON_PAIRS(name, scalarName)                                                        \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_PAIR name(HIPSPIRE_PAIR a, HIPSPIRE_PAIR b) { \
    return {scalarName(a.x, b.x), scalarName(a.y, b.y)};                                           \
  }

#define HIPSPIRE_EXTREMUM(name, op)                                                         \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR name##_nan(HIPSPIRE_SCALAR x,   \
                                                                       HIPSPIRE_SCALAR y) { \
    if (__hisnan(x) || __hisnan(y)) return HIPSPIRE_RAW{__hipspire_narrow_nan};             \
    return __hipspire::rankOf(x) op __hipspire::rankOf(y) ? x : y;                          \
  }                                                                                         \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR name(HIPSPIRE_SCALAR x,         \
                                                                 HIPSPIRE_SCALAR y) {       \
    return name##_nan(__hisnan(x) ? y : x, __hisnan(y) ? x : y);                            \
  }                                                                                         \
  HIPSPIRE_ON_PAIRS(name##2, name)                                                          \
  HIPSPIRE_ON_PAIRS(name##2_nan, name##_nan)

HIPSPIRE_EXTREMUM(__hmax, >)
HIPSPIRE_EXTREMUM(__hmin, <)
HIPSPIRE_ON_PAIRS(__h2div, __hdiv)

#define HIPSPIRE_VARIANTS(T, name)                                                       \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE T name##_rn(T x, T y) { return name(x, y); } \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE T name##_sat(T x, T y) {                     \
    return __hipspire::saturate(name(x, y));                                             \
  }
#define HIPSPIRE_ALL_VARIANTS(T, two)                                             \
  HIPSPIRE_VARIANTS(T, __hadd##two)                                               \
  HIPSPIRE_VARIANTS(T, __hsub##two)                                               \
  HIPSPIRE_VARIANTS(T, __hmul##two)                                               \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE T __hfma##two##_sat(T x, T y, T z) {  \
    return __hipspire::saturate(__hfma##two(x, y, z));                            \
  }                                                                               \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE T __hfma##two##_relu(T x, T y, T z) { \
    return __hmax##two##_nan(__hfma##two(x, y, z), T());                          \
  }

HIPSPIRE_ALL_VARIANTS(HIPSPIRE_SCALAR, )
HIPSPIRE_ALL_VARIANTS(HIPSPIRE_PAIR, 2)

// `u` marks the comparisons that are true if an operand is a NaN.
#define HIPSPIRE_COMPARISON(name, u, expression)                                                \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE bool __h##name##u(HIPSPIRE_SCALAR a,                \
                                                              HIPSPIRE_SCALAR b) {              \
    const float x = a, y = b;                                                                   \
    return expression;                                                                          \
  }                                                                                             \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE HIPSPIRE_PAIR __h##name##u##2(HIPSPIRE_PAIR a,      \
                                                                          HIPSPIRE_PAIR b) {    \
    return {float(__h##name##u(a.x, b.x)), float(__h##name##u(a.y, b.y))};                      \
  }                                                                                             \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE unsigned __h##name##u##2_mask(HIPSPIRE_PAIR a,      \
                                                                          HIPSPIRE_PAIR b) {    \
    return (__h##name##u(a.x, b.x) ? 0xffffU : 0) | (__h##name##u(a.y, b.y) ? 0xffff0000U : 0); \
  }                                                                                             \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE bool __hb##name##u##2(HIPSPIRE_PAIR a,              \
                                                                  HIPSPIRE_PAIR b) {            \
    return __h##name##u(a.x, b.x) && __h##name##u(a.y, b.y);                                    \
  }
#define HIPSPIRE_COMPARISONS(name, ordered, opposite) \
  HIPSPIRE_COMPARISON(name, , ordered) HIPSPIRE_COMPARISON(name, u, !(opposite))

HIPSPIRE_COMPARISONS(eq, x == y, x<y || x> y)
HIPSPIRE_COMPARISONS(ne, x<y || x> y, x == y)
HIPSPIRE_COMPARISONS(lt, x < y, x >= y)
HIPSPIRE_COMPARISONS(le, x <= y, x > y)
HIPSPIRE_COMPARISONS(gt, x > y, x <= y)
HIPSPIRE_COMPARISONS(ge, x >= y, x < y)

#define HIPSPIRE_OPERATOR(T, op, function)                                                     \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE T operator op(T x, T y) { return function(x, y); } \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE T& operator op##=(T & x, T y) {                    \
    return x = function(x, y);                                                                 \
  }
#define HIPSPIRE_STEP(T, op, function, ...)                            \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE T& operator op(T & x) {    \
    return x = function(x, T(__VA_ARGS__));                            \
  }                                                                    \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE T operator op(T& x, int) { \
    const T before = x;                                                \
    op x;                                                              \
    return before;                                                     \
  }
#define HIPSPIRE_RELATION(T, op, function) \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE bool operator op(T x, T y) { return function(x, y); }
#define HIPSPIRE_OPERATORS(T, two, b, ...)                                              \
  HIPSPIRE_OPERATOR(T, +, __hadd##two)                                                  \
  HIPSPIRE_OPERATOR(T, -, __hsub##two)                                                  \
  HIPSPIRE_OPERATOR(T, *, __hmul##two)                                                  \
  HIPSPIRE_OPERATOR(T, /, __h##two##div)                                                \
  HIPSPIRE_STEP(T, ++, __hadd##two, __VA_ARGS__)                                        \
  HIPSPIRE_STEP(T, --, __hsub##two, __VA_ARGS__)                                        \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE T operator+(T x) { return x; }              \
  HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE T operator-(T x) { return __hneg##two(x); } \
  HIPSPIRE_RELATION(T, ==, __h##b##eq##two)                                             \
  HIPSPIRE_RELATION(T, !=, __h##b##neu##two)                                            \
  HIPSPIRE_RELATION(T, <, __h##b##lt##two)                                              \
  HIPSPIRE_RELATION(T, <=, __h##b##le##two)                                             \
  HIPSPIRE_RELATION(T, >, __h##b##gt##two)                                              \
  HIPSPIRE_RELATION(T, >=, __h##b##ge##two)

#ifndef HIPSPIRE_NO_OPERATORS
HIPSPIRE_OPERATORS(HIPSPIRE_SCALAR, , , 1.0F)
#endif
#ifndef HIPSPIRE_NO_PAIR_OPERATORS
HIPSPIRE_OPERATORS(HIPSPIRE_PAIR, 2, b, 1.0F, 1.0F)
#endif

#undef HIPSPIRE_NO_OPERATORS
#undef HIPSPIRE_NO_PAIR_OPERATORS
#undef HIPSPIRE_OPERATORS
#undef HIPSPIRE_RELATION
#undef HIPSPIRE_STEP
#undef HIPSPIRE_OPERATOR
#undef HIPSPIRE_COMPARISONS
#undef HIPSPIRE_COMPARISON
#undef HIPSPIRE_ALL_VARIANTS
#undef HIPSPIRE_VARIANTS
#undef HIPSPIRE_EXTREMUM
#undef HIPSPIRE_ON_PAIRS
