// Heat spreading over a plate whose edges keep their temperature. Shows a two-dimensional grid,
// weights in constant memory, and launches in a stream.

#include <utility>

#include "sample.h"

constexpr int kWidth = 300;
constexpr int kHeight = 200;
constexpr int kSteps = 20;

struct Weights {
  float at[3][3];
};

__constant__ Weights deviceWeights;

__host__ __device__ float nextTemperature(const float* plate, int x, int y,
                                          const Weights& weights) {
  if (x == 0 || y == 0 || x == kWidth - 1 || y == kHeight - 1) return plate[y * kWidth + x];
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      sum += weights.at[dy + 1][dx + 1] * plate[(y + dy) * kWidth + x + dx];
    }
  }
  return sum;
}

__global__ void spread(const float* plate, float* next) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < kWidth && y < kHeight) next[y * kWidth + x] = nextTemperature(plate, x, y, deviceWeights);
}

std::vector<float> spreadOnDevice(const std::vector<float>& start, const Weights& weights) {
  check(hipMemcpyToSymbol(HIP_SYMBOL(deviceWeights), &weights, sizeof weights));
  const DeviceArray<float> plates[] = {DeviceArray<float>(start), DeviceArray<float>(start.size())};
  const dim3 block(32, 8);
  const dim3 grid(blocksFor(kWidth, block.x), blocksFor(kHeight, block.y));

  hipStream_t stream = nullptr;
  check(hipStreamCreate(&stream));
  for (int step = 0; step < kSteps; ++step) {
    spread<<<grid, block, 0, stream>>>(plates[step % 2].data(), plates[(step + 1) % 2].data());
    check(hipGetLastError());
  }
  check(hipStreamSynchronize(stream));
  check(hipStreamDestroy(stream));
  return plates[kSteps % 2].read();
}

std::vector<float> spreadOnHost(std::vector<float> plate, const Weights& weights) {
  std::vector<float> next(plate.size());
  for (int step = 0; step < kSteps; ++step) {
    for (int y = 0; y < kHeight; ++y) {
      for (int x = 0; x < kWidth; ++x) {
        next[y * kWidth + x] = nextTemperature(plate.data(), x, y, weights);
      }
    }
    std::swap(plate, next);
  }
  return plate;
}

int main() {
  // Uneven, as if a draught blew over the plate.
  const Weights weights{{{0.02F, 0.12F, 0.04F}, {0.16F, 0.4F, 0.08F}, {0.03F, 0.1F, 0.05F}}};
  const std::vector<float> plate = randomFloats(kWidth * kHeight);
  return report("stencil", spreadOnDevice(plate, weights), spreadOnHost(plate, weights), 1e-5);
}
