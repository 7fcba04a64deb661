// Kernels whose threads work together, in blocks of 256.

#include "harness/gpu_kernel.h"

constexpr unsigned kWholeWarp = 0xffffffff;

__global__ void treeSum(const float* in, float* sums) {
  __shared__ float partial[256];
  const int t = threadIdx.x;
  partial[t] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}
EXPORT_KERNEL(treeSum);

__global__ void blockScan(const unsigned* in, unsigned* out) {
  __shared__ unsigned partial[256];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  unsigned sum = in[i];
  for (int step = 1; step < 256; step *= 2) {
    partial[t] = sum;
    __syncthreads();
    if (t >= step) sum += partial[t - step];
    __syncthreads();
  }
  out[i] = sum;
}
EXPORT_KERNEL(blockScan);

// A block for each row.
__global__ void softmax(int columns, const float* in, float* out) {
  __shared__ float highest[256], total[256];
  const int t = threadIdx.x, start = blockIdx.x * columns;
  float high = in[start + t];
  for (int i = t + 256; i < columns; i += 256) high = fmaxf(high, in[start + i]);
  highest[t] = high;
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) highest[t] = fmaxf(highest[t], highest[t + step]);
    __syncthreads();
  }
  high = highest[0];
  float sum = 0;
  for (int i = t; i < columns; i += 256) sum += expf(in[start + i] - high);
  total[t] = sum;
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) total[t] += total[t + step];
    __syncthreads();
  }
  const float scale = 1 / total[0];
  for (int i = t; i < columns; i += 256) out[start + i] = expf(in[start + i] - high) * scale;
}
EXPORT_KERNEL(softmax);

static __device__ float sumOfWarp(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(kWholeWarp, value, step);
  return value;
}

__global__ void shuffleSum(const float* in, float* sums) {
  __shared__ float partial[8];
  const int t = threadIdx.x;
  float sum = sumOfWarp(in[blockIdx.x * blockDim.x + t]);
  if (t % 32 == 0) partial[t / 32] = sum;
  __syncthreads();
  if (t < 32) {
    sum = sumOfWarp(t < 8 ? partial[t] : 0);
    if (t == 0) sums[blockIdx.x] = sum;
  }
}
EXPORT_KERNEL(shuffleSum);

__global__ void warpScan(const unsigned* in, unsigned* out) {
  const int lane = threadIdx.x % 32, i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = in[i];
  for (int step = 1; step < 32; step *= 2) {
    const unsigned before = __shfl_up_sync(kWholeWarp, sum, step);
    if (lane >= step) sum += before;
  }
  out[i] = sum;
}
EXPORT_KERNEL(warpScan);
