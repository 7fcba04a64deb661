#include "bitcode/imports.h"

EXPORT float __hipspire_exact_divide(float dividend, float divisor) { return dividend / divisor; }
EXPORT float __hipspire_exact_sqrt(float value) { return sqrt(value); }
