// What the vectoriser could get wrong: each body runs for every thread of blocks of many shapes,
// and must give what it gives on the host.

#include <sys/mman.h>
#include <unistd.h>

#include <climits>
#include <cmath>
#include <numeric>

#include "support/on_device.h"

namespace hipspire::test {
namespace {

constexpr int kTableSize = 4096;

struct Thread {
  int x, y;  ///< within the grid
  int rank;
};

template <typename Body>
__global__ void forEachThread(Body body, const int* table, long* results) {
  const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);
  const int rank = y * static_cast<int>(gridDim.x * blockDim.x) + x;
  results[rank] = body(Thread{x, y, rank}, table);
}

/// The first three shapes get code of their own, and the others the general forms.
template <typename Body>
void expectSameInAllShapes(Body body) {
  constexpr int kBlocks = 3;
  std::vector<int> table(kTableSize);
  for (int i = 0; i < kTableSize; ++i) table[i] = i * 7919 % 1009 - 300;
  const DeviceBuffer<int> deviceTable(table);
  for (const dim3 block : {dim3(128), dim3(16, 6), dim3(24, 3), dim3(45), dim3(7, 5)}) {
    const int width = kBlocks * static_cast<int>(block.x);
    const DeviceBuffer<long> results(size_t{block.y} * width);
    forEachThread<<<kBlocks, block>>>(body, deviceTable.data(), results.data());
    ASSERT_HIP(finishLaunches());
    for (int rank = 0; const long result : results.read()) {
      ASSERT_EQ(result, body(Thread{rank % width, rank / width, rank}, table.data()))
          << "thread " << rank << " in blocks of " << block.x << " x " << block.y;
      ++rank;
    }
  }
}

TEST(Vectors, StridedAddresses) {
  expectSameInAllShapes([](Thread t, const int* table) {
    long sum = table[t.x] + 2L * table[3 * t.x + 1] + 3L * table[1000 - t.x] + 5L * table[9 * t.x];
    sum += 7L * table[t.y] + 11L * table[t.x / 16] + 13L * table[t.x % 8 + 64 * t.y];
    const int4 four = reinterpret_cast<const int4*>(table)[t.rank];
    return sum + four.x - 2L * four.y + 3L * four.z - 4L * four.w;
  });
}

TEST(Vectors, AddressesThatAreOnlyLikelyStrided) {
  expectSameInAllShapes([](Thread t, const int* table) {
    const int period = table[1] % 7 + 70;
    const int bits = table[0] + 300 + 63;
    long sum =
        table[t.x % period] + 2L * table[t.x / period] + 3L * table[std::min(t.x + 5, period)];
    sum += 5L * table[std::max(t.x - period, 0)] + 7L * table[(t.x + 9) & bits];
    sum += 11L * table[t.x & (bits - 2)] + 13L * table[t.x ^ (bits + 1)] + 17L * table[t.x ^ 5];
    return sum + 19L * table[t.x == period ? 0 : t.x + 1] + 23L * table[200 + (t.x - 100) % period];
  });
}

TEST(Vectors, AFlatIndexIsDividedIntoRows) {
  expectSameInAllShapes([](Thread t, const int* table) {
    const int width = table[1] % 7 + 40;
    const int height = table[0] + 303;
    long sum = 0;
    for (int i = t.rank; i < 900; i += 250) {
      const int row = i / width;
      if (row == 5) continue;
      sum = 3 * sum + table[row / height * 512 + row % height * 64 + i % width];
      if (sum % 11 == 0) break;
    }
    return sum;
  });
}

/// With factors that are no reciprocals too, whose sums wrap round within a vector.
TEST(Vectors, AnIndexIsDividedByMultiplying) {
  for (const uint32_t factor : {0x47ae147bU, 0U, ~0U, 0x80000000U}) {
    for (const uint32_t first : {0U, 0x7fffffebU, 0xaaaaaa9eU, 0xffffffe5U}) {
      for (const uint32_t shift : {6U, 31U}) {
        expectSameInAllShapes([=](Thread t, const int* table) {
          const uint32_t i = first + t.x;
          const uint32_t row = (static_cast<uint32_t>(uint64_t{i} * factor >> 32) + i) >> shift;
          const uint64_t wide = uint64_t{first} << 32 | i;
          const uint64_t longFactor = uint64_t{factor} << 24;
          const uint64_t plane =
              (factor != 0 ? __uint128_t{wide} * longFactor >> 64 : wide) >> shift;
          return 1000L * table[(i - row * 50) % kTableSize] + table[plane % kTableSize] + 7L * row;
        });
      }
    }
  }
}

TEST(Vectors, ATensorsStrideNeedNotBeOne) {
  for (const long stride : {1, 0, -1, 3}) {
    expectSameInAllShapes([stride, bytes = stride * 4](Thread t, const int* table) {
      const auto* middle = reinterpret_cast<const char*>(table + 700);
      return 1000L * table[500 + t.x * stride] +
             *reinterpret_cast<const int*>(middle + t.x * bytes);
    });
  }
}

TEST(Vectors, IndicesThatWrapRoundInOtherLanes) {
  expectSameInAllShapes([](Thread t, const int* table) {
    const unsigned before = t.x - 3U + (table[0] + 300);
    const auto small = static_cast<unsigned char>(t.x + 250);
    long sum = table[small] + static_cast<long>(before) + static_cast<int>(before + INT_MAX);
    if (before < kTableSize) sum += table[before];
    // An inactive row has an address that cannot be read.
    if (t.y % 2 == 0) sum += table[t.y % 2 * (table[1] * (1L << 34))];
    return sum;
  });
}

TEST(Vectors, IndicesThatWereLongKeepTheirSign) {
  expectSameInAllShapes([](Thread t, const int* table) {
    const long far = t.x + (table[0] + 301L) * INT_MAX - 40;
    const auto index = static_cast<int>(far + INT_MAX + 2);
    const int* middle = table + kTableSize / 2;
    return middle[index - 1] + 2L * middle[index] + 3L * middle[index + 1] + static_cast<int>(far);
  });
}

TEST(Vectors, NarrowElementsAreGathered) {
  expectSameInAllShapes([](Thread t, const int* table) {
    const int index = table[t.rank] + 300;
    return reinterpret_cast<const signed char*>(table)[index] +
           1000L * reinterpret_cast<const short*>(table)[index] +
           (t.x % 3 == 0 ? reinterpret_cast<const unsigned char*>(table)[t.x] : 0);
  });
}

TEST(Vectors, LanesLeaveLoopsAtDifferentTimes) {
  expectSameInAllShapes([](Thread t, const int* table) {
    long sum = 0;
    int outer = 0;
    for (; outer < t.x % 5 + 1; ++outer) {
      if (table[t.rank + outer] % 3 == 0) continue;
      for (int inner = 0; inner < table[outer] % 4 + 4; ++inner) {
        const int value = table[t.rank + 8 * inner + outer];
        if (value % 29 == 0) return -sum;
        if (value % 7 == 0) break;
        sum = sum * 3 + value + inner;
      }
    }
    return sum * 10 + outer;
  });
}

TEST(Vectors, LoopsMayHaveSeveralEntries) {
  expectSameInAllShapes([](Thread t, const int* table) {
    long sum = 0;
    int left = t.x % 7;
    switch (table[t.rank] & 3) {
      case 0:
        do {
          sum += table[left];
          [[fallthrough]];
          case 1:
            sum *= 3;
            [[fallthrough]];
          case 2:
            sum += t.x;
        } while (--left > 0);
        break;
      default:
        sum = -1;
    }
    return sum;
  });
}

TEST(Vectors, EachLaneHasItsOwnArrays) {
  expectSameInAllShapes([](Thread t, const int* table) {
    struct {
      short small[6];
      long large[5];
    } mixed{};
    int words[12];
    for (int i = 0; i < 12; ++i) words[(i + t.x) % 12] = table[t.rank + i];
    for (int i = 0; i < table[1] % 3 + 5; ++i) {
      mixed.small[(t.x + i) % 6] = static_cast<short>(words[i]);
      mixed.large[i % 5] += words[(table[i] & 7) + 1];
    }
    return mixed.small[t.rank % 6] + 1000 * mixed.large[t.x % 5];
  });
}

TEST(Vectors, DivisionIsExact) {
  expectSameInAllShapes([](Thread t, const int* table) {
    const int divisor = table[t.rank] % 5;
    const int common = table[2] % 50 + 53;
    const unsigned large = UINT_MAX - t.rank * common;
    const long wide = table[t.rank] * (1L << t.x % 52);
    long sum =
        large / common + large % common + table[t.x] * common / -common + (INT_MIN + t.x) / common;
    sum += wide / common + wide % 1000 + static_cast<long>((t.rank * 1000003UL << 10) / common);
    return divisor == 0 ? sum : sum + table[t.x] / divisor + large % divisor + wide / divisor;
  });
}

/// Too long to inline at each call.
template <int kRounds>
__host__ __device__ __noinline__ unsigned scramble(unsigned word, const int* table, int* calls) {
  ++*calls;
#pragma unroll
  for (int round = 0; round < kRounds; ++round) {
    if (word % 97 == 0) return word + round;
    word = word * 2654435761U + table[round];
  }
  return word;
}

TEST(Vectors, CallsTakeTheirMask) {
  expectSameInAllShapes([](Thread t, const int* table) {
    int calls = 0;
    long sum = 0;
    if (t.x % 3 != 0) sum += scramble<150>(t.rank, table, &calls);
    if (t.x % 5 != 0) sum += scramble<150>(table[t.x], table + 1, &calls);
    if (t.x % 7 != 0) sum += scramble<150>(sum, table + 2, &calls);
    return sum * 4 + calls;
  });
}

TEST(Vectors, StoresTouchOnlyTheirOwnElements) {
  constexpr int kThreads = 70;
  const DeviceBuffer<int> out(std::vector<int>(8 * kThreads, -1));
  invoke<<<1, kThreads>>>([out = out.data()] {
    const int t = static_cast<int>(threadIdx.x);
    if (t % 3 == 0) return;
    reinterpret_cast<int3*>(out)[t] = {t, 2 * t, 3 * t};
    out[3 * kThreads + 2 * t] = t;
    out[6 * kThreads - 1 - t] = t;
    out[6 * kThreads + t * 3 % kThreads] = t;
  });
  std::vector<int> expected(out.size(), -1);
  for (int t = 0; t < kThreads; ++t) {
    if (t % 3 == 0) continue;
    for (int member = 0; member < 3; ++member) expected[3 * t + member] = (member + 1) * t;
    expected[3 * kThreads + 2 * t] = expected[6 * kThreads - 1 - t] = t;
    expected[6 * kThreads + t * 3 % kThreads] = t;
  }
  EXPECT_EQ(out.read(), expected);
}

TEST(Vectors, StoresToSharedMemoryTouchOnlyTheirOwnElements) {
  constexpr int kThreads = 64;
  const DeviceBuffer<int> out(kThreads);
  const DeviceBuffer<int> far(std::vector{1 << 28});
  invoke<<<1, dim3(16, 4)>>>([out = out.data(), far = far.data()] {
    __shared__ char bytes[kThreads];
    __shared__ int pairs[2 * kThreads];
    const int t = static_cast<int>(threadIdx.y * 16 + threadIdx.x);
    bytes[t] = 1, pairs[2 * t] = 2, pairs[2 * t + 1] = 3;
    __syncthreads();
    if (t % 3 == 0) bytes[t] = 10;
    // The rows that do not store have addresses that cannot be read.
    if (threadIdx.y == 0) pairs[2 * threadIdx.x + threadIdx.y * *far] = 200;
    __syncthreads();
    out[t] = bytes[t] + pairs[2 * t] + 1000 * pairs[2 * t + 1];
  });
  for (int t = 0; const int sum : out.read()) {
    EXPECT_EQ(sum, (t % 3 == 0 ? 10 : 1) + (t < 16 ? 200 : 2) + 3000) << "thread " << t;
    ++t;
  }
}

TEST(Vectors, ALoadTouchesOnlyThePagesOfItsElements) {
  constexpr int kThreads = 64;
  const size_t page = sysconf(_SC_PAGESIZE);
  auto* pages =
      static_cast<char*>(mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + page, page, PROT_READ | PROT_WRITE), 0);
  int* begin = reinterpret_cast<int*>(pages + page);
  int* end = reinterpret_cast<int*>(pages + 2 * page);
  int* in = end - (3 * kThreads - 2);
  std::iota(in, end, 0);
  const DeviceBuffer<int> out(kThreads);
  invoke<<<1, kThreads>>>([in, out = out.data()] { out[threadIdx.x] = in[3L * threadIdx.x]; });
  for (int t = 0; const int loaded : out.read()) EXPECT_EQ(loaded, 3 * t++);

  std::iota(begin, end, 0);
  for (const int offset : {-5, static_cast<int>(end - begin) - 21}) {
    invoke<<<1, kThreads>>>([begin, end, offset, out = out.data()] {
      const long i = offset + static_cast<long>(threadIdx.x);
      out[threadIdx.x] = i >= 0 && i < end - begin ? begin[i] : -1;
    });
    for (int i = offset; const int loaded : out.read()) {
      EXPECT_EQ(loaded, i >= 0 && i < end - begin ? i : -1);
      ++i;
    }
  }
  munmap(pages, 3 * page);
}

TEST(Vectors, AnIntegerDivisionNeverTraps) {
  const std::vector<int2> operands{{7, 0}, {INT_MIN, -1}, {7, 2}};
  EXPECT_EQ(mapOnDevice(operands, [](int2 pair) { return pair.x / pair.y; }),
            (std::vector{-1, INT_MIN, 3}));
}

TEST(Vectors, BlocksThatTakeTurnsKeepTheirIndices) {
  constexpr unsigned kCount = 5000;
  const dim3 grid(23, 2);
  const DeviceBuffer<unsigned> out(2 * kCount);
  invoke<<<grid, 96>>>([out = out.data()] {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < kCount;
         i += gridDim.x * blockDim.x)
      out[blockIdx.y * kCount + i] += 1 + threadIdx.x + 1000 * blockIdx.x;
  });
  for (unsigned i = 0; const unsigned value : out.read()) {
    const unsigned thread = i++ % kCount % (grid.x * 96);
    ASSERT_EQ(value, 1 + thread % 96 + 1000 * (thread / 96));
  }
}

TEST(Vectors, AGridStrideLoopMeetsItsBarrier) {
  constexpr int kCount = 10007;
  std::vector<int> numbers(kCount);
  std::iota(numbers.begin(), numbers.end(), 0);
  const DeviceBuffer<int> in(numbers);
  const DeviceBuffer<int> total(1);
  invoke<<<3, 100>>>([in = in.data(), total = total.data()] {
    __shared__ int partial[100];
    int sum = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < kCount;
         i += gridDim.x * blockDim.x)
      sum += in[i];
    partial[threadIdx.x] = sum;
    __syncthreads();
    atomicAdd(total, partial[99 - threadIdx.x]);
  });
  EXPECT_EQ(total.read()[0], kCount * (kCount - 1) / 2);
}

TEST(Barriers, AFlagIsReadBeforeAnyWarpSetsItAnew) {
  const DeviceBuffer<int> rounds(96);
  invoke<<<1, 96>>>([rounds = rounds.data()] {
    __shared__ int goesOn;
    do {
      if (threadIdx.x == 0) goesOn = 0;
      __syncthreads();
      if (++rounds[threadIdx.x] < static_cast<int>(threadIdx.x % 5)) goesOn = 1;
      __syncthreads();
    } while (goesOn != 0);
  });
  EXPECT_EQ(rounds.read(), std::vector(96, 4));
}

TEST(LockStep, LanesSeeEachOthersPlainStoresInProgramOrder) {
  const DeviceBuffer<int> out(32);
  invoke<<<1, 32>>>([out = out.data()] {
    __shared__ int cells[32];
    const unsigned lane = threadIdx.x;
    cells[lane] = 1;
    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
      if (lane >= gap) cells[lane] += cells[lane - gap];
    }
    out[lane] = cells[31 - lane];
  });
  for (int lane = 0; const int sum : out.read()) EXPECT_EQ(sum, 32 - lane++);
}

TEST(LockStep, HoldsAfterLanesHaveWaitedApart) {
  const DeviceBuffer<int> out(32);
  invoke<<<1, 32>>>([out = out.data()] {
    __shared__ int cells[32];
    const unsigned lane = threadIdx.x;
    int value = 0;
    if (lane % 2 == 0) {
      value = __shfl_xor_sync(~0U, 1, 1);
    } else {
      value = __shfl_xor_sync(~0U, 1, 3);
    }
    cells[lane] = value;
    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
      if (lane >= gap) cells[lane] += cells[lane - gap];
    }
    out[lane] = cells[lane];
  });
  for (int lane = 0; const int sum : out.read()) EXPECT_EQ(sum, ++lane);
}

/// A scan in shared memory, whose results each block adds to two arrays.
__global__ void addScans(int offset, int active, int* counts, float* weights) {
  __shared__ int sums[128];
  const int t = static_cast<int>(threadIdx.x);
  int sum = t;
  for (int step = 1; step < 128; step *= 2) {
    sums[t] = sum;
    __syncthreads();
    if (t >= step) sum += sums[t - step];
    __syncthreads();
  }
  if (t >= active) return;
  atomicAdd(&counts[offset + t], sum);
  atomicAdd(&weights[offset + t], static_cast<float>(sum));
}

TEST(Vectors, ScansAndAtomicsOnNeighbours) {
  constexpr int kBlocks = 500;
  for (const auto& [offset, active] : {std::pair(0, 128), {1, 128}, {4, 77}}) {
    const DeviceBuffer<int> counts(std::vector<int>(140));
    const DeviceBuffer<float> weights(std::vector<float>(140));
    addScans<<<kBlocks, 128>>>(offset, active, counts.data(), weights.data());
    ASSERT_HIP(finishLaunches());
    std::vector<int> expected(140);
    for (int t = 0; t < active; ++t) expected[offset + t] = kBlocks * t * (t + 1) / 2;
    EXPECT_EQ(counts.read(), expected);
    EXPECT_EQ(weights.read(), std::vector<float>(expected.begin(), expected.end()));
  }
}

__global__ void sumInFirstThread(int* cells) {
  cells[threadIdx.x] = static_cast<int>(threadIdx.x);
  if (threadIdx.x == 0) cells[0] = cells[15] + cells[31];
}

TEST(Vectors, OneThreadSeesItsWarpsStoresToGlobalMemory) {
  if (const char* vectorises = std::getenv("HIPSPIRE_CPU_VECTORISE"); vectorises != nullptr)
    GTEST_SKIP() << "scalar code keeps lock step for shared memory alone";
  const DeviceBuffer<int> cells(std::vector<int>(64));
  sumInFirstThread<<<1, 64>>>(cells.data());
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(cells.read()[0], 46);
}

}  // namespace
}  // namespace hipspire::test
