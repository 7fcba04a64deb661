#include <hip/hip_runtime.h>

#include "interop/kernels.h"

namespace hipspire::test {
namespace {

__global__ void stepKernel(unsigned* target, const unsigned* source) { *target = *source * 3 + 1; }

__global__ void doubleKernel(const Outer* outer) { outer->inner->values[threadIdx.x] *= 2; }

__global__ void sumKernel(double* sum) {
  atomicAdd(sum, sqrt(static_cast<double>(threadIdx.x * threadIdx.x)));
}

}  // namespace

hipError_t step(hipStream_t stream, unsigned* target, const unsigned* source) {
  stepKernel<<<1, 1, 0, stream>>>(target, source);
  return hipGetLastError();
}

hipError_t doubleNested(hipStream_t stream, const Outer* outer, int count) {
  doubleKernel<<<1, count, 0, stream>>>(outer);
  return hipGetLastError();
}

hipError_t sumRoots(hipStream_t stream, double* sum) {
  sumKernel<<<1, 64, 0, stream>>>(sum);
  return hipGetLastError();
}

}  // namespace hipspire::test
