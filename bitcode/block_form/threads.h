// The imports as a thread of the block form sees them. The including file defines STATE, the
// address space of the block's state.
#pragma once

#include "bitcode/block_form/places.h"
#include "bitcode/imports.h"

// The block-form pass provides these.
#define FIXED __attribute__((const))
FIXED u32 __block_size(u32 axis);
FIXED u32 __block_warp(void);
FIXED u32 __block_lane(void);
/// The mask and the offer count only where the kind of cut has them.
__attribute__((nomerge)) void __block_cut(u32 kind, u32 mask, u32 offer);
/// A lane's offer at the last cut. Where that lies differs from piece to piece.
__attribute__((pure)) u32 __block_offered(u32 lane);
/// The lanes that were let go at the last cut, and its tally.
__attribute__((pure)) u32 __block_group(void);
__attribute__((pure)) u32 __block_tally(void);

HELPER u32 laneId(void) { return __block_lane(); }

/// Where rows are whole warps, only x depends on the lane, and simply enough for a vectoriser.
HELPER u32 rankAlong(u32 axis) {
  const u32 width = __block_size(0);
  const u32 early = width % 32 == 0 ? 0 : laneId();
  const u32 rank = __block_warp() * 32 + early;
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

EXPORT void __hipspire_thread_barrier(void) { __block_cut(kBarrierCut, 0, 0); }
EXPORT void __hipspire_thread_lockstep(void) { __block_cut(kMeetingCut, 0, 0); }
EXPORT void __hipspire_thread_yield(void) { __block_cut(kYieldCut, 0, 0); }

EXPORT u32 __hipspire_thread_barrier_count(u32 predicate) {
  __block_cut(kBarrierCut | kTallies, 0, predicate);
  return __block_tally();
}

EXPORT u32 __hipspire_warp_active_mask(void) {
  __block_cut(kMeetingCut | kPatient, 0, 0);
  return __block_group();
}

EXPORT void __hipspire_warp_sync(u32 mask) { __block_cut(kMaskedCut, mask, 0); }

/// The lanes that met.
typedef u32 Exchange;

HELPER Exchange exchange(u32 mask, u32 value) {
  __block_cut(kMaskedCut | kOffers, mask, value);
  return __block_group();
}

HELPER u32 vote(u32 mask, u32 predicate) {
  __block_cut(kMaskedCut | kOffers | kTallies, mask, predicate);
  return __block_tally();
}

HELPER u32 offeredBy(Exchange offers, u32 lane) { return (void)offers, __block_offered(lane & 31); }
HELPER u32 present(Exchange offers) { return offers; }
HELPER void finish(void) {}

#include "bitcode/warp/operations.h"
