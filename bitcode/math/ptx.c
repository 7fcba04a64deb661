// NVIDIA's libdevice has every function under the same name.
#include "bitcode/imports.h"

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
