// __hip_bfloat16 and __hip_bfloat162, for host and device.
#ifndef HIPSPIRE_HIP_BF16_H
#define HIPSPIRE_HIP_BF16_H

#include <hip/detail/narrow_formats.h>
#include <hip/hip_vector_types.h>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define HIPSPIRE_BUILTIN __bf16
#endif

#define HIPSPIRE_SCALAR __hip_bfloat16
#define HIPSPIRE_PAIR __hip_bfloat162
#define HIPSPIRE_RAW __hip_bfloat16_raw
#define HIPSPIRE_RAW_PAIR __hip_bfloat162_raw
#define HIPSPIRE_FORMAT __hipspire::Bfloat16Format
#define HIPSPIRE_NAME(before, after) before##bfloat16##after
#define HIPSPIRE_PAIR_FUNCTION HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE
#include <hip/detail/narrow_types.inc>

HIPSPIRE_REPLACEABLE HIPSPIRE_HOST_DEVICE __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 x) {
  return {x, x};
}

#define HIPRT_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define HIPRT_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define HIPRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define HIPRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define HIPRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define HIPRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define HIPRT_ONE_BF16 __ushort_as_bfloat16(0x3f80)

#endif
