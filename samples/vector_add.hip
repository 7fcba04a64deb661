// The smallest whole program: copy two vectors to the device, add them there, copy the sum back.

#include "sample.h"

__global__ void add(const float* a, const float* b, float* sum, int size) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size) sum[i] = a[i] + b[i];
}

int main() {
  constexpr int kSize = 1'000'000;
  constexpr int kBlockSize = 256;
  const std::vector<float> a = randomFloats(kSize);
  const std::vector<float> b = randomFloats(kSize);

  const DeviceArray<float> deviceA(a);
  const DeviceArray<float> deviceB(b);
  const DeviceArray<float> sum(kSize);
  add<<<blocksFor(kSize, kBlockSize), kBlockSize>>>(deviceA.data(), deviceB.data(), sum.data(),
                                                    kSize);
  check(hipGetLastError());

  std::vector<float> expected(kSize);
  for (int i = 0; i < kSize; ++i) expected[i] = a[i] + b[i];
  return report("vector_add", sum.read(), expected);
}
