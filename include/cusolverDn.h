// cuSOLVER's dense part. docs/reference/math-functions.md lists the functions that work.
#ifndef HIPSPIRE_CUSOLVERDN_H
#define HIPSPIRE_CUSOLVERDN_H

// Programs test for this guard.
#define CUSOLVER_COMMON_H_

#include <cublas_v2.h>
#include <stdio.h>

#define CUSOLVER_VER_MAJOR 11
#define CUSOLVER_VER_MINOR 6
#define CUSOLVER_VER_PATCH 1
#define CUSOLVER_VERSION 11601
#define CUSOLVERAPI

#include <hipspire/math/cusolver.inc>

#endif
