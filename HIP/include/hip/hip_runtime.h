// All of HIP: the host API and, under hipcc, the kernel language.
#ifndef HIPSPIRE_HIP_RUNTIME_H
#define HIPSPIRE_HIP_RUNTIME_H

#include <hip/detail/arch_features.h>
#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>

#if defined(__HIP__)
#include <hip/detail/atomics.h>
#include <hip/detail/builtins.h>
#include <hip/detail/warp.h>
#include <hip/device_functions.h>

/// Keeps the commas of a template's arguments from splitting a macro's.
#define HIP_KERNEL_NAME(...) __VA_ARGS__

#define hipLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, ...) \
  (kernel)<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__)

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#endif

#endif
