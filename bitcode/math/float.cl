#define REAL_BITS 32
#include "elementary.h"
#include "trigonometry.h"

/// Floats from 2^26 on are more than a turn apart, and would take a result out of [-1, 1].
PRIVATE float reducible(float x) { return fabs(x) < 0x1p26F ? x : x - x; }

// OpenCL's native_ functions will not do: on Intel's CPUs they have only about 11 good bits.
EXPORT float __hipspire_math_fast_cosf(float x) { return sineOfSimpleAngle(reducible(x), 1); }
EXPORT float __hipspire_math_fast_exp10f(float x) { return exp10(x); }
EXPORT float __hipspire_math_fast_expf(float x) { return exp(x); }
EXPORT float __hipspire_math_fast_fdividef(float x, float y) { return x / y; }
EXPORT float __hipspire_math_fast_log10f(float x) { return log10(x); }
EXPORT float __hipspire_math_fast_log2f(float x) { return log2(x); }
EXPORT float __hipspire_math_fast_logf(float x) { return log(x); }
EXPORT float __hipspire_math_fast_powf(float x, float y) { return exp2(y * log2(x)); }
EXPORT float __hipspire_math_fast_sinf(float x) { return sineOfSimpleAngle(reducible(x), 0); }
EXPORT float __hipspire_math_fast_tanf(float x) { return tan(x); }
