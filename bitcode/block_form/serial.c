// The block form for CPUs: one work-item runs the whole block, a warp at a time, each piece as a
// loop over lanes. There is one call of __block_run, since the kernel's code takes its place.
#define STATE
#include "bitcode/block_form/rules.h"

HELPER void publishOffers(u32 first, u32 group) {
  FOR_EACH_LANE(lane)(INBOX + first)[lane] = (OUTBOX + first)[lane] & -(group >> lane & 1);
}

/// Runs a warp until it must wait. Returns whether it is polling, and so can go on later by itself.
HELPER int runWarp(u32 warp, u32 live, int passesBarrier, u32 barrierCount, int* isStuck) {
  const u32 first = warp * 32;
  for (u32 group = passesBarrier ? live : 0;; group = 0) {
    int waitsForLanes = 0;
    if (group == 0) group = chooseLanes(warp, live, &waitsForLanes);
    if (group == 0) {
      *isStuck |= waitsForLanes;
      return 0;
    }
    int yields = 0;
    for (u32 rest = group; rest != 0;) {
      u32 place = PLACES[first + firstLane(rest)];
      const u32 lanes = lanesWhere(PLACES + first, ~0U, place) & rest;
      int publishes = rest == group;
      rest &= ~lanes;
      yields |= kindOf(place) == kYieldCut;
      // While the whole warp moves from cut to cut as one, there is nothing to choose.
      do {
        if (publishes && kindOf(place) == kMaskedCut) publishOffers(first, group);
        const int votes = (place & (kOffers | kTallies)) == (kOffers | kTallies);
        place =
            __block_run(place, first, lanes, group, votes ? votesOf(INBOX + first) : barrierCount);
        publishes = 1;
      } while (lanes == live && place != kUnknownPlace && kindOf(place) <= kMaskedCut);
      if (lanes == live && kindOf(place) == kBarrierCut) return 0;
    }
    if (yields) return 1;
    live = liveLanes(first);
  }
}

void __block_schedule(IN_SPACE(1) u32* stall, u32 kernelNumber) {
#pragma nounroll
  for (u32 thread = 0; thread < warpCount() * 32; ++thread) {
    PLACES[thread] = thread < threadCount() ? kStart : kExited;
    MASKS[thread] = OUTBOX[thread] = 0;
  }
  int passesBarrier = 1;
  u32 barrierCount = 0;
  for (;;) {
    int isPolling = 0;
    int isStuck = 0;
    u32 anyLive = 0;
    int counts = 0;
#pragma nounroll
    for (u32 warp = 0; warp < warpCount(); ++warp) {
      if (passesBarrier) SPINS[warp] = TURNS[warp] = 0;
      const u32 live = liveLanes(warp * 32);
      if (live == 0) continue;
      isPolling |= runWarp(warp, live, passesBarrier, barrierCount, &isStuck);
      const u32 left = liveLanes(warp * 32);
      anyLive |= left;
      if (left != 0) counts |= PLACES[warp * 32 + firstLane(left)] & kTallies;
    }
    passesBarrier = !isPolling;
    if (isPolling) continue;
    if (isStuck) *stall = kernelNumber;
    if (isStuck || anyLive == 0) return;
    barrierCount = 0;
#pragma nounroll
    for (u32 warp = 0; counts && warp < warpCount(); ++warp)
      barrierCount += barrierVotes(warp * 32);
  }
}
