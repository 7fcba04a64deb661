// Device overloads of the C library. They precede every standard header, because a
// using-declaration in <cmath> or <cstdlib> takes only the overloads that are declared by then.
#ifndef HIPSPIRE_DETAIL_STD_OVERLOADS_H
#define HIPSPIRE_DETAIL_STD_OVERLOADS_H

#include <hip/detail/c_library.h>
#include <hip/detail/c_math.h>

#endif
