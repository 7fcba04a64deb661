// Built twice: as a code object for hipModuleLoad, and as a library for dlopen.

#include <hip/hip_runtime.h>

extern "C" {

__device__ unsigned bias = 100;

__global__ void scaleAndBias(char factor, unsigned* data) {
  data[threadIdx.x] = data[threadIdx.x] * factor + bias;
}

hipError_t launchScaleAndBias(unsigned* data, unsigned count, hipStream_t stream) {
  scaleAndBias<<<1, count, 0, stream>>>(2, data);
  return hipGetLastError();
}
}
