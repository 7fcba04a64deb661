#include "matrices.h"

#include "../sample.h"

namespace {

/// Small whole numbers, so that every order of summing gives the same float.
__host__ __device__ float elementOfA(int index) { return static_cast<float>(index % 7 - 3); }
__host__ __device__ float elementOfB(int index) { return static_cast<float>(index % 11 - 4); }

__global__ void fill(float* a, float* b) {
  const int index = blockIdx.x * kOrder + threadIdx.x;
  a[index] = elementOfA(index);
  b[index] = elementOfB(index);
}

__global__ void multiply(const float* a, const float* b, float* product) {
  const int row = blockIdx.x;
  const int column = threadIdx.x;
  float sum = 0;
  for (int k = 0; k < kOrder; ++k) sum += a[row * kOrder + k] * b[k * kOrder + column];
  product[row * kOrder + column] = sum;
}

}  // namespace

void fillMatrices(hipStream_t stream, float* a, float* b) {
  fill<<<kOrder, kOrder, 0, stream>>>(a, b);
  check(hipGetLastError());
}

void multiplyMatrices(hipStream_t stream, const float* a, const float* b, float* product) {
  multiply<<<kOrder, kOrder, 0, stream>>>(a, b, product);
  check(hipGetLastError());
}

int reportProduct(const char* sample, const float* product) {
  std::vector<float> expected(kElements);
  for (int i = 0; i < kElements; ++i) {
    for (int k = 0; k < kOrder; ++k) {
      expected[i] += elementOfA(i / kOrder * kOrder + k) * elementOfB(k * kOrder + i % kOrder);
    }
  }
  return report(sample, std::vector(product, product + kElements), expected);
}

void checkHip(int result, const char* file, int line) {
  check(static_cast<hipError_t>(result), file, line);
}

float* allocateMatrix() {
  float* matrix = nullptr;
  check(hipMalloc(&matrix, kBytes));
  return matrix;
}
