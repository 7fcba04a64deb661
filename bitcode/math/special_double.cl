#define REAL_BITS 64
#include "bessel.h"
#include "error_function.h"
