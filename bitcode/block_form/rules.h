// CUDA's rules for which lanes of a warp go on next. Both schedulers follow them.
#pragma once

#include "bitcode/block_form/threads.h"

/// Runs the piece that starts at a place for the lanes from `begin` to before `end`, which is one
/// lane in the parallel form. Notes where each stops, and returns that place if it is the same for
/// all, or else kUnknownPlace.
u32 __block_run(u32 place, u32 firstOfWarp, u32 begin, u32 end, u32 group, u32 tally);

/// An array with a word for each thread of whole warps, or for each warp.
FIXED STATE u32* __block_array(u32 number, u32 isPerWarp);

#define PLACES __block_array(kPlacesArray, 0)
#define MASKS __block_array(kMasksArray, 0)
#define OUTBOX __block_array(kOutboxArray, 0)
#define INBOX __block_array(kInboxArray, 0)
/// Yields since the warp was last whole, and the place that was last let past its yielding lanes.
#define SPINS __block_array(kSpinsArray, 1)
#define TURNS __block_array(kTurnsArray, 1)

// Lanes that are ahead wait for those in a polling loop, as they would for any loop. But the
// pollers may be waiting for them, so after this many rounds they are let go, a step at a time.
enum { kPatience = 64, kLongPatience = 1 << 22 };

// These loops stay rolled so that the driver vectorises them.
#define FOR_EACH_LANE(lane) _Pragma("nounroll") for (i32 lane = 0; lane < 32; ++lane)

HELPER u32 threadCount(void) { return __block_size(0) * __block_size(1) * __block_size(2); }
HELPER u32 warpCount(void) { return (threadCount() + 31) / 32; }
HELPER u32 kindOf(u32 place) { return place & kKindBits; }
HELPER u32 firstLane(u32 lanes) { return __builtin_ctz(lanes); }

HELPER u32 lanesWhere(const STATE u32* words, u32 bits, u32 value) {
  u32 lanes = 0;
  FOR_EACH_LANE(lane) lanes |= (u32)((words[lane] & bits) == value) << lane;
  return lanes;
}

HELPER u32 liveLanes(u32 first) { return ~lanesWhere(PLACES + first, ~0U, kExited); }
HELPER u32 votesOf(const STATE u32* offers) { return ~lanesWhere(offers, ~0U, 0); }

HELPER u32 lowestPlace(const STATE u32* places, u32 lanes) {
  u32 lowest = ~0U;
  FOR_EACH_LANE(lane) {
    const u32 place = places[lane] | ((lanes >> lane & 1) - 1);
    lowest = place < lowest ? place : lowest;
  }
  return lowest;
}

/// How many of a warp's threads vote yes at a counting barrier.
HELPER u32 barrierVotes(u32 first) {
  const u32 counting = lanesWhere(PLACES + first, kKindBits | kTallies, kBarrierCut | kTallies);
  return __builtin_popcount(counting & votesOf(OUTBOX + first));
}

/// Those of `lanes` whose mask is complete, with their partners, who may be at another cut.
HELPER u32 completeGroups(u32 first, u32 lanes, u32 live) {
  const u32 waiting = lanesWhere(PLACES + first, kKindBits, kMaskedCut);
  u32 complete = 0;
  while (lanes != 0) {
    const u32 mask = MASKS[first + firstLane(lanes)] & live;
    const u32 partners = lanesWhere(MASKS + first, live, mask) & waiting;
    if ((mask & ~partners) == 0) complete |= partners;
    lanes &= ~partners;
  }
  return complete;
}

/// The lanes to run next; none if all wait. Sets `isStuck` if some wait for lanes of their own
/// warp.
HELPER u32 chooseLanes(u32 warp, u32 live, int* isStuck) {
  const u32 first = warp * 32;
  u32 open = ~lanesWhere(PLACES + first, kKindBits, kBarrierCut);
  u32 pollers = 0;
  while (open != 0) {
    const u32 place = lowestPlace(PLACES + first, open);
    u32 lanes = lanesWhere(PLACES + first, ~0U, place);
    open &= ~lanes;
    if (kindOf(place) == kMaskedCut && (lanes != live || (place & kOwnMasks) != 0))
      lanes = completeGroups(first, lanes, live);
    if (lanes == live) {
      SPINS[warp] = 0;
      return lanes;
    }
    if (lanes == 0) {
      *isStuck = 1;
    } else if (pollers == 0) {
      if (kindOf(place) != kYieldCut || ++SPINS[warp] < kPatience || SPINS[warp] % 2 == 0)
        return lanes;
      pollers = lanes;
    } else if (place > TURNS[warp] && ((place & kPatient) == 0 || SPINS[warp] >= kLongPatience)) {
      TURNS[warp] = place;
      return lanes;
    }
  }
  TURNS[warp] = 0;
  return pollers;
}
