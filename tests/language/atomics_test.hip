// Every atomic operation and type, in global and shared memory, under contention.
#include <algorithm>
#include <set>

#include "support/on_device.h"

namespace hipspire::test {
namespace {

constexpr int kThreads = 96;
constexpr int kBlocks = 40;

template <typename T>
struct Cells {
  T sum = 0, difference = 0, least = 50, most = 1, exchanged = 0, swapped = 0;
  T bits[3] = {T(-1), 0, 0};
  bool operator==(const Cells&) const = default;
};

struct All {
  Cells<int> i32;
  Cells<unsigned> u32;
  Cells<long long> i64;
  Cells<unsigned long long> u64;
  Cells<float> f32;
  unsigned increased = 0, decreased = 0;
  uint8_t bytes[4] = {};
  uint16_t shorts[2] = {};
  int ordered = 0;
  bool operator==(const All&) const = default;
};

template <typename T>
__host__ __device__ T operandOf(int rank) {
  return T(rank % 23) - (T(-1) < 0 ? 9 : 0);
}

template <typename T>
__device__ void update(Cells<T>& cells, int rank) {
  const T operand = operandOf<T>(rank);
  atomicAdd(&cells.sum, operand);
  atomicSub_system(&cells.difference, operand);
  atomicMin(&cells.least, operand);
  atomicMax_system(&cells.most, operand);
  atomicExch(&cells.exchanged, T(5));
  for (T expected = 0, seen;
       (seen = atomicCAS(&cells.swapped, expected, expected + 1)) != expected;)
    expected = seen;
  if constexpr (std::is_integral_v<T>) {
    atomicAnd(&cells.bits[0], ~(T(1) << rank % 20));
    atomicOr(&cells.bits[1], T(1) << rank % (sizeof(T) * 8 - 1));
    atomicXor(&cells.bits[2], T(rank) * 2654435);
  }
}

template <typename T>
void model(Cells<T>& cells, int rank) {
  const T operand = operandOf<T>(rank);
  cells.sum += operand;
  cells.difference -= operand;
  cells.least = std::min(cells.least, operand);
  cells.most = std::max(cells.most, operand);
  cells.exchanged = 5;
  cells.swapped += 1;
  if constexpr (std::is_integral_v<T>) {
    cells.bits[0] &= ~(T(1) << rank % 20);
    cells.bits[1] |= T(1) << rank % (sizeof(T) * 8 - 1);
    cells.bits[2] ^= T(rank) * 2654435;
  }
}

__device__ void update(All& all, int rank) {
  update(all.i32, rank % 800);
  update(all.u32, rank);
  update(all.i64, rank);
  update(all.u64, rank);
  update(all.f32, rank);
  atomicInc(&all.increased, 10);
  atomicDec(&all.decreased, 12);
  __atomic_fetch_add(&all.bytes[rank % 3], 3, __ATOMIC_RELAXED);
  __hip_atomic_fetch_max(&all.shorts[1], uint16_t(rank), __ATOMIC_RELAXED,
                         __HIP_MEMORY_SCOPE_AGENT);
  atomicCAS(&all.shorts[0], 0, 77);
  __atomic_store_n(&all.bytes[3], 9, __ATOMIC_RELEASE);
  __atomic_fetch_add(&all.ordered, __atomic_load_n(&all.bytes[3], __ATOMIC_ACQUIRE),
                     __ATOMIC_SEQ_CST);
}

void model(All& all, int rank) {
  model(all.i32, rank % 800);
  model(all.u32, rank);
  model(all.i64, rank);
  model(all.u64, rank);
  model(all.f32, rank);
  all.increased = (all.increased + 1) % 11;
  all.decreased = (all.decreased + 12) % 13;
  all.bytes[rank % 3] += 3;
  all.shorts[1] = rank;
  all.shorts[0] = 77;
  all.bytes[3] = 9;
  all.ordered += 9;
}

/// out[0] is updated by all threads; out[1] is what the last block did in shared memory.
template <typename State>
__global__ void contend(State* out) {
  alignas(State) __shared__ char storage[sizeof(State)];
  auto& shared = *reinterpret_cast<State*>(storage);
  if (threadIdx.x == 0) shared = State();
  __syncthreads();
  update(out[0], blockIdx.x * kThreads + threadIdx.x);
  update(shared, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0 && blockIdx.x == kBlocks - 1) out[1] = shared;
}

template <typename State>
void expectAsModel() {
  const DeviceBuffer<State> out(std::vector<State>(2));
  contend<<<kBlocks, kThreads>>>(out.data());
  ASSERT_HIP(finishLaunches());
  std::vector<State> expected(2);
  for (int rank = 0; rank < kBlocks * kThreads; ++rank) model(expected[0], rank);
  for (int rank = 0; rank < kThreads; ++rank) model(expected[1], rank);
  EXPECT_EQ(out.read(), expected);
}

TEST(Atomics, IntegersAndFloats) { expectAsModel<All>(); }

TEST(Atomics, Doubles) { expectAsModel<Cells<double>>(); }

__device__ __attribute__((noinline)) float takeTicket(float* counter) {
  return atomicAdd_block(counter, 1);
}

TEST(Atomics, EachThreadGetsItsOwnOldValueThroughAGenericPointer) {
  const DeviceBuffer<float> out(2 * kThreads + 1);
  invoke<<<1, kThreads>>>(
      [] __device__(float* tickets) {
        __shared__ float counter;
        counter = kThreads;
        __syncthreads();
        tickets[1 + threadIdx.x] = takeTicket(tickets);
        tickets[1 + kThreads + threadIdx.x] = takeTicket(&counter);
      },
      out.data());
  ASSERT_HIP(finishLaunches());
  const std::vector<float> got = out.read();
  const std::set<float> tickets(got.begin() + 1, got.end());
  EXPECT_EQ(tickets.size(), 2 * kThreads);
  EXPECT_EQ(*tickets.rbegin(), 2 * kThreads - 1);
}

}  // namespace
}  // namespace hipspire::test
