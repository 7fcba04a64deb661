// Stands in front of the header in which Thrust, CUB and libcu++ learn what compiles them. They are
// to see clang compiling CUDA, whose rules for host and device code differ from nvcc's.
#pragma once
#pragma GCC system_header

#include "../../../namespaces.h"

#if defined(__HIP__)
#include <hipspire/cuda/cccl.h>

#pragma push_macro("__NVCC__")
#pragma push_macro("__CUDA__")
#undef __NVCC__
#define __CUDA__ 1
#include_next <cuda/std/__cccl/compiler.h>
#include <nv/target>
#pragma pop_macro("__CUDA__")
#pragma pop_macro("__NVCC__")

// Its own definition needs <cuda.h>, which clang includes before every CUDA source and nvcc does
// not.
#undef _CCCL_CUDACC
#define _CCCL_CUDACC HIPSPIRE_CUDA_VERSION
#else
#include_next <cuda/std/__cccl/compiler.h>
#endif
