// Counts bytes with atomics. Each block counts in shared memory, where few threads compete, and
// adds its counts to the global ones at the end.

#include "sample.h"

constexpr int kBins = 256;

__global__ void countBytes(const unsigned char* bytes, int size, unsigned* counts) {
  __shared__ unsigned ofBlock[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) ofBlock[bin] = 0;
  __syncthreads();

  // With the whole grid as its stride, the loop covers an input of any size.
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) {
    atomicAdd(&ofBlock[bytes[i]], 1U);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) atomicAdd(&counts[bin], ofBlock[bin]);
}

int main() {
  constexpr int kSize = 1'000'000;
  std::vector<unsigned char> bytes;
  // Squares crowd into the low bins.
  for (const float value : randomFloats(kSize)) bytes.push_back(value * value * (kBins - 1));

  const DeviceArray<unsigned char> deviceBytes(bytes);
  const DeviceArray<unsigned> counts(kBins);
  check(hipMemset(counts.data(), 0, counts.bytes()));
  hipLaunchKernelGGL(countBytes, dim3(64), dim3(128), 0, nullptr, deviceBytes.data(), kSize,
                     counts.data());
  check(hipGetLastError());

  std::vector<unsigned> expected(kBins);
  for (const unsigned char byte : bytes) ++expected[byte];
  return report("histogram", counts.read(), expected);
}
