// The maths of device code, under its C and its std:: names.
#ifndef HIPSPIRE_MATH_FUNCTIONS_H
#define HIPSPIRE_MATH_FUNCTIONS_H

// In C++ these bring the overloads of namespace std into the global namespace.
#include <math.h>
#include <stdlib.h>

#if defined(__HIP__)
#include <hip/detail/float_intrinsics.h>
#include <hip/detail/min_max.h>
#endif

#endif
