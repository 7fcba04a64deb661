#include "warps/thread_log.h"

namespace hipspire::test {
namespace {

template <typename T>
HOST_AND_DEVICE T valueOf(unsigned thread) {
  // Wide types get different bits in both halves.
  return static_cast<T>(sizeof(T) == 8 ? (thread + 1ULL) << 33 | thread : thread);
}

template <typename T>
__device__ bool shufflesWhole(unsigned thread) {
  return __shfl_xor_sync(kAllLanes, valueOf<T>(thread), 5) == valueOf<T>(thread ^ 5);
}

__device__ void shuffles(unsigned thread, Log& log) {
#pragma nounroll
  for (int width = 1; width <= 32; width *= 2) {
    log(__shfl_sync(kAllLanes, thread, thread * 7 % 37, width));
    log(__shfl_up_sync(kAllLanes, thread, 3, width));
    log(__shfl_down_sync(kAllLanes, thread, thread % 4, width));
    log(__shfl_xor_sync(kAllLanes, thread, 9, width));
  }
  log(shufflesWhole<unsigned char>(thread), shufflesWhole<short>(thread));
  log(shufflesWhole<long>(thread), shufflesWhole<unsigned long long>(thread));
  log(shufflesWhole<float>(thread), shufflesWhole<double>(thread));
}

TEST(Warps, ShufflesFollowTheirRuleForEachWidthAndType) {
  const auto expected = [](unsigned thread, Log& log) {
    const auto from = [&](Shuffle shuffle, unsigned operand, unsigned width) {
      return thread / kLanes * kLanes + sourceLane(shuffle, thread % kLanes, operand, width);
    };
    for (unsigned width = 1; width <= 32; width *= 2) {
      log(from(Shuffle::Index, thread * 7 % 37, width), from(Shuffle::Up, 3, width));
      log(from(Shuffle::Down, thread % 4, width), from(Shuffle::Xor, 9, width));
    }
    log(true, true, true, true, true, true);
  };
  expectLogs<shuffles>(96, expected);
  expectLogs<shuffles>({8, 4, 2}, expected);
}

__device__ void votes(unsigned thread, Log& log) {
  const unsigned lane = thread % kLanes;
  const unsigned half = lane < 16 ? 0xffff : 0xffff0000;
  log(__ballot_sync(kAllLanes, thread % 3 == 0), __ballot_sync(half, 1));
  log(__any_sync(half, lane == 20), __all_sync(half, lane != 3));
  log(__match_any_sync(kAllLanes, lane / 4), __match_any_sync(half, (lane % 2ULL) << 40));
  int allSame = 0;
  log(__match_all_sync(half, lane < 24 ? 1.0F : 2.0F, &allSame));
  log(allSame != 0, __reduce_add_sync(half, thread));
  log(__reduce_min_sync(half, int(lane) - 20), __reduce_max_sync(half, lane - 20));
  log(__reduce_or_sync(half, 1U << lane), __reduce_and_sync(half, ~(1U << lane)));
  log(__reduce_xor_sync(half, 3U << lane));
}

TEST(Warps, VotesMatchesAndReductionsKeepToTheirMask) {
  expectLogs<votes>(64, [](unsigned thread, Log& log) {
    const unsigned lane = thread % kLanes;
    const bool low = lane < 16;
    const unsigned half = low ? 0xffff : 0xffff0000;
    log(maskWhere([&](unsigned other) { return (thread - lane + other) % 3 == 0; }), half);
    log(!low, !low, 0xfU << lane / 4 * 4, half & 0x55555555U << lane % 2);
    log(low ? half : 0, low, sumOfRange(thread / 16 * 16, thread / 16 * 16 + 16));
    log(low ? -20 : -4, low ? -5 : -1, half, ~half, half ^ half << 1);
  });
}

__device__ __attribute__((noinline)) unsigned sumOfWarp(unsigned value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(kAllLanes, value, step);
  return value;
}

__device__ void divergentWarps(unsigned thread, Log& log) {
  if (thread < 32) log(sumOfWarp(thread));
  for (unsigned round = 0; round < thread / kLanes; ++round) log(sumOfWarp(round));
  if (thread % 2 == 0) {
    log(__shfl_sync(kAllLanes, thread, 1));
  } else {
    log(__shfl_sync(kAllLanes, thread + 1000, 0));
  }
  if (thread % kLanes < 16) log(__shfl_down_sync(0xffff, thread, 1, 16));
}

TEST(Warps, MeetInBranchesLoopsAndCalledFunctions) {
  expectLogs<divergentWarps>({16, 6}, [](unsigned thread, Log& log) {
    const unsigned first = thread / kLanes * kLanes;
    if (thread < 32) log(sumOfRange(0, 32));
    for (unsigned round = 0; round < thread / kLanes; ++round) log(32 * round);
    log(thread % 2 == 0 ? first + 1001 : first);
    if (thread % kLanes < 16) log(thread + (thread % kLanes < 15));
  });
}

__device__ void twiceFromOneLane(unsigned thread, Log& log) {
#pragma nounroll
  for (unsigned source = 0; source < 2; ++source) {
    const unsigned first = __shfl_sync(kAllLanes, thread, source);
    const unsigned second = __shfl_sync(kAllLanes, thread + 100, source);
    const unsigned third = __shfl_sync(kAllLanes, thread + 200, source);
    log(first, second, third, __shfl_sync(kAllLanes, thread + 300, source));
  }
}

TEST(Warps, ShufflesFromOneLaneEachGetTheirOwnValue) {
  expectLogs<twiceFromOneLane>(32,
                               [](unsigned, Log& log) { log(0, 100, 200, 300, 1, 101, 201, 301); });
}

/// Lanes that leave the inner loop early come to its ballot again, and wait there for the others.
__device__ void nestedLoops(unsigned thread, Log& log) {
  for (unsigned round = 0; round < gridDim.x; ++round) {
    unsigned mask = kAllLanes;
    for (unsigned step = 0;; ++step) {
      const bool stays = step < thread % 2 * gridDim.y;
      mask = __ballot_sync(mask, stays);
      log(mask);
      if (!stays) break;
    }
  }
}

TEST(Warps, LanesAtOneOperationWaitForTheirOwnMasks) {
  expectLogs<nestedLoops>(64, [](unsigned thread, Log& log) {
    constexpr unsigned kOdd = 0xaaaaaaaa;
    if (thread % 2 == 0) return log(kOdd, kOdd);
    log(kOdd, 0, kOdd, 0);
  });
}

__device__ void activeLanes(unsigned thread, Log& log) {
  log(__activemask(), __ballot_sync(kAllLanes, 1));
  if (thread % 3 == 0) log(__activemask());
}

TEST(Warps, ALastWarpHasOnlyItsOwnLanes) {
  expectLogs<activeLanes>(45, [](unsigned thread, Log& log) {
    const unsigned first = thread / kLanes * kLanes;
    const unsigned lanes = first == 0 ? kAllLanes : (1U << 13) - 1;
    log(lanes, lanes);
    if (thread % 3 == 0) log(lanes & maskWhere([&](unsigned i) { return (first + i) % 3 == 0; }));
  });
}

#if defined(__HIP__)
__device__ void withoutMasks(unsigned thread, Log& log) {
  log(__shfl_sync(~0ULL, thread, 2), __ballot_sync(~0ULL, 1) >> 32);
  if (thread % kLanes >= 8) return;
  log(__ballot(thread % 2), __any(thread == 33), __all(thread < 32));
  log(__shfl(thread, 7), __shfl_up(thread, 1), __shfl_down(thread, 1, 8), __shfl_xor(thread, 4));
}

TEST(Warps, HipsFormsTakeWideMasksOrNone) {
  expectLogs<withoutMasks>(64, [](unsigned thread, Log& log) {
    const unsigned lane = thread % kLanes;
    log(thread - lane + 2, 0);
    if (lane >= 8) return;
    log(0xaa, thread >= 32, thread < 32);
    log(thread - lane + 7, thread - (lane > 0), thread + (lane < 7), thread ^ 4);
  });
}

__device__ void amdsBuiltIns(unsigned thread, Log& log) {
  log(__builtin_amdgcn_perm(0x77665544, 0x33228100, 0x07040100),
      __builtin_amdgcn_perm(0, 0x8100, 0x0d0c0908));
  log(__builtin_amdgcn_sdot4(0x01ff, 0x0203, 10, false),
      __builtin_amdgcn_sudot4(false, 0xff, true, 0xff, 0, false),
      __builtin_amdgcn_sdot4(1, 1, INT_MAX, true));
  log(__builtin_amdgcn_readlane(thread, 3), __builtin_amdgcn_ds_bpermute(4 * (thread ^ 1), thread));
  if (thread % kLanes >= 5)
    log(__builtin_amdgcn_readfirstlane(thread), __builtin_amdgcn_ballot_w32(thread % 2));
}

TEST(Warps, AmdsPortableBuiltInsKeepTheirMeaning) {
  expectLogs<amdsBuiltIns>(64, [](unsigned thread, Log& log) {
    const unsigned first = thread / kLanes * kLanes;
    log(0x77448100, 0xff0000ff, 9, -255, INT_MAX, first + 3, thread ^ 1);
    if (thread % kLanes >= 5) log(first + 5, 0xaaaaaaa0);
  });
}
#endif

}  // namespace
}  // namespace hipspire::test
