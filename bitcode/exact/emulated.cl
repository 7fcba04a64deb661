#include "bitcode/imports.h"

enum { kToNearest = 0 };

float __hipspire_rounding_divf(float, float, int);
float __hipspire_rounding_sqrtf(float, int);

EXPORT float __hipspire_exact_divide(float dividend, float divisor) {
  return __hipspire_rounding_divf(dividend, divisor, kToNearest);
}
EXPORT float __hipspire_exact_sqrt(float value) {
  return __hipspire_rounding_sqrtf(value, kToNearest);
}
