// rocSPARSE's products, solves and preconditioners. docs/reference/math-functions.md lists them.
#ifndef ROCSPARSE_H
#define ROCSPARSE_H

#include <hip/hip_runtime_api.h>
#include <rocblas/rocblas-types.h>

#define ROCSPARSE_VERSION_MAJOR 4
#define ROCSPARSE_VERSION_MINOR 0
#define ROCSPARSE_VERSION_PATCH 1

typedef rocblas_float_complex rocsparse_float_complex;
typedef rocblas_double_complex rocsparse_double_complex;

#include <hipspire/math/rocsparse.inc>

#endif
