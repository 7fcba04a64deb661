// CUB under hipCUB's names, Thrust and libcu++, built by hipcc, against the standard library.
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/sequence.h>

#include <algorithm>
#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/complex>
#include <cuda/std/optional>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <hipcub/hipcub.hpp>
#include <numeric>

#include "cuda_libraries/inputs.h"
#include "support/hip_test.h"

namespace hipspire::test {
namespace {

using Host = std::vector<int>;

constexpr int kThreads = 64;

struct Collective {
  int warpSum, warpPrefix, blockMaximum, blockPrefix, sorted, count;
};

__global__ void runCollectives(const int* input, Collective* results) {
  using WarpReduce = hipcub::WarpReduce<int>;
  using WarpScan = hipcub::WarpScan<int, 8>;
  using BlockReduce = hipcub::BlockReduce<int, kThreads>;
  using BlockScan = hipcub::BlockScan<int, kThreads>;
  using BlockSort = hipcub::BlockRadixSort<int, kThreads, 1>;
  using BlockHistogram = hipcub::BlockHistogram<int, kThreads, 1, kThreads>;
  __shared__ WarpReduce::TempStorage forWarpReduce[kThreads / 32];
  __shared__ WarpScan::TempStorage forWarpScan[kThreads / 8];
  __shared__ BlockReduce::TempStorage forReduce;
  __shared__ BlockScan::TempStorage forScan;
  __shared__ BlockSort::TempStorage forSort;
  __shared__ BlockHistogram::TempStorage forHistogram;
  __shared__ int counts[kThreads];
  const unsigned i = threadIdx.x;
  int value[] = {input[i]}, bin[] = {input[i] & (kThreads - 1)};
  Collective& result = results[i];
  result.warpSum = WarpReduce(forWarpReduce[i / 32]).Sum(value[0]);
  WarpScan(forWarpScan[i / 8]).InclusiveSum(value[0], result.warpPrefix);
  result.blockMaximum = BlockReduce(forReduce).Reduce(value[0], cuda::maximum<>());
  BlockScan(forScan).ExclusiveSum(value[0], result.blockPrefix);
  BlockSort(forSort).Sort(value);
  BlockHistogram(forHistogram).Histogram(bin, counts);
  __syncthreads();
  result.sorted = value[0];
  result.count = counts[i];
}

TEST(Cub, WarpsAndBlocksReduceScanSortAndCount) {
  const Host input(inputs().back().begin(), inputs().back().begin() + kThreads);
  const DeviceBuffer<int> values(input);
  const DeviceBuffer<Collective> buffer(kThreads);
  runCollectives<<<1, kThreads>>>(values.data(), buffer.data());
  ASSERT_HIP(finishLaunches());
  const auto results = buffer.read();
  const auto sum = [&](int from, int to) { return std::reduce(&input[from], input.data() + to); };
  Host sorted = input;
  std::ranges::sort(sorted);
  EXPECT_EQ(results[0].warpSum, sum(0, 32));
  EXPECT_EQ(results[32].warpSum, sum(32, 64));
  EXPECT_EQ(results[0].blockMaximum, sorted.back());
  for (int i = 0; i < kThreads; ++i) {
    EXPECT_EQ(results[i].warpPrefix, sum(i / 8 * 8, i + 1));
    EXPECT_EQ(results[i].blockPrefix, sum(0, i));
    EXPECT_EQ(results[i].sorted, sorted[i]);
    EXPECT_EQ(results[i].count,
              std::ranges::count(input, i, [](int x) { return x & (kThreads - 1); }));
  }
}

/// A device-wide algorithm is called twice, first to learn how much memory it needs.
template <typename Algorithm>
void runWithStorage(Algorithm algorithm) {
  size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  const DeviceBuffer<char> storage(bytes);
  check(algorithm(storage.data(), bytes));
  check(finishLaunches());
}
#define RUN(algorithm, ...) \
  runWithStorage(           \
      [&](void* storage, size_t& bytes) { return algorithm(storage, bytes, __VA_ARGS__); })

TEST(Cub, ReducesAndScansDoubles) {
  for (const Host& input : inputs()) {
    std::vector<double> reals(input.begin(), input.end());
    const DeviceBuffer<double> values(reals), prefixes(reals.size()), total(1);
    RUN(hipcub::DeviceReduce::Sum, values.data(), total.data(), int(reals.size()));
    EXPECT_EQ(total.read()[0], std::reduce(reals.begin(), reals.end()));
    RUN(hipcub::DeviceScan::InclusiveSum, values.data(), prefixes.data(), int(reals.size()));
    std::inclusive_scan(reals.begin(), reals.end(), reals.begin());
    EXPECT_EQ(prefixes.read(), reals);
  }
}

TEST(Cub, SortsFloatsByRadix) {
  for (const Host& input : inputs()) {
    std::vector<float> reals(input.size());
    std::ranges::transform(input, reals.begin(), [](int x) { return float(x) / 7; });
    const DeviceBuffer<float> values(reals), sorted(reals.size());
    RUN(hipcub::DeviceRadixSort::SortKeysDescending, values.data(), sorted.data(),
        int(reals.size()));
    std::ranges::sort(reals, std::greater());
    EXPECT_EQ(sorted.read(), reals);
  }
}

TEST(Cub, SelectsWhatThrustNumbered) {
  for (const Host& input : inputs()) {
    const int size = static_cast<int>(input.size());
    const DeviceBuffer<int> numbers(size), chosen(size), count(1);
    thrust::sequence(thrust::device, numbers.data(), numbers.data() + size);
    std::vector<char> flags(size);
    Host expected;
    for (int i = 0; i < size; ++i) {
      flags[i] = input[i] > 300 ? 1 : 0;
      if (flags[i] != 0) expected.push_back(i);
    }
    const DeviceBuffer<char> marks(flags);
    RUN(hipcub::DeviceSelect::Flagged, numbers.data(), marks.data(), chosen.data(), count.data(),
        size);
    Host results = chosen.read();
    results.resize(count.read()[0]);
    EXPECT_EQ(results, expected);
  }
}

TEST(Cub, MakesAHistogram) {
  for (const Host& input : inputs()) {
    const DeviceBuffer<int> values(input), counts(20);
    RUN(hipcub::DeviceHistogram::HistogramEven, values.data(), counts.data(), 21, -1000, 1000,
        int(input.size()));
    Host expected(21);
    for (const int value : input) ++expected[(value + 1000) / 100];
    expected.pop_back();
    EXPECT_EQ(counts.read(), expected);
  }
}

struct Totals {
  cuda::atomic<int, cuda::thread_scope_device> lock;
  int guarded;
  unsigned long long largest;
  float sum;
  unsigned char narrow[4];
  int utilities;
};

__host__ __device__ int useUtilities(int two) {
  cuda::std::array<int, 3> values = {1, two, 3};
  const auto [first, second] = cuda::std::make_tuple(cuda::std::span<int>(values).back(), 2.0F);
  const cuda::std::complex<float> z(first, 2 * second);
  return cuda::std::optional<int>().value_or(two) + 10 * int(cuda::std::abs(z) + 0.5F) +
         100 * cuda::std::countl_zero(unsigned(two));
}

__global__ void useLibcudacxx(Totals* totals, int two) {
  __shared__ int arrivals;
  if (threadIdx.x == 0) arrivals = 0;
  __syncthreads();
  const bool isFirst = cuda::atomic_ref<int, cuda::thread_scope_block>(arrivals)++ == 0;
  cuda::atomic_ref(totals->largest).fetch_max(1ULL << 40 | threadIdx.x);
  cuda::atomic_ref(totals->sum).fetch_add(0.5F, cuda::memory_order_relaxed);
  cuda::atomic_ref(totals->narrow[threadIdx.x % 4]).fetch_add(1);
  while (totals->lock.exchange(1, cuda::memory_order_acquire) != 0) {
  }
  totals->guarded += isFirst ? 1000 : 1;
  totals->utilities = useUtilities(two);
  totals->lock.store(0, cuda::memory_order_release);
}

TEST(Libcudacxx, AtomicsLocksAndUtilities) {
  const DeviceBuffer<Totals> buffer(1);
  useLibcudacxx<<<3, kThreads>>>(buffer.data(), 2);
  ASSERT_HIP(finishLaunches());
  const auto totals = buffer.read();
  EXPECT_EQ(totals[0].guarded, 3 * (1000 + kThreads - 1));
  EXPECT_EQ(totals[0].largest, 1ULL << 40 | (kThreads - 1));
  EXPECT_EQ(totals[0].sum, 3 * kThreads / 2);
  EXPECT_EQ(std::ranges::count(totals[0].narrow, 3 * kThreads / 4), 4);
  EXPECT_EQ(totals[0].utilities, 3052);
}

}  // namespace
}  // namespace hipspire::test
