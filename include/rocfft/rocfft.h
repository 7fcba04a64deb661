// rocFFT. docs/reference/math-functions.md lists the functions that work.
#ifndef ROCFFT_H
#define ROCFFT_H

#include <hipspire/math/rocfft.inc>

#endif
