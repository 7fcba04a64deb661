// NVIDIA's libdevice has every function under the same name.
#include "bitcode/imports.h"

// libdevice's recurrences divide by x. That gives jn a NaN at zero, and yn the wrong sign at -0.
#define BESSEL(T, f)                                       \
  T __nv_jn##f(int n, T x), __nv_yn##f(int n, T x);        \
  static T firstKind##f(int n, T x) {                      \
    const T value = __nv_jn##f(n, x);                      \
    return value != value && n >= 0 && x == x ? 0 : value; \
  }                                                        \
  static T secondKind##f(int n, T x) { return __nv_yn##f(n, x == 0 ? 0 : x); }
BESSEL(double, )
BESSEL(float, f)
#define __nv_jn firstKind
#define __nv_jnf firstKindf
#define __nv_yn secondKind
#define __nv_ynf secondKindf

#define FORWARD(T, name, signature)                                    \
  T __nv_##name HIPSPIRE_PARAMETERS_##signature(T);                    \
  EXPORT T __hipspire_math_##name HIPSPIRE_PARAMETERS_##signature(T) { \
    return __nv_##name HIPSPIRE_ARGUMENTS_##signature;                 \
  }
#define HIPSPIRE_MATH(name, signature) \
  FORWARD(double, name, signature) FORWARD(float, name##f, signature)
#include "HIP/include/hip/detail/math_functions.def"

FORWARD(float, fast_cosf, Unary)
FORWARD(float, fast_exp10f, Unary)
FORWARD(float, fast_expf, Unary)
FORWARD(float, fast_fdividef, Binary)
FORWARD(float, fast_log10f, Unary)
FORWARD(float, fast_log2f, Unary)
FORWARD(float, fast_logf, Unary)
FORWARD(float, fast_powf, Binary)
FORWARD(float, fast_sinf, Unary)
FORWARD(float, fast_tanf, Unary)
