// Kernels whose addresses and branches depend on their data.

#include "harness/gpu_kernel.h"

__global__ void fill(unsigned value, unsigned* out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}
EXPORT_KERNEL(fill);

// Blocks of 256.
__global__ void histogram(int n, const unsigned* in, unsigned* bins) {
  __shared__ unsigned counts[256];
  counts[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&counts[in[i] % 256], 1);
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}
EXPORT_KERNEL(histogram);

__global__ void sparseProduct(const unsigned* __restrict__ starts,
                              const unsigned* __restrict__ columns,
                              const float* __restrict__ values, const float* __restrict__ x,
                              float* __restrict__ y) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (unsigned k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
  y[row] = sum;
}
EXPORT_KERNEL(sparseProduct);

// One level of a breadth-first search from vertex 0.
__global__ void searchLevel(unsigned level, const unsigned* starts, const unsigned* neighbours,
                            unsigned* levels) {
  const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (level == 0 && vertex == 0) levels[0] = 0;
  if (levels[vertex] != level) return;
  for (unsigned k = starts[vertex]; k < starts[vertex + 1]; ++k) {
    if (levels[neighbours[k]] > level + 1) atomicMin(&levels[neighbours[k]], level + 1);
  }
}
EXPORT_KERNEL(searchLevel);

// A pass of the radix sort is three kernels over digits of 4 bits. A block has 128 threads, and a
// thread 16 consecutive keys.

static __device__ void countOwnDigits(int shift, const unsigned* keys, unsigned (*counts)[129]) {
  for (int digit = 0; digit < 16; ++digit) counts[digit][threadIdx.x] = 0;
  for (int k = 0; k < 16; ++k) ++counts[keys[k] >> shift & 15][threadIdx.x];
  __syncthreads();
}

__global__ void countDigits(int shift, const unsigned* keys, unsigned* totals) {
  __shared__ unsigned counts[16][129];
  const int t = threadIdx.x;
  countOwnDigits(shift, keys + (blockIdx.x * blockDim.x + t) * 16, counts);
  if (t < 16) {
    unsigned sum = 0;
    for (int i = 0; i < 128; ++i) sum += counts[t][i];
    totals[t * gridDim.x + blockIdx.x] = sum;
  }
}
EXPORT_KERNEL(countDigits);

// One block.
__global__ void scanTotals(int perThread, unsigned* totals) {
  __shared__ unsigned sums[128];
  const int t = threadIdx.x;
  unsigned* own = totals + t * perThread;
  unsigned sum = 0;
  for (int i = 0; i < perThread; ++i) sum += own[i];
  sums[t] = sum;
  __syncthreads();
  sum = 0;
  for (int i = 0; i < t; ++i) sum += sums[i];
  for (int i = 0; i < perThread; ++i) {
    const unsigned count = own[i];
    own[i] = sum;
    sum += count;
  }
}
EXPORT_KERNEL(scanTotals);

__global__ void scatterKeys(int shift, const unsigned* keys, const unsigned* offsets,
                            unsigned* out) {
  __shared__ unsigned places[16][129];
  const int t = threadIdx.x;
  const unsigned* own = keys + (blockIdx.x * blockDim.x + t) * 16;
  countOwnDigits(shift, own, places);
  if (t < 16) {
    unsigned place = offsets[t * gridDim.x + blockIdx.x];
    for (int i = 0; i < 128; ++i) {
      const unsigned count = places[t][i];
      places[t][i] = place;
      place += count;
    }
  }
  __syncthreads();
  for (int k = 0; k < 16; ++k) out[places[own[k] >> shift & 15][t]++] = own[k];
}
EXPORT_KERNEL(scatterKeys);
