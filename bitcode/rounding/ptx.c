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

#define HIPSPIRE_CONVERSION(To, name, From) DEFINE(To, name, name, (From x), (x))
#include "HIP/include/hip/detail/conversions.def"

float __nv_frsqrt_rn(float x);
EXPORT float __hipspire_rounding_nearest_rsqrtf(float x) { return __nv_frsqrt_rn(x); }
