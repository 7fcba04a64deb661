// The block form for CPUs: one work-item runs the whole block, a warp at a time, each piece as a
// loop over lanes. There is one call of __block_run, since the kernel's code takes its place.
#define STATE
#include "bitcode/block_form/rules.h"

#define LIVE __block_array(kFirstOwnArray, 1)
/// The place of all the warp's live lanes, if that is known. There is nothing to choose then.
#define TOGETHER __block_array(kFirstOwnArray + 1, 1)

HELPER void publishOffers(u32 first, u32 group) {
  FOR_EACH_LANE(lane)(INBOX + first)[lane] = (OUTBOX + first)[lane] & -(group >> lane & 1);
}

/// Runs each lane of a group to its next cut. `place` is where all of them are, if that is known,
/// and so is the result.
HELPER u32 runGroup(u32 first, u32 group, u32 place, u32 tally, int* yields) {
  u32 common = kUnknownPlace;
  u32 lanes = place != kUnknownPlace ? group : 0;
  if (lanes == 0) place = PLACES[first + firstLane(group)];
  if (place & kOffers) publishOffers(first, group);
  if ((place & (kOffers | kTallies)) == (kOffers | kTallies)) tally = votesOf(INBOX + first);
  for (u32 rest = group; rest != 0;) {
    if (lanes == 0) {
      place = PLACES[first + firstLane(rest)];
      lanes = lanesWhere(PLACES + first, ~0U, place) & rest;
    }
    *yields |= kindOf(place) == kYieldCut;

    // Neighbouring lanes run in one loop, which needs no mask.
    const u32 begin = firstLane(lanes);
    const u32 neighbours = lanes & ~(lanes + (1U << begin));
    const u32 end = 32 - __builtin_clz(neighbours);
    const u32 reached = __block_run(place, first, begin, end, group, tally);
    common = rest == group || reached == common ? reached : kUnknownPlace;
    lanes &= ~neighbours;
    rest &= ~neighbours;
  }
  return common;
}

/// Runs a warp until it must wait. Returns whether it is polling, and so can go on later by itself.
HELPER int runWarp(u32 warp, int passesBarrier, u32 barrierCount, int* isStuck) {
  const u32 first = warp * 32;
  u32 live = LIVE[warp];
  u32 place = TOGETHER[warp];
  int yields = 0;
  for (; live != 0 && !yields; passesBarrier = 0) {
    u32 group = live;
    if (passesBarrier || (place != kUnknownPlace && (place & kOwnMasks) == 0)) {
      if (!passesBarrier && kindOf(place) == kBarrierCut) break;
      SPINS[warp] = TURNS[warp] = 0;
    } else {
      int waitsForLanes = 0;
      group = chooseLanes(warp, live, &waitsForLanes);
      *isStuck |= group == 0 && waitsForLanes;
      if (group == 0) break;
    }
    place = runGroup(first, group, place, barrierCount, &yields);
    if (group != live) place = kUnknownPlace;
    if (place == kExited) live = 0;
    if (place == kUnknownPlace) live = liveLanes(first);
  }
  LIVE[warp] = live;
  TOGETHER[warp] = place;
  return yields;
}

void __block_schedule(IN_SPACE(1) u32* stall, u32 kernelNumber) {
  for (u32 warp = 0; warp < warpCount(); ++warp) {
    LIVE[warp] = ~0U;
    TOGETHER[warp] = kStart;
  }
  if (threadCount() % 32 != 0) {
    LIVE[warpCount() - 1] = (1U << threadCount() % 32) - 1;
    FOR_EACH_LANE(lane) PLACES[threadCount() / 32 * 32 + lane] = kExited;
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
      isPolling |= runWarp(warp, passesBarrier, barrierCount, &isStuck);
      anyLive |= LIVE[warp];
      if (LIVE[warp] != 0) counts |= TOGETHER[warp] == kUnknownPlace || (TOGETHER[warp] & kTallies);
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
