// A warp is a subgroup of 32.
#include "bitcode/imports.h"

typedef u32 Exchange;

HELPER u32 laneId(void) { return __hipspire_thread_id_x() & 31; }
HELPER Exchange exchange(u32 mask, u32 value) { return (void)mask, value; }
HELPER u32 offeredBy(Exchange offers, u32 lane) { return sub_group_shuffle(offers, lane); }
HELPER u32 present(Exchange offers) { return (void)offers, ~0U; }
HELPER u32 vote(u32 mask, u32 predicate) { return (void)mask, sub_group_ballot(predicate != 0).x; }
HELPER void finish(void) {}

#include "bitcode/warp/uniform.h"
