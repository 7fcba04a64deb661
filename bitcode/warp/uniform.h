// What the variants share that serve kernels whose whole block reaches each warp operation
// together. The runtime gives them only one-dimensional blocks of whole warps.
#pragma once

#include "bitcode/warp/operations.h"

EXPORT u32 __hipspire_warp_active_mask(void) { return ~0U; }

EXPORT void __hipspire_warp_sync(u32 mask) {
  (void)mask;
  __hipspire_thread_barrier();
}
