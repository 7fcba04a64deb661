// __half and __half2, for host and device. Results are the same whether or not a device has fp16.
#ifndef HIPSPIRE_HIP_FP16_H
#define HIPSPIRE_HIP_FP16_H

#include <hip/detail/narrow_formats.h>
#include <hip/hip_vector_types.h>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define HIPSPIRE_BUILTIN _Float16
#endif
#if defined(__HIP_NO_HALF_OPERATORS__) || defined(__CUDA_NO_HALF_OPERATORS__)
#define HIPSPIRE_NO_OPERATORS
#endif
#if defined(__HIP_NO_HALF_OPERATORS__) || defined(__CUDA_NO_HALF2_OPERATORS__)
#define HIPSPIRE_NO_PAIR_OPERATORS
#endif

#define HIPSPIRE_SCALAR __half
#define HIPSPIRE_PAIR __half2
#define HIPSPIRE_RAW __half_raw
#define HIPSPIRE_RAW_PAIR __half2_raw
#define HIPSPIRE_FORMAT __hipspire::HalfFormat
#define HIPSPIRE_NAME(before, after) before##half##after
#define HIPSPIRE_PAIR_FUNCTION HIPSPIRE_HOST_DEVICE
#include <hip/detail/narrow_types.inc>

HIPSPIRE_HOST_DEVICE __half2 __half2half2(__half x) { return {x, x}; }

using half = __half;
using half2 = __half2;

#define HIPRT_INF_FP16 __ushort_as_half(0x7c00)
#define HIPRT_NAN_FP16 __ushort_as_half(0x7fff)
#define HIPRT_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define HIPRT_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define HIPRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define HIPRT_ZERO_FP16 __ushort_as_half(0x0000)
#define HIPRT_ONE_FP16 __ushort_as_half(0x3c00)

#endif
