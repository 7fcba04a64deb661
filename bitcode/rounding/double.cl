#define REAL_BITS 64
#define EXACT_DIVISION 1
#include "arithmetic.h"
#include "conversions.h"

TO_INTEGERS(double)
TO_REAL(float, double2float, double, false)
TO_REAL(double, ll2double, long, nearest == 0x1p63)
TO_REAL(double, ull2double, ulong, nearest == 0x1p64)
