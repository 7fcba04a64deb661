#include "HIP/include/hip/detail/rounding.h"
#include "bitcode/imports.h"

float __hipspire_rounding_divf(float, float, int);
float __hipspire_rounding_sqrtf(float, int);

EXPORT float __hipspire_exact_divide(float dividend, float divisor) {
  return __hipspire_rounding_divf(dividend, divisor, __hipspire_rn);
}
EXPORT float __hipspire_exact_sqrt(float value) {
  return __hipspire_rounding_sqrtf(value, __hipspire_rn);
}
