// The HIP kernels of the scenarios. Each call launches one and does not wait.
#pragma once

#include <hip/hip_runtime_api.h>

namespace hipspire::test {

struct Inner {
  int* values;
};

struct Outer {
  Inner* inner;
};

/// *target = *source * 3 + 1
hipError_t step(hipStream_t stream, unsigned* target, const unsigned* source);
/// Doubles `count` values, to which no argument points.
hipError_t doubleNested(hipStream_t stream, const Outer* outer, int count);
/// Adds the roots of the first 64 squares, with functions that are linked by the device's features.
hipError_t sumRoots(hipStream_t stream, double* sum);

}  // namespace hipspire::test
