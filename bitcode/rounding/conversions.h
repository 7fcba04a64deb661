// Macros that define the conversions in a stated rounding mode.
#pragma once

#include "HIP/include/hip/detail/rounding.h"

#define ROUNDED(x, mode)              \
  (mode == __hipspire_rn   ? rint(x)  \
   : mode == __hipspire_ru ? ceil(x)  \
   : mode == __hipspire_rd ? floor(x) \
                           : trunc(x))

/// `end` is the first number past the largest integer.
#define SATURATED(To, x, least, end) (x >= end ? (To) ~(To)least : x <= least ? (To)least : (To)x)

// A NaN gives what it does in CUDA: zero from float to a 32-bit integer, else the top bit.
#define TO_INTEGER(To, name, From, least, end)                                               \
  EXPORT To __hipspire_rounding_##name(From x, int mode) {                                   \
    if (isnan(x)) return sizeof(From) + sizeof(To) == 8 ? 0 : (To)1 << (8 * sizeof(To) - 1); \
    x = ROUNDED(x, mode);                                                                    \
    return SATURATED(To, x, least, end);                                                     \
  }

#define TO_INTEGERS(From)                              \
  TO_INTEGER(int, From##2int, From, INT_MIN, 0x1p31F)  \
  TO_INTEGER(uint, From##2uint, From, 0, 0x1p32F)      \
  TO_INTEGER(long, From##2ll, From, LONG_MIN, 0x1p63F) \
  TO_INTEGER(ulong, From##2ull, From, 0, 0x1p64F)

// Takes the nearest value, and steps back if that lies on the wrong side. `outside` tells whether
// it is above every value of the source type.
#define TO_REAL(To, name, From, outside)                                     \
  EXPORT To __hipspire_rounding_##name(From x, int mode) {                   \
    const To nearest = (To)x;                                                \
    if (mode == __hipspire_rz) mode = x > 0 ? __hipspire_rd : __hipspire_ru; \
    if (mode == __hipspire_rd && (outside || (From)nearest > x)) {           \
      return nextafter(nearest, (To) - INFINITY);                            \
    }                                                                        \
    if (mode == __hipspire_ru && !(outside) && (From)nearest < x) {          \
      return nextafter(nearest, (To)INFINITY);                               \
    }                                                                        \
    return nearest;                                                          \
  }
