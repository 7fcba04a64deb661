#include "bitcode/imports.h"

// hipspire-lower defines this as a constant.
u32 __hipspire_ptx_architecture(void);

// PTX packs the segment mask and the last readable lane into one operand.
#define SHUFFLE(name, mode, lastLane)                                                         \
  EXPORT u32 __hipspire_warp_##name(u32 mask, u32 value, u32 operand, u32 width) {            \
    return __nvvm_shfl_sync_##mode##_i32(mask, value, operand, (32 - width) << 8 | lastLane); \
  }
SHUFFLE(shuffle, idx, 31)
SHUFFLE(shuffle_up, up, 0)
SHUFFLE(shuffle_down, down, 31)
SHUFFLE(shuffle_xor, bfly, 31)

EXPORT u32 __hipspire_warp_ballot(u32 mask, u32 predicate) {
  return __nvvm_vote_ballot_sync(mask, predicate);
}
EXPORT u32 __hipspire_warp_any(u32 mask, u32 predicate) {
  return __nvvm_vote_any_sync(mask, predicate);
}
EXPORT u32 __hipspire_warp_all(u32 mask, u32 predicate) {
  return __nvvm_vote_all_sync(mask, predicate);
}
EXPORT u32 __hipspire_warp_match(u32 mask, u32 value) {
  return __nvvm_match_any_sync_i32(mask, value);
}
EXPORT u32 __hipspire_warp_active_mask(void) { return __nvvm_activemask(); }
EXPORT void __hipspire_warp_sync(u32 mask) { __nvvm_bar_warp_sync(mask); }

// Before sm_80 there is no reduction instruction.
#define REDUCE(name, instruction, T, step)                                                        \
  EXPORT u32 __hipspire_warp_reduce_##name(u32 mask, u32 value) {                                 \
    if (__hipspire_ptx_architecture() >= 80) return __nvvm_redux_sync_##instruction(value, mask); \
    u32 lanes = __nvvm_vote_ballot_sync(mask, 1) & mask;                                          \
    T result = __hipspire_warp_shuffle(mask, value, __builtin_ctz(lanes), 32);                    \
    while ((lanes &= lanes - 1) != 0) {                                                           \
      const T other = __hipspire_warp_shuffle(mask, value, __builtin_ctz(lanes), 32);             \
      result = step;                                                                              \
    }                                                                                             \
    return result;                                                                                \
  }
REDUCE(add, add, u32, result + other)
REDUCE(and, and, u32, result& other)
REDUCE(or, or, u32, result | other)
REDUCE(xor, xor, u32, result ^ other)
REDUCE(min_u32, umin, u32, other < result ? other : result)
REDUCE(max_u32, umax, u32, other > result ? other : result)
REDUCE(min_i32, min, i32, other < result ? other : result)
REDUCE(max_i32, max, i32, other > result ? other : result)
