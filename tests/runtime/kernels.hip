#include <hip/hip_runtime.h>

#include <cassert>

#include "runtime/kernels.h"

namespace hipspire::test {
namespace {

__device__ unsigned counter = kInitialCounter;
__constant__ unsigned step = 1;

__device__ unsigned position() { return blockIdx.x * blockDim.x + threadIdx.x; }

}  // namespace

__global__ void affine(unsigned* data, unsigned factor, unsigned offset) {
  data[position()] = data[position()] * factor + offset;
}

__global__ void combine(unsigned* target, const unsigned* source) {
  target[position()] = target[position()] * 31 + source[position()];
}

__global__ void incrementSlowly(unsigned* data, unsigned steps) {
  // A xorshift generator never reaches zero, which no compiler knows.
  unsigned state = position() + 1;
  for (unsigned done = 0; done < steps; ++done) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
  }
  data[position()] += state != 0;
}

__global__ void sumChain(Chain chain, unsigned* sum) {
  *sum = 0;
  for (const Link* link = &chain.head; link != nullptr; link = link->next) *sum += *link->value;
}

__global__ void advanceCounter(unsigned* result) { *result = counter += step; }

__global__ void __launch_bounds__(kBoundedBlock) reverse(unsigned* data) {
  extern __shared__ unsigned words[];
  words[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = words[blockDim.x - 1 - threadIdx.x];
}

__global__ void describeLaunch(unsigned* sizes) {
  const unsigned all[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
  for (int i = 0; i < 6; ++i) atomicMax(&sizes[i], all[i]);
}

__global__ void addHalf(double* value) { atomicAdd(value, 0.5); }

__global__ void requireZero(unsigned value) { assert(value == 0); }

const void* counterSymbol() { return &counter; }
const void* stepSymbol() { return &step; }

void launchInDefaultStream(unsigned* data, unsigned count, unsigned factor, unsigned offset) {
  affine<<<1, count>>>(data, factor, offset);
}

}  // namespace hipspire::test
