// Each thread of a kernel notes some numbers, and the host says what they must be.
#pragma once

#include <hip/hip_runtime.h>

#include "support/hip_test.h"
#include "warps/lane_rules.h"

namespace hipspire::test {

struct Log {
  static constexpr unsigned kRoom = 63;
  unsigned count;
  unsigned notes[kRoom];

  template <typename... Numbers>
  __host__ __device__ void operator()(Numbers... numbers) {
    ((notes[count++] = static_cast<unsigned>(numbers)), ...);
  }
};

__device__ inline unsigned rankInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

template <void (*body)(unsigned thread, Log&)>
__global__ void logEachThread(Log* logs) {
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  body(rankInBlock(), logs[blockIdx.x * threads + rankInBlock()]);
}

/// Runs two blocks, which must both note what `expected` does for each thread's rank.
template <void (*body)(unsigned thread, Log&), typename Expected>
void expectLogs(dim3 block, Expected expected) {
  const unsigned threads = block.x * block.y * block.z;
  const DeviceBuffer<Log> logs(2 * threads);
  logEachThread<body><<<2, block>>>(logs.data());
  ASSERT_HIP(finishLaunches());
  unsigned thread = 0;
  for (const Log& actual : logs.read()) {
    Log wanted{};
    expected(thread, wanted);
    ASSERT_EQ(std::vector(actual.notes, actual.notes + actual.count),
              std::vector(wanted.notes, wanted.notes + wanted.count))
        << "thread " << thread << " of " << block.x << " x " << block.y << " x " << block.z;
    thread = (thread + 1) % threads;
  }
}

/// The sum of the numbers from `first` to before `end`.
constexpr unsigned sumOfRange(unsigned first, unsigned end) {
  return (first + end - 1) * (end - first) / 2;
}

/// The mask of the lanes for which `holds` is true.
template <typename Predicate>
unsigned maskWhere(Predicate holds) {
  unsigned mask = 0;
  for (unsigned i = 0; i < kLanes; ++i) mask |= unsigned{holds(i)} << i;
  return mask;
}

}  // namespace hipspire::test
