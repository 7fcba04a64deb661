// The block form for GPUs: a work-item for each thread. In every round each warp's first lane
// chooses who goes on, and those run one piece; the work-group's barriers lie between, where all
// reach them.
#define STATE IN_SPACE(3)
#include "bitcode/block_form/rules.h"

// The device's own, which the pass puts back.
FIXED u32 __block_work_item(void);
void __block_work_group_barrier(void);

#define GROUPS __block_array(kFirstOwnArray, 1)
#define LIVE __block_array(kFirstOwnArray + 1, 1)
#define STUCK __block_array(kFirstOwnArray + 2, 1)
#define COUNTS __block_array(kFirstOwnArray + 3, 1)

HELPER u32 anyOfWarps(const STATE u32* words) {
  u32 any = 0;
  for (u32 warp = 0; warp < warpCount(); ++warp) any |= words[warp];
  return any;
}

HELPER u32 sumOfWarps(const STATE u32* words) {
  u32 sum = 0;
  for (u32 warp = 0; warp < warpCount(); ++warp) sum += words[warp];
  return sum;
}

void __block_schedule(IN_SPACE(1) u32* stall, u32 kernelNumber) {
  const u32 thread = __block_work_item();
  const u32 warp = thread / 32;
  const u32 lane = thread % 32;
  const u32 first = warp * 32;
  if (lane == 0) {
    FOR_EACH_LANE(each) {
      PLACES[first + each] = first + each < threadCount() ? kStart : kExited;
      MASKS[first + each] = OUTBOX[first + each] = INBOX[first + each] = 0;
    }
    SPINS[warp] = TURNS[warp] = 0;
  }
  for (;;) {
    __block_work_group_barrier();
    if (lane == 0) {
      int isStuck = 0;
      LIVE[warp] = liveLanes(first);
      GROUPS[warp] = chooseLanes(warp, LIVE[warp], &isStuck);
      STUCK[warp] = isStuck;
      COUNTS[warp] = GROUPS[warp] == 0 ? barrierVotes(first) : 0;
    }
    __block_work_group_barrier();
    const int passesBarrier = anyOfWarps(GROUPS) == 0;
    const int stalls = passesBarrier & (anyOfWarps(STUCK) != 0);
    const int isOver = stalls | (anyOfWarps(LIVE) == 0);
    const u32 group = passesBarrier ? LIVE[warp] : GROUPS[warp];
    const u32 runs = group >> lane & 1;
    INBOX[thread] = OUTBOX[thread] & -runs;
    if (stalls) *stall = kernelNumber;
    if (passesBarrier && lane == 0) SPINS[warp] = 0;
    __block_work_group_barrier();
    if (isOver) return;
    if (runs) {
      const u32 place = PLACES[thread];
      u32 tally = 0;
      if (place & kTallies) tally = passesBarrier ? sumOfWarps(COUNTS) : votesOf(INBOX + first);
      __block_run(place, first, lane, lane + 1, group, tally);
    }
  }
}
