// Those of clang's built-in functions for AMD's GPUs whose meaning needs no such GPU, for waves of
// 32 lanes.
#ifndef HIPSPIRE_DETAIL_AMD_BUILTINS_H
#define HIPSPIRE_DETAIL_AMD_BUILTINS_H

#include <hip/detail/builtins.h>
#include <hip/detail/warp.h>

#define HIPSPIRE_AMD_BUILTIN HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE

/// A selector byte of 0 to 7 picks a byte, 8 to 11 the sign of a half, 12 gives 0 and more 0xff.
HIPSPIRE_AMD_BUILTIN unsigned __builtin_amdgcn_perm(unsigned high, unsigned low,
                                                    unsigned selectors) {
  const unsigned long long bytes = (unsigned long long)high << 32 | low;
  unsigned result = 0;
#pragma unroll
  for (int shift = 0; shift < 32; shift += 8) {
    const unsigned selector = selectors >> shift & 0xff;
    const unsigned isFull = selector < 12 ? bytes >> (16 * (selector & 3) + 15) & 1 : selector > 12;
    result |= (selector < 8 ? (unsigned)(bytes >> 8 * selector) & 0xff : isFull * 0xff) << shift;
  }
  return result;
}

HIPSPIRE_AMD_BUILTIN int __builtin_amdgcn_sudot4(bool xIsSigned, int x, bool yIsSigned, int y,
                                                 int sum, bool clamps) {
  long long total = sum;
#pragma unroll
  for (int shift = 0; shift < 32; shift += 8) {
    total += (xIsSigned ? (signed char)(x >> shift) : x >> shift & 0xff) *
             (long long)(yIsSigned ? (signed char)(y >> shift) : y >> shift & 0xff);
  }
  if (clamps && total != (int)total) return total < 0 ? -__INT_MAX__ - 1 : __INT_MAX__;
  return (int)total;
}
HIPSPIRE_AMD_BUILTIN int __builtin_amdgcn_sdot4(int x, int y, int sum, bool clamps) {
  return __builtin_amdgcn_sudot4(true, x, true, y, sum, clamps);
}

HIPSPIRE_AMD_BUILTIN unsigned __builtin_amdgcn_wavefrontsize() { return warpSize; }
HIPSPIRE_AMD_BUILTIN unsigned __builtin_amdgcn_ballot_w32(bool vote) {
  return (unsigned)__ballot(vote);
}
HIPSPIRE_AMD_BUILTIN int __builtin_amdgcn_readlane(int value, int lane) {
  return __shfl(value, lane);
}
HIPSPIRE_AMD_BUILTIN int __builtin_amdgcn_readfirstlane(int value) {
  const unsigned active = (unsigned)__activemask();
  return __shfl_sync(active, value, __builtin_ctz(active));
}
HIPSPIRE_AMD_BUILTIN int __builtin_amdgcn_ds_bpermute(int byteAddress, int value) {
  return __shfl(value, byteAddress >> 2);
}
HIPSPIRE_AMD_BUILTIN void __builtin_amdgcn_wave_barrier() { __syncwarp(__activemask()); }
HIPSPIRE_AMD_BUILTIN void __builtin_amdgcn_s_barrier() { __syncthreads(); }

#undef HIPSPIRE_AMD_BUILTIN

#endif
