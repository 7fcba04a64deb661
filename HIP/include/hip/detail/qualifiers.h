// HIP's function and variable qualifiers. Under a host compiler they mean nothing.
#ifndef HIPSPIRE_DETAIL_QUALIFIERS_H
#define HIPSPIRE_DETAIL_QUALIFIERS_H

#if defined(__HIP__)
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

// How the headers declare their own small functions.
#define HIPSPIRE_DEVICE __device__ __forceinline__
#define HIPSPIRE_HOST_DEVICE __host__ __device__ __forceinline__

// Before a function that CUDA or ROCm lacks, or has only on some GPUs. Programs bring their own,
// and those win over a template instead of clashing with it.
#define HIPSPIRE_REPLACEABLE template <int __replaceable = 0>

#endif
