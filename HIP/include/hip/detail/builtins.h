// The built-in variables, barriers and fences.
#ifndef HIPSPIRE_DETAIL_BUILTINS_H
#define HIPSPIRE_DETAIL_BUILTINS_H

#include <hip/detail/launch_types.h>

#define HIPSPIRE_INDEX_AXIS(special, axis)                \
  __declspec(property(get = __get_##axis)) unsigned axis; \
  static HIPSPIRE_DEVICE unsigned __get_##axis() {        \
    return __nvvm_read_ptx_sreg_##special##_##axis();     \
  }

#define HIPSPIRE_INDEX(name, special)                                 \
  struct __hipspire_##name {                                          \
    HIPSPIRE_INDEX_AXIS(special, x)                                   \
    HIPSPIRE_INDEX_AXIS(special, y)                                   \
    HIPSPIRE_INDEX_AXIS(special, z)                                   \
    HIPSPIRE_DEVICE operator dim3() const { return dim3(x, y, z); }   \
    HIPSPIRE_DEVICE operator uint3() const { return uint3{x, y, z}; } \
  };                                                                  \
  static constexpr __device__ __hipspire_##name name {}

HIPSPIRE_INDEX(threadIdx, tid);
HIPSPIRE_INDEX(blockIdx, ctaid);
HIPSPIRE_INDEX(blockDim, ntid);
HIPSPIRE_INDEX(gridDim, nctaid);

#undef HIPSPIRE_INDEX
#undef HIPSPIRE_INDEX_AXIS

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

static constexpr int warpSize = 32;

/// The thread's number within its block; each 32 in a row are a warp.
HIPSPIRE_DEVICE unsigned __hipspire_rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// __syncthreads itself is one of clang's built-in functions.
extern "C" __device__ unsigned __hipspire_thread_barrier_count(unsigned predicate);

HIPSPIRE_DEVICE int __syncthreads_count(int predicate) {
  return (int)__hipspire_thread_barrier_count(predicate != 0);
}
HIPSPIRE_DEVICE int __syncthreads_and(int predicate) {
  return __syncthreads_count(!predicate) == 0;
}
HIPSPIRE_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }

HIPSPIRE_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
HIPSPIRE_DEVICE void __threadfence() { __nvvm_membar_gl(); }
HIPSPIRE_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

#endif
