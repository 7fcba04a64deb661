// Part of narrow_types.inc: conversions, and moves between scalars and pairs.

#define HIPSPIRE_FROM(mode, name, T)                                                \
  HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR HIPSPIRE_NAME(__##name##2, _##mode)(T x) {   \
    return HIPSPIRE_RAW{__hipspire::narrow<HIPSPIRE_FORMAT>(x, __hipspire_##mode)}; \
  }
#define HIPSPIRE_TO(mode, name, T)                                                \
  HIPSPIRE_HOST_DEVICE T HIPSPIRE_NAME(__, 2##name##_##mode)(HIPSPIRE_SCALAR x) { \
    return __hipspire::roundToInteger<T>(x, __hipspire_##mode);                   \
  }
#define HIPSPIRE_INTEGER_CONVERSIONS(name, T) \
  HIPSPIRE_ALL_MODES(HIPSPIRE_FROM, name, T) HIPSPIRE_ALL_MODES(HIPSPIRE_TO, name, T)

HIPSPIRE_ALL_MODES(HIPSPIRE_FROM, float, float)
HIPSPIRE_INTEGER_CONVERSIONS(short, short)
HIPSPIRE_INTEGER_CONVERSIONS(ushort, unsigned short)
HIPSPIRE_INTEGER_CONVERSIONS(int, int)
HIPSPIRE_INTEGER_CONVERSIONS(uint, unsigned)
HIPSPIRE_INTEGER_CONVERSIONS(ll, long long)
HIPSPIRE_INTEGER_CONVERSIONS(ull, unsigned long long)
HIPSPIRE_TO(rz, char, signed char)
HIPSPIRE_TO(rz, uchar, unsigned char)

#undef HIPSPIRE_INTEGER_CONVERSIONS
#undef HIPSPIRE_TO
#undef HIPSPIRE_FROM

HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR HIPSPIRE_NAME(__float2, )(float x) { return x; }
HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR HIPSPIRE_NAME(__double2, )(double x) { return x; }
HIPSPIRE_HOST_DEVICE float HIPSPIRE_NAME(__, 2float)(HIPSPIRE_SCALAR x) { return x; }

HIPSPIRE_HOST_DEVICE unsigned short HIPSPIRE_NAME(__, _as_ushort)(HIPSPIRE_SCALAR x) {
  return x.__x;
}
HIPSPIRE_HOST_DEVICE short HIPSPIRE_NAME(__, _as_short)(HIPSPIRE_SCALAR x) {
  return static_cast<short>(x.__x);
}
HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR HIPSPIRE_NAME(__ushort_as_, )(unsigned short x) {
  return HIPSPIRE_RAW{x};
}
HIPSPIRE_HOST_DEVICE HIPSPIRE_SCALAR HIPSPIRE_NAME(__short_as_, )(short x) {
  return HIPSPIRE_RAW{static_cast<unsigned short>(x)};
}

HIPSPIRE_PAIR_FUNCTION HIPSPIRE_PAIR HIPSPIRE_NAME(make_, 2)(HIPSPIRE_SCALAR x, HIPSPIRE_SCALAR y) {
  return {x, y};
}
HIPSPIRE_PAIR_FUNCTION HIPSPIRE_PAIR HIPSPIRE_NAME(__halves2, 2)(HIPSPIRE_SCALAR x,
                                                                 HIPSPIRE_SCALAR y) {
  return {x, y};
}
HIPSPIRE_PAIR_FUNCTION HIPSPIRE_PAIR HIPSPIRE_NAME(__float2, 2_rn)(float x) { return {x, x}; }
HIPSPIRE_PAIR_FUNCTION HIPSPIRE_PAIR HIPSPIRE_NAME(__floats2, 2_rn)(float x, float y) {
  return {x, y};
}
HIPSPIRE_PAIR_FUNCTION HIPSPIRE_PAIR HIPSPIRE_NAME(__float22, 2_rn)(float2 v) { return {v.x, v.y}; }
HIPSPIRE_PAIR_FUNCTION float2 HIPSPIRE_NAME(__, 22float2)(HIPSPIRE_PAIR v) {
  return make_float2(v.x, v.y);
}

HIPSPIRE_PAIR_FUNCTION float __low2float(HIPSPIRE_PAIR v) { return v.x; }
HIPSPIRE_PAIR_FUNCTION float __high2float(HIPSPIRE_PAIR v) { return v.y; }
HIPSPIRE_PAIR_FUNCTION HIPSPIRE_SCALAR HIPSPIRE_NAME(__low2, )(HIPSPIRE_PAIR v) { return v.x; }
HIPSPIRE_PAIR_FUNCTION HIPSPIRE_SCALAR HIPSPIRE_NAME(__high2, )(HIPSPIRE_PAIR v) { return v.y; }
HIPSPIRE_PAIR_FUNCTION HIPSPIRE_PAIR HIPSPIRE_NAME(__low2, 2)(HIPSPIRE_PAIR v) {
  return {v.x, v.x};
}
HIPSPIRE_PAIR_FUNCTION HIPSPIRE_PAIR HIPSPIRE_NAME(__high2, 2)(HIPSPIRE_PAIR v) {
  return {v.y, v.y};
}
HIPSPIRE_PAIR_FUNCTION HIPSPIRE_PAIR HIPSPIRE_NAME(__lows2, 2)(HIPSPIRE_PAIR a, HIPSPIRE_PAIR b) {
  return {a.x, b.x};
}
HIPSPIRE_PAIR_FUNCTION HIPSPIRE_PAIR HIPSPIRE_NAME(__highs2, 2)(HIPSPIRE_PAIR a, HIPSPIRE_PAIR b) {
  return {a.y, b.y};
}
HIPSPIRE_PAIR_FUNCTION HIPSPIRE_PAIR __lowhigh2highlow(HIPSPIRE_PAIR v) { return {v.y, v.x}; }
