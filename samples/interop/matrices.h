// The HIP half of the interop samples. The other half is built by another compiler, so the two meet
// in plain functions.
#pragma once

#include <hip/hip_runtime_api.h>

/// The matrices are square, and stored by rows.
constexpr int kOrder = 96;
constexpr int kElements = kOrder * kOrder;
constexpr size_t kBytes = kElements * sizeof(float);

/// These put a kernel into the stream, and do not wait for it.
void fillMatrices(hipStream_t stream, float* a, float* b);
void multiplyMatrices(hipStream_t stream, const float* a, const float* b, float* product);

/// Compares with the host's product of what `fillMatrices` writes. Returns the exit status.
int reportProduct(const char* sample, const float* product);

/// Ends the program if a HIP call failed.
void checkHip(int result, const char* file = __builtin_FILE(), int line = __builtin_LINE());

float* allocateMatrix();
