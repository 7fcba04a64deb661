// CUDART_PI and its kin.
#ifndef HIPSPIRE_CUDA_MATH_CONSTANTS_H
#define HIPSPIRE_CUDA_MATH_CONSTANTS_H

#include <hip/hip_math_constants.h>
#include <hipspire/cuda/constant_names.inc>

#endif
