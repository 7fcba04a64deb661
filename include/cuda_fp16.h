// __half and __half2, which HIP has under the same names.
#ifndef HIPSPIRE_CUDA_FP16_H
#define HIPSPIRE_CUDA_FP16_H

#include <cuda_runtime.h>

#ifdef __cplusplus
#include <hip/hip_fp16.h>
#include <hipspire/cuda/half_names.inc>

using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
#endif

#endif
