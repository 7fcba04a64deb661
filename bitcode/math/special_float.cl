#define REAL_BITS 32
#include "bessel.h"
#include "error_function.h"
