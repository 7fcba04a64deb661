// No specification promises that an aligned vector of 16 bytes moves as one. NVIDIA's GPUs and
// x86 processors with AVX do it, and CUB's scans depend on that.
#pragma once

#include "bitcode/imports.h"

typedef u64 TwoWords __attribute__((ext_vector_type(2)));

EXPORT void __hipspire_atomic_load_u128(u64 address, u64 result, u32 space, u32 scope) {
  (void)scope;
  const TwoWords value = space == kSharedSpace   ? *(volatile IN_SPACE(3) TwoWords*)address
                         : space == kGlobalSpace ? *(volatile IN_SPACE(1) TwoWords*)address
                                                 : *(volatile TwoWords*)address;
  ((u64*)result)[0] = value.x;
  ((u64*)result)[1] = value.y;
}

EXPORT void __hipspire_atomic_store_u128(u64 address, u64 low, u64 high, u32 space, u32 scope) {
  (void)scope;
  const TwoWords value = {low, high};
  if (space == kSharedSpace) {
    *(volatile IN_SPACE(3) TwoWords*)address = value;
  } else if (space == kGlobalSpace) {
    *(volatile IN_SPACE(1) TwoWords*)address = value;
  } else {
    *(volatile TwoWords*)address = value;
  }
}
