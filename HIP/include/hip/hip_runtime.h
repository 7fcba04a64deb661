// All of HIP: the host API and, under hipcc, the kernel language.
#ifndef HIPSPIRE_HIP_RUNTIME_H
#define HIPSPIRE_HIP_RUNTIME_H

#include <hip/detail/arch_features.h>
#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>

#if defined(__HIP__)
#include <hip/detail/amd_builtins.h>
#include <hip/detail/atomics.h>
#include <hip/detail/builtins.h>
#include <hip/detail/warp.h>
#include <hip/device_functions.h>

/// Keeps the commas of a template's arguments from splitting a macro's.
#define HIP_KERNEL_NAME(...) __VA_ARGS__

#if defined(HIP_TEMPLATE_KERNEL_LAUNCH)
/// As a function it needs no HIP_KERNEL_NAME. The arguments' types choose among overloads.
template <typename... Arguments, typename Kernel = void (*)(Arguments...)>
void hipLaunchKernelGGL(Kernel kernel, const dim3& grid, const dim3& block, unsigned sharedBytes,
                        hipStream_t stream, Arguments... arguments) {
  kernel<<<grid, block, sharedBytes, stream>>>(arguments...);
}
#else
#define hipLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, ...) \
  (kernel)<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__)
#endif

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#endif

#endif
