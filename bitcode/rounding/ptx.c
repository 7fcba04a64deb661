// Each mode is an instruction of its own. The mode is a constant once these are inlined.
#include "HIP/include/hip/detail/rounding.h"
#include "bitcode/imports.h"

#define DECLARE(mode, To, function, parameters) To __nv_##function##_##mode parameters;
#define CASE(mode, function, arguments) \
  case __hipspire_##mode:               \
    return __nv_##function##_##mode arguments;
#define LIST(...) __VA_ARGS__
#define DEFINE(To, name, function, parameters, arguments)           \
  HIPSPIRE_ALL_MODES(DECLARE, To, function, parameters)             \
  EXPORT To __hipspire_rounding_##name(LIST parameters, int mode) { \
    switch (mode) {                                                 \
      default:                                                      \
        HIPSPIRE_ALL_MODES(CASE, function, arguments)               \
    }                                                               \
  }

#define ARITHMETIC(T, prefix, f)                     \
  DEFINE(T, add##f, prefix##add, (T x, T y), (x, y)) \
  DEFINE(T, mul##f, prefix##mul, (T x, T y), (x, y)) \
  DEFINE(T, div##f, prefix##div, (T x, T y), (x, y)) \
  DEFINE(T, sqrt##f, prefix##sqrt, (T x), (x))       \
  DEFINE(T, fma##f, fma##f, (T x, T y, T z), (x, y, z))

ARITHMETIC(float, f, f)
ARITHMETIC(double, d, )

// LLVM 19 turns these of libdevice's conversions into its own casts. To a real those round to
// nearest, and to an integer they do not saturate.
#define TOWARD_ZERO(To, name, From, form, to, from)             \
  static To __nv_##name##_rz(From x) {                          \
    To result;                                                  \
    __asm__("cvt." form " %0, %1;" : "=" to(result) : from(x)); \
    return result;                                              \
  }
#define BOTH_WAYS(Integer, name, type, constraint)                               \
  TOWARD_ZERO(float, name##2float, Integer, "rz.f32." type, "f", constraint)     \
  TOWARD_ZERO(Integer, float2##name, float, "rzi." type ".f32", constraint, "f") \
  TOWARD_ZERO(Integer, double2##name, double, "rzi." type ".f64", constraint, "d")
BOTH_WAYS(int, int, "s32", "r")
BOTH_WAYS(unsigned, uint, "u32", "r")
BOTH_WAYS(long long, ll, "s64", "l")
BOTH_WAYS(unsigned long long, ull, "u64", "l")
TOWARD_ZERO(double, ll2double, long long, "rz.f64.s64", "d", "l")
TOWARD_ZERO(double, ull2double, unsigned long long, "rz.f64.u64", "d", "l")

#define HIPSPIRE_CONVERSION(To, name, From) DEFINE(To, name, name, (From x), (x))
#include "HIP/include/hip/detail/conversions.def"

float __nv_frsqrt_rn(float x);
EXPORT float __hipspire_rounding_nearest_rsqrtf(float x) { return __nv_frsqrt_rn(x); }
