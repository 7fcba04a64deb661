// What Thrust, CUB and libcu++ expect of their compiler, beyond CUDA's headers.
#ifndef HIPSPIRE_CUDA_CCCL_H
#define HIPSPIRE_CUDA_CCCL_H

#include <hipspire/cuda/version.h>

#if !defined(__CUDACC__)
// Under hipcc. HIP's header comes first, so that the vector types keep their operators.
#include <hip/hip_runtime.h>

#define __CUDACC__ 1
#if defined(__HIP_DEVICE_COMPILE__)
#define __CUDA_ARCH__ HIPSPIRE_CUDA_ARCH
#endif
#include <cuda_runtime.h>

// The program's sets of lanes keep HIP's 64 bits.
#undef __activemask
#undef __ballot
#undef __ballot_sync
#undef __match_any_sync
#undef __match_all_sync
#endif

// CUB's ranges need parts of NVTX that ours lacks, and would slow each compilation.
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif

// Kernels cannot launch kernels, which CUB would assume under separate compilation.
#ifndef CUB_DISABLE_CDP
#define CUB_DISABLE_CDP
#endif

// Or libcu++ would ask, at each atomic, whether the object is a local variable.
#ifndef _LIBCUDACXX_ATOMIC_UNSAFE_AUTOMATIC_STORAGE
#define _LIBCUDACXX_ATOMIC_UNSAFE_AUTOMATIC_STORAGE
#endif

#endif
