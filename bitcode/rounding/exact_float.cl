#define REAL_BITS 32
#define EXACT_DIVISION 1
#include "arithmetic.h"
