// CUDA's asynchronous copies to shared memory. They copy at once, so there is never a wait.
#ifndef HIPSPIRE_CUDA_PIPELINE_H
#define HIPSPIRE_CUDA_PIPELINE_H

#include <cuda_runtime.h>

#if defined(__HIP__)
/// `bytes` is 4, 8 or 16, and both addresses are multiples of it. The last `zeros` are not read.
HIPSPIRE_DEVICE void __pipeline_memcpy_async(void* target, const void* source, size_t bytes,
                                             size_t zeros = 0) {
  if (zeros != 0) {
    memcpy(target, source, bytes - zeros);
    memset(static_cast<char*>(target) + bytes - zeros, 0, zeros);
  } else if (bytes == 16) {
    *static_cast<uint4*>(target) = *static_cast<const uint4*>(source);
  } else if (bytes == 8) {
    *static_cast<uint2*>(target) = *static_cast<const uint2*>(source);
  } else {
    memcpy(__builtin_assume_aligned(target, 4), __builtin_assume_aligned(source, 4), bytes);
  }
}
HIPSPIRE_DEVICE void __pipeline_commit() {}
HIPSPIRE_DEVICE void __pipeline_wait_prior(size_t /*batches*/) {}
#endif

#endif
