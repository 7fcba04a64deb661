#define REAL_BITS 32
#include "elementary.h"

// OpenCL promises no accuracy for its native_ functions, but they are what its devices have for
// speed.
EXPORT float __hipspire_math_fast_cosf(float x) { return native_cos(x); }
EXPORT float __hipspire_math_fast_exp10f(float x) { return native_exp10(x); }
EXPORT float __hipspire_math_fast_expf(float x) { return native_exp(x); }
EXPORT float __hipspire_math_fast_fdividef(float x, float y) { return native_divide(x, y); }
EXPORT float __hipspire_math_fast_log10f(float x) { return native_log10(x); }
EXPORT float __hipspire_math_fast_log2f(float x) { return native_log2(x); }
EXPORT float __hipspire_math_fast_logf(float x) { return native_log(x); }
EXPORT float __hipspire_math_fast_powf(float x, float y) { return native_exp2(y * native_log2(x)); }
EXPORT float __hipspire_math_fast_sinf(float x) { return native_sin(x); }
EXPORT float __hipspire_math_fast_tanf(float x) { return native_tan(x); }
