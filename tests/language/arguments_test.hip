// How kernels are launched, and how their arguments arrive.
#include <array>
#include <numeric>
#include <utility>

#include "support/on_device.h"

namespace hipspire::test {
namespace {

using Longs = std::vector<long>;

struct Empty {};

struct Mixed {
  char small;
  alignas(16) int aligned;
  const long* pointer;
  union {
    short narrow;
    double wide;
  };
};

__global__ void takeEverything(long* out, bool yes, Empty, char letter, bool no, Mixed mixed,
                               short half, __int128 wide, float3 vector, const long& reference) {
  const long all[] = {yes,
                      no,
                      letter,
                      mixed.small,
                      mixed.aligned,
                      *mixed.pointer,
                      (long)mixed.wide,
                      half,
                      (long)(wide >> 64),
                      (long)wide,
                      (long)vector.z,
                      reference};
  for (const long value : all) *out++ = value;
}

TEST(Arguments, ScalarsStructsBoolsAndEmptyOnesArrive) {
  const DeviceBuffer<long> in(Longs{70, 71});
  const DeviceBuffer<long> out(12);
  Mixed mixed{-3, 4, in.data() + 1, {}};
  mixed.wide = 1e12;
  takeEverything<<<1, 1>>>(out.data(), true, {}, 'a', false, mixed, -300, (__int128{5} << 64) + 6,
                           make_float3(1, 2, 9), *in.data());
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(out.read(), (Longs{1, 0, 'a', -3, 4, 71, 1000000000000, -300, 5, 6, 9, 70}));
}

struct Large {
  std::array<int, 1020> values;
  int* out;
};

__global__ void takeLarge(int factor, Large large) {
  large.out[threadIdx.x] = factor * large.values[threadIdx.x * 17];
}

TEST(Arguments, EachLaunchKeepsItsOwnFourKibibytes) {
  constexpr int kLaunches = 20;
  constexpr int kThreads = 60;
  const DeviceBuffer<int> out(kLaunches * kThreads);
  Large large{};
  for (int launch = 0; launch < kLaunches; ++launch) {
    std::iota(large.values.begin(), large.values.end(), launch);
    large.out = out.data() + launch * kThreads;
    takeLarge<<<1, kThreads>>>(2, large);
  }
  ASSERT_HIP(finishLaunches());
  const std::vector<int> got = out.read();
  for (int i = 0; i < kLaunches * kThreads; ++i)
    ASSERT_EQ(got[i], 2 * (i / kThreads + i % kThreads * 17));
}

TEST(Arguments, AThreadsChangeToOneIsItsOwn) {
  const DeviceBuffer<int> out(8);
  Large large{{}, out.data()};
  invoke<<<1, 8>>>(
      [](Large& mine) {
        mine.values[threadIdx.x % 2] += 1 + threadIdx.x;
        __syncthreads();
        mine.out[threadIdx.x] = mine.values[0] + mine.values[1];
      },
      large);
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(out.read(), (std::vector{1, 2, 3, 4, 5, 6, 7, 8}));
}

__device__ __noinline__ int pick(Large left, Large right, int at) {
  int local[2] = {left.values[at]++, right.values[at]++};
  return local[at % 2] + left.values[1] + right.values[at + 1];
}

__global__ void takeTwoLarge(Large left, Large right) {
  int local[3] = {left.values[*left.out]++, right.values[*left.out]++, 0};
  *left.out = local[*left.out] + pick(left, right, *left.out);
}

TEST(Arguments, LargeOnesMayComeBesideLocalArrays) {
  const DeviceBuffer<int> out(std::vector{1});
  takeTwoLarge<<<1, 1>>>({{0, 10}, out.data()}, {{0, 200, 3000}, nullptr});
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(out.read()[0], 200 + 201 + 12 + 3000);
}

template <typename... Values>
__global__ void weigh(long* out, Values... values) {
  long weight = 0;
  for (const long value : {values...}) *out += ++weight * value;
}

TEST(Arguments, ThreeHundredScalarsArrive) {
  const DeviceBuffer<long> out(1);
  [&]<long... i>(std::integer_sequence<long, i...>) {
    weigh<<<1, 1>>>(out.data(), (i + 1)...);
  }(std::make_integer_sequence<long, 300>());
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(out.read()[0], 300 * 301 * 601 / 6);
}

template <typename T, int factor>
__global__ void noteIndices(T* out, const T* optional) {
  const dim3 grid = gridDim;
  const uint3 block = blockIdx;
  const unsigned blockRank = (block.z * grid.y + block.y) * grid.x + block.x;
  const unsigned rank = (threadIdx.z * blockDim.y + hipThreadIdx_y) * blockDim.x + threadIdx.x;
  const unsigned index = blockRank * blockDim.x * blockDim.y * blockDim.z + rank;
  out[index] = factor * index + (optional != nullptr ? *optional : 0) + grid.z;
}

TEST(Arguments, TheLaunchMacroTakesTemplatesAndThreeDimensions) {
  const DeviceBuffer<int> out(24 * 30);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(noteIndices<int, 3>), dim3(2, 3, 4), dim3(5, 3, 2), 0, nullptr,
                     out.data(), nullptr);
  ASSERT_HIP(finishLaunches());
  const std::vector<int> got = out.read();
  for (int i = 0; i < 24 * 30; ++i) ASSERT_EQ(got[i], 3 * i + 4);
}

__global__ __launch_bounds__(64, 2) void bounded(int* out) { out[threadIdx.x] = 1; }

TEST(Arguments, LaunchBoundsLimitTheBlock) {
  const DeviceBuffer<int> out(128);
  bounded<<<1, 128>>>(out.data());
  EXPECT_NE(hipGetLastError(), hipSuccess);
  bounded<<<1, 64>>>(out.data());
  ASSERT_HIP(finishLaunches());
  const std::vector<int> got = out.read();
  EXPECT_EQ(std::accumulate(got.begin(), got.end(), 0), 64);
}

}  // namespace
}  // namespace hipspire::test
