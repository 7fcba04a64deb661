// Kernels that arithmetic bounds.

#include "harness/gpu_kernel.h"

// Blocks of 16 by 16.
__global__ void matmul(int n, const float* a, const float* b, float* c) {
  __shared__ float tileA[16][16], tileB[16][16];
  const int x = threadIdx.x, y = threadIdx.y;
  const int column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    tileA[y][x] = a[row * n + start + x];
    tileB[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}
EXPORT_KERNEL(matmul);

// Blocks of 256. A body's w is its mass.
__global__ void nbody(int n, const float4* bodies, float4* accelerations) {
  __shared__ float4 tile[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 self = bodies[i];
  float ax = 0, ay = 0, az = 0;
  for (int start = 0; start < n; start += 256) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 256; ++j) {
      const float4 other = tile[j];
      const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
      const float pull = other.w * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    __syncthreads();
  }
  accelerations[i] = make_float4(ax, ay, az, 0);
}
EXPORT_KERNEL(nbody);

__constant__ float filter[7 * 7];

// The input is 6 wider and 6 higher than the output.
__global__ void convolution(int n, const float* __restrict__ in, float* __restrict__ out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int j = 0; j < 7; ++j) {
    for (int i = 0; i < 7; ++i) sum += filter[j * 7 + i] * in[(y + j) * (n + 6) + x + i];
  }
  out[y * n + x] = sum;
}
EXPORT_KERNEL(convolution, filter);

static __device__ float normalBelow(float x) { return 0.5f * erfcf(-0.70710678f * x); }

__global__ void blackScholes(float rate, float volatility, const float* spot, const float* strike,
                             const float* years, float* call) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float deviation = volatility * sqrtf(years[i]);
  const float drift = (rate + 0.5f * volatility * volatility) * years[i];
  const float d = (logf(spot[i] / strike[i]) + drift) / deviation;
  call[i] =
      spot[i] * normalBelow(d) - strike[i] * expf(-rate * years[i]) * normalBelow(d - deviation);
}
EXPORT_KERNEL(blackScholes);
