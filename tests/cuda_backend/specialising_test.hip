// Kernels that are built again for their arguments must give what the general kernel gives.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <chrono>
#include <numeric>

#include "support/hip_test.h"

namespace hipspire::test {
namespace {

constexpr int kSize = 1 << 16;

__global__ void gather(int* out, const int* in, int size, int divisor, int shift, float scale) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size / 2; i += gridDim.x * blockDim.x) {
    const int pair = in[2 * i] + in[2 * i + 1];
    out[i] = (divisor != 0 ? pair / divisor : -1) + (pair << shift) + static_cast<int>(scale * 2);
  }
}

struct Launch {
  int blocks = 64, threads = 128, offset = 0, size = kSize / 2, divisor = 7, shift = 3;
  float scale = 1;
};

class Specialising : public testing::Test {
 protected:
  Specialising() {
    std::vector<int> numbers(kSize);
    std::iota(numbers.begin(), numbers.end(), 0);
    in_.write(numbers);
  }

  void expectRight(const Launch& launch) {
    const DeviceBuffer<int> out(kSize);
    gather<<<launch.blocks, launch.threads>>>(out.data(), in_.data() + launch.offset, launch.size,
                                              launch.divisor, launch.shift, launch.scale);
    ASSERT_HIP(finishLaunches());
    std::vector<int> expected(kSize);
    for (int i = 0; i < launch.size / 2; ++i) {
      const int pair = 4 * i + 2 * launch.offset + 1;
      expected[i] = (launch.divisor != 0 ? pair / launch.divisor : -1) + (pair << launch.shift) +
                    static_cast<int>(launch.scale * 2);
    }
    ASSERT_EQ(out.read(), expected);
  }

 private:
  DeviceBuffer<int> in_{kSize};
};

TEST_F(Specialising, EachFactIsCheckedAtEachLaunch) {
  for (const Launch& changed : {Launch{.offset = 1},
                                {.divisor = 0},
                                {.blocks = 3},
                                {.threads = 96},
                                {.size = 1000},
                                {.shift = 0},
                                {.scale = 4}}) {
    expectRight({});
    expectRight(changed);
  }
}

// A compiler that knows the operand of an approximation computes other bits than the GPU.
__global__ void approximate(float* out, int count, bool chooses) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = __fdividef(static_cast<float>(i), static_cast<float>(count + 4)) +
              __sinf(static_cast<float>(blockDim.x));
  for (int step = 0; step < count; ++step) sum += __expf(0.37F * static_cast<float>(step));
  out[i] = i % 2 == 0 ? sum : __logf(chooses ? 3.3F : 5.7F);
}

TEST_F(Specialising, ApproximationsKeepTheirBits) {
  const DeviceBuffer<float> out(kSize);
  // This launch is too small to be tuned.
  approximate<<<1, 128>>>(out.data(), 3, true);
  ASSERT_HIP(finishLaunches());
  const std::vector<float> general = out.read();
  for (int round = 0; round < 16; ++round) {
    approximate<<<kSize / 128, 128>>>(out.data(), 3, true);
    ASSERT_HIP(finishLaunches());
    const std::vector<float> results = out.read();
    ASSERT_TRUE(std::equal(general.begin(), general.begin() + 128, results.begin()));
  }
}

__host__ __device__ unsigned churned(unsigned value, int rounds, unsigned divisor) {
  for (int round = 0; round < rounds; ++round) value = value / divisor * 2654435761U + round;
  return value;
}

__global__ void churn(unsigned* out, int rounds, unsigned divisor) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = churned(i, rounds, divisor);
}

// Only a kernel that runs for long gets a variant on the CPU. A fast machine needs more launches.
TEST_F(Specialising, ALongKernelKeepsItsResults) {
  constexpr int kRounds = 400;
  const DeviceBuffer<unsigned> out(kSize);
  const auto launch = [&](unsigned divisor) {
    churn<<<kSize / 256, 256>>>(out.data(), kRounds, divisor);
    ASSERT_HIP(finishLaunches());
    const std::vector<unsigned> results = out.read();
    for (unsigned i = 0; i < kSize; i += 4099) ASSERT_EQ(results[i], churned(i, kRounds, divisor));
  };
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
  for (int count = 0; count < 20 || std::chrono::steady_clock::now() < end; ++count) launch(7);
  launch(9);
}

__global__ void runOnce(int* out, int value) { out[threadIdx.x] = value; }

TEST_F(Specialising, AColdKernelRunsAsItIs) {
  const DeviceBuffer<int> out(512);
  runOnce<<<1, 512>>>(out.data(), 5);
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(out.read(), std::vector(512, 5));
}

}  // namespace
}  // namespace hipspire::test
