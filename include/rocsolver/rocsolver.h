// rocSOLVER's most used routines. docs/reference/math-functions.md lists them.
#ifndef ROCSOLVER_H
#define ROCSOLVER_H

#include <rocblas/rocblas.h>

#define ROCSOLVER_VERSION_MAJOR 3
#define ROCSOLVER_VERSION_MINOR 30
#define ROCSOLVER_VERSION_PATCH 0

#include <hipspire/math/rocsolver.inc>

#endif
