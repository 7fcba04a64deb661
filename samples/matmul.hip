// Matrix multiplication in tiles: a block loads a tile of each factor into shared memory, so that
// it reads each element from global memory once for all its threads.

#include "sample.h"

// No size is a multiple of the tile's, so the tiles at the edges are partial.
constexpr int kRows = 200;
constexpr int kInner = 300;
constexpr int kColumns = 250;
constexpr int kTile = 16;

template <int tile>
__global__ void multiply(const float* a, const float* b, float* product, int rows, int inner,
                         int columns) {
  __shared__ float tileOfA[tile][tile];
  __shared__ float tileOfB[tile][tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * tile + y;
  const int column = blockIdx.x * tile + x;

  float sum = 0;
  for (int start = 0; start < inner; start += tile) {
    tileOfA[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
    tileOfB[y][x] = start + y < inner && column < columns ? b[(start + y) * columns + column] : 0;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < tile; ++k) sum += tileOfA[y][k] * tileOfB[k][x];
    __syncthreads();
  }
  if (row < rows && column < columns) product[row * columns + column] = sum;
}

std::vector<float> multiplyOnHost(const std::vector<float>& a, const std::vector<float>& b) {
  std::vector<float> product;
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      double sum = 0;
      for (int k = 0; k < kInner; ++k)
        sum += double{a[row * kInner + k]} * b[k * kColumns + column];
      product.push_back(sum);
    }
  }
  return product;
}

int main() {
  const std::vector<float> a = randomFloats(kRows * kInner);
  const std::vector<float> b = randomFloats(kInner * kColumns);

  const DeviceArray<float> deviceA(a);
  const DeviceArray<float> deviceB(b);
  const DeviceArray<float> product(kRows * kColumns);
  const dim3 grid(blocksFor(kColumns, kTile), blocksFor(kRows, kTile));
  multiply<kTile><<<grid, dim3(kTile, kTile)>>>(deviceA.data(), deviceB.data(), product.data(),
                                                kRows, kInner, kColumns);
  check(hipGetLastError());

  return report("matmul", product.read(), multiplyOnHost(a, b), 1e-4);
}
