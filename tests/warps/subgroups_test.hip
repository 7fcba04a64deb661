// Ordinary warp code. A name's end tells the form that the kernel must take on a GPU with subgroups
// of 32, which tests/intel_gpu checks.

#include "warps/thread_log.h"

namespace hipspire::test {
namespace {

__device__ unsigned warpSum(unsigned value) {
  for (unsigned gap = 16; gap > 0; gap /= 2) value += __shfl_xor_sync(kAllLanes, value, gap);
  return value;
}

__device__ void lastStageOnSubgroups(unsigned thread, Log& log) {
  __shared__ unsigned values[64];
  values[thread] = thread;
  __syncthreads();
  if (thread < 32) log(warpSum(values[thread] + values[thread + 32]));
}

TEST(Subgroups, OneWarpFinishesASum) {
  expectLogs<lastStageOnSubgroups>({8, 8}, [](unsigned thread, Log& log) {
    if (thread < 32) log(sumOfRange(0, 64));
  });
}

__device__ void rowsOnSubgroups(unsigned thread, Log& log) {
  for (unsigned round = 0; round < thread / 32; ++round) log(warpSum(round));
  if (thread >= 80) return;
  log(__ballot_sync(kAllLanes, thread % 2 == 0));
}

TEST(Subgroups, WarpsLoopApartAndSomeLanesLeave) {
  expectLogs<rowsOnSubgroups>(96, [](unsigned thread, Log& log) {
    for (unsigned round = 0; round < thread / 32; ++round) log(32 * round);
    if (thread < 80) log(thread < 64 ? 0x55555555 : 0x5555);
  });
}

__device__ void votedMaskOnSubgroups(unsigned thread, Log& log) {
  const bool takesPart = thread % 3 == 0;
  const unsigned mask = __ballot_sync(kAllLanes, takesPart);
  if (takesPart) log(__shfl_sync(mask, thread, __ffs(mask) - 1));
  log(warpSum(1));
}

TEST(Subgroups, ABranchUsesTheBallotOfItsCondition) {
  expectLogs<votedMaskOnSubgroups>(64, [](unsigned thread, Log& log) {
    if (thread % 3 == 0) log(thread < 32 ? 0 : 33);
    log(32);
  });
}

__device__ void plainTreeOnSubgroups(unsigned thread, Log& log) {
  __shared__ unsigned cells[32];
  cells[threadIdx.x] = thread;
  __syncthreads();
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    if (threadIdx.x % (2 * gap) == 0) cells[threadIdx.x] += cells[threadIdx.x + gap];
  }
  __syncthreads();
  log(cells[0]);
}

TEST(Subgroups, LanesSeeEachOthersPlainSharedStoresInOrder) {
  expectLogs<plainTreeOnSubgroups>(32, [](unsigned, Log& log) { log(sumOfRange(0, 32)); });
}

__device__ void lockOnSubgroups(unsigned thread, Log& log) {
  __shared__ unsigned lock;
  __shared__ unsigned total;
  if (thread == 0) lock = total = 0;
  __syncthreads();
  unsigned share = thread;
  if (thread % 5 != 0) {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence_block();
    total += share;
    share *= 3;
    __threadfence_block();
    atomicExch(&lock, 0);
  }
  __syncthreads();
  log(total, share);
}

TEST(Subgroups, LanesContendForALock) {
  expectLogs<lockOnSubgroups>(40, [](unsigned thread, Log& log) {
    log(sumOfRange(0, 40) - 5 * sumOfRange(0, 8), thread % 5 != 0 ? 3 * thread : thread);
  });
}

__device__ unsigned cellsOfBlock[2][65];

/// A decoupled look-back, as in a radix sort: each cell holds its own count, or the sum so far.
__device__ void lookBackOnSubgroups(unsigned thread, Log& log) {
  constexpr unsigned kIsSum = 1U << 31;
  volatile unsigned* cells = cellsOfBlock[blockIdx.x];
  if (thread == 0) cells[0] = kIsSum;
  cells[thread + 1] = thread % 4 == 3 ? kIsSum | sumOfRange(0, thread + 2) : thread + 1;
  __syncthreads();
  unsigned sum = thread + 1;
  unsigned mask = kAllLanes;
  for (unsigned cell = thread;; --cell) {
    unsigned seen = 0;
    while (seen == 0) seen = cells[cell];
    sum += seen & ~kIsSum;
    mask = __ballot_sync(mask, seen < kIsSum);
    if (seen >= kIsSum) break;
  }
  cells[thread + 1] = kIsSum | sum;
  __syncthreads();
  log(sum, cells[64 - thread] & ~kIsSum);
}

TEST(Subgroups, LanesLookBackOverDifferentDistances) {
  expectLogs<lookBackOnSubgroups>(64, [](unsigned thread, Log& log) {
    log(sumOfRange(0, thread + 2), sumOfRange(0, 65 - thread));
  });
}

__device__ void twoSitesInBlockForm(unsigned thread, Log& log) {
  if (thread % 2 == 0) {
    log(__shfl_xor_sync(kAllLanes, thread, 1));
  } else {
    log(7, __shfl_xor_sync(kAllLanes, 100 + thread, 1));
  }
}

TEST(Subgroups, LanesMeetFromTwoBranches) {
  expectLogs<twoSitesInBlockForm>(32, [](unsigned thread, Log& log) {
    thread % 2 == 0 ? log(101 + thread) : log(7, thread - 1);
  });
}

__device__ void plainFlagInBlockForm(unsigned thread, Log& log) {
  __shared__ unsigned flag;
  if (thread == 0) flag = 0;
  __syncthreads();
  if (thread == 0) {
    // NOLINTNEXTLINE(bugprone-infinite-loop): another thread sets it
    while (flag == 0) __threadfence_block();
    log(flag);
  } else if (thread == 33) {
    flag = 5;
  }
}

TEST(Subgroups, AThreadPollsAPlainFlagAcrossAFence) {
  expectLogs<plainFlagInBlockForm>(64, [](unsigned thread, Log& log) {
    if (thread == 0) log(5);
  });
}

}  // namespace
}  // namespace hipspire::test
