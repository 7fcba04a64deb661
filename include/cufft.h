// cuFFT. docs/reference/math-functions.md lists the functions that work.
#ifndef HIPSPIRE_CUFFT_H
#define HIPSPIRE_CUFFT_H

// Programs test for this guard.
#define _CUFFT_H_

#include <cuda_runtime_api.h>

#include <cuComplex.h>
#include <library_types.h>

#define CUFFT_VER_MAJOR 11
#define CUFFT_VER_MINOR 2
#define CUFFT_VER_PATCH 1
#define CUFFT_VERSION 11201
#define CUFFTAPI
#define CUFFT_INVERSE 1
#define CUFFT_FORWARD (-1)

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

#include <hipspire/math/cufft.inc>

#endif
