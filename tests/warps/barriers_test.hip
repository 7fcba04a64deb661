#include "warps/thread_log.h"

namespace hipspire::test {
namespace {

__device__ void countingBarriers(unsigned thread, Log& log) {
  log(__syncthreads_count(thread % 3 == 0));
  log(__syncthreads_and(thread != 70) != 0, __syncthreads_or(thread == 70) != 0);
}

TEST(Barriers, CountTheirThreadsVotes) {
  expectLogs<countingBarriers>(100, [](unsigned, Log& log) { log(34, false, true); });
}

__device__ void afterReturns(unsigned thread, Log& log) {
  __shared__ unsigned values[50];
  if (thread >= 50) return;
  values[thread] = thread * thread;
  log(thread);
  __syncthreads();
  // The log is in global memory.
  log(values[49 - thread], (&log)[49 - 2 * int(thread)].notes[0]);
  if (thread >= 20) return;
  log(__syncthreads_count(thread % 2));
}

TEST(Barriers, OrderMemoryAfterSomeThreadsHaveReturned) {
  expectLogs<afterReturns>(128, [](unsigned thread, Log& log) {
    if (thread < 50) log(thread, (49 - thread) * (49 - thread), 49 - thread);
    if (thread < 20) log(10);
  });
}

__global__ void permute(int way, int rounds, unsigned* out) {
  __shared__ unsigned values[64];
  unsigned value = threadIdx.x;
  const auto takeFrom = [&](unsigned thread) {
    values[threadIdx.x] = value;
    __syncthreads();
    value = values[thread % 64];
    __syncthreads();
  };
  switch (way) {
    case 0:
      takeFrom(63 - threadIdx.x);
      break;
    case 1:
      for (int round = 0; round < rounds; ++round) takeFrom(threadIdx.x + 1);
      break;
    case 2:
      value = 7;
      break;
    default:
      return;
  }
  out[threadIdx.x] = value;
}

TEST(Barriers, MayLieInTheCasesOfASwitch) {
  const DeviceBuffer<unsigned> out(64);
  for (const auto& [way, expected] : {std::pair(0, 62U), {1, 4U}, {2, 7U}, {3, 7U}}) {
    permute<<<1, 64>>>(way, 3, out.data());
    ASSERT_HIP(finishLaunches());
    EXPECT_EQ(out.read()[1], expected) << "case " << way;
  }
}

__device__ void warpSynchronousSum(unsigned thread, Log& log) {
  __shared__ unsigned values[64];
  values[thread] = thread;
  __syncthreads();
  if (thread >= 32) return;
  volatile unsigned* shared = values;
#pragma unroll
  for (unsigned step = 32; step > 0; step /= 2)
    shared[thread] = shared[thread] + shared[thread + step];
  if (thread == 0) log(shared[0]);
}

TEST(Lockstep, VolatileSharedMemoryNeedsNoBarrierWithinAWarp) {
  expectLogs<warpSynchronousSum>(64, [](unsigned thread, Log& log) {
    if (thread == 0) log(sumOfRange(0, 64));
  });
}

__global__ void countUnderLock(int* lock, volatile unsigned* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

TEST(Progress, LanesOfOneWarpTakeALockInTurn) {
  const DeviceBuffer<int> lock(1);
  const DeviceBuffer<unsigned> count(1);
  countUnderLock<<<4, 64>>>(lock.data(), count.data());
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(count.read()[0], 256U);
}

__device__ void waitForLaterWarp(unsigned thread, Log& log) {
  __shared__ volatile unsigned totals[4];
  const unsigned warp = thread / kLanes;
  if (thread < 4) totals[thread] = thread == 3;
  __syncthreads();
  while (totals[warp + 1] == 0) {
  }
  __threadfence_block();
  log(totals[warp + 1]);
  if (thread % kLanes == 0) totals[warp] = totals[warp + 1] * 10;
}

TEST(Progress, AWarpSpinsOnALaterWarpsFlag) {
  expectLogs<waitForLaterWarp>(96, [](unsigned thread, Log& log) {
    log(thread < 32 ? 100 : thread < 64 ? 10 : 1);
  });
}

__global__ void sumInLastBlock(volatile unsigned* parts, unsigned* finished, unsigned* total) {
  parts[blockIdx.x] = blockIdx.x;
  __threadfence_system();
  if (atomicAdd(finished, 1) != gridDim.x - 1) return;
  __threadfence();
  for (unsigned block = 0; block < gridDim.x; ++block) *total += parts[block];
}

TEST(Fences, TheLastBlockSeesWhatTheOthersWrote) {
  const DeviceBuffer<unsigned> memory(502);
  sumInLastBlock<<<500, 1>>>(memory.data() + 2, memory.data() + 1, memory.data());
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(memory.read()[0], sumOfRange(0, 500));
}

__global__ void neverMeets() {
  if (threadIdx.x == 0) {
    __syncwarp();
  } else {
    __syncthreads();
  }
}

[[noreturn]] void exitWithErrorOfStall() {
  neverMeets<<<1, 32>>>();
  std::exit(finishLaunches() == hipErrorLaunchFailure ? 0 : 1);
}

// The error stays with the process, and NVIDIA's own barriers would hang.
TEST(Stall, AMaskThatCannotBeMetIsAnErrorThatNamesTheKernel) {
  hipDeviceProp_t device{};
  ASSERT_HIP(hipGetDeviceProperties(&device, 0));
  if (std::string_view(device.name).starts_with("NVIDIA")) GTEST_SKIP() << "no block form here";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exitWithErrorOfStall(), testing::ExitedWithCode(0), "neverMeets");
}

}  // namespace
}  // namespace hipspire::test
