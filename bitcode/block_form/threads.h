// The imports as a thread of the block form sees them. The including file defines STATE, the
// address space of the block's state.
#pragma once

#include "bitcode/block_form/places.h"
#include "bitcode/imports.h"

// The block-form pass provides these.
#define FIXED __attribute__((const))
FIXED u32 __block_size(u32 axis);
/// An array with a word for each thread of whole warps, or for each warp.
FIXED STATE u32* __block_array(u32 number, u32 isPerWarp);
FIXED u32 __block_first_of_warp(void);
FIXED u32 __block_lane(void);
__attribute__((nomerge)) void __block_cut(u32 kind);
/// The lanes that were let go at the last cut, and its tally.
__attribute__((pure)) u32 __block_group(void);
__attribute__((pure)) u32 __block_tally(void);

#define PLACES __block_array(0, 0)
#define MASKS __block_array(1, 0)
#define OUTBOX __block_array(2, 0)
/// A copy, since a lane may make its next offer before the others have read this one.
#define INBOX __block_array(3, 0)

HELPER u32 laneId(void) { return __block_lane(); }
HELPER STATE u32* ofWarp(STATE u32* array) { return array + __block_first_of_warp(); }

/// Where rows are whole warps, only x depends on the lane, and simply enough for a vectoriser.
HELPER u32 rankAlong(u32 axis) {
  const u32 width = __block_size(0);
  const u32 early = width % 32 == 0 ? 0 : laneId();
  const u32 rank = __block_first_of_warp() + early;
  if (axis == 1) return rank / width % __block_size(1);
  if (axis == 2) return rank / (width * __block_size(1)) % __block_size(2);
  const int isFlat = __block_size(1) * __block_size(2) == 1;
  return (i32)(isFlat ? rank : rank % width) + (i32)(laneId() - early);
}

#define AXIS(axis, number)                                                   \
  EXPORT u32 __hipspire_thread_id_##axis(void) { return rankAlong(number); } \
  EXPORT u32 __hipspire_thread_block_size_##axis(void) { return __block_size(number); }
AXIS(x, 0)
AXIS(y, 1)
AXIS(z, 2)

EXPORT void __hipspire_thread_barrier(void) { __block_cut(kBarrierCut); }
EXPORT void __hipspire_thread_lockstep(void) { __block_cut(kMeetingCut); }
EXPORT void __hipspire_thread_yield(void) { __block_cut(kYieldCut); }

EXPORT u32 __hipspire_thread_barrier_count(u32 predicate) {
  ofWarp(OUTBOX)[laneId()] = predicate;
  __block_cut(kBarrierCut | kTallies);
  return __block_tally();
}

EXPORT u32 __hipspire_warp_active_mask(void) {
  __block_cut(kMeetingCut | kPatient);
  return __block_group();
}

#define MEET(mask, flags) (ofWarp(MASKS)[laneId()] = mask, __block_cut(kMaskedCut | flags))

EXPORT void __hipspire_warp_sync(u32 mask) { MEET(mask, 0); }

/// The lanes that met.
typedef u32 Exchange;

HELPER Exchange exchange(u32 mask, u32 value) {
  ofWarp(OUTBOX)[laneId()] = value;
  MEET(mask, kOffers);
  return __block_group();
}

HELPER u32 vote(u32 mask, u32 predicate) {
  ofWarp(OUTBOX)[laneId()] = predicate;
  MEET(mask, kOffers | kTallies);
  return __block_tally();
}

HELPER u32 offeredBy(Exchange offers, u32 lane) { return (void)offers, ofWarp(INBOX)[lane & 31]; }
HELPER u32 present(Exchange offers) { return offers; }
HELPER void finish(void) {}

#include "bitcode/warp/operations.h"
