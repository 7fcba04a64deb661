// HIP's host API, for C and C++ under any compiler. detail/functions.def lists the functions.
#ifndef HIPSPIRE_HIP_RUNTIME_API_H
#define HIPSPIRE_HIP_RUNTIME_API_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <hip/detail/device_types.h>
#include <hip/detail/error_types.h>
#include <hip/detail/graph_types.h>
#include <hip/driver_types.h>
#include <hip/hip_common.h>
#include <hip/linker_types.h>
#include <hip/surface_types.h>
#include <hip/texture_types.h>

#define HIP_SYMBOL(variable) variable
// The calling convention of a callback.
#define HIPRT_CB

#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM) || defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define HIPSPIRE_STREAM_LINKAGE(name) __asm__(#name "_spt")
#else
#define HIPSPIRE_STREAM_LINKAGE(name)
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define HIP_FUNCTION(status, result, name, parameters, arguments) \
  HIP_PUBLIC_API result name parameters;
#define HIP_STREAM_FUNCTION(status, result, name, parameters, arguments) \
  HIP_PUBLIC_API result name parameters HIPSPIRE_STREAM_LINKAGE(name);   \
  HIP_PUBLIC_API result name##_spt parameters;
#include <hip/detail/functions.def>

// What clang makes of <<<...>>>.
HIP_PUBLIC_API hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block,
                                                     size_t sharedBytes HIP_DEFAULT(0),
                                                     hipStream_t stream HIP_DEFAULT(nullptr))
    HIPSPIRE_STREAM_LINKAGE(__hipPushCallConfiguration);
HIP_PUBLIC_API hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes,
                                                    hipStream_t* stream);

#ifdef __cplusplus
}

// A caller may have put this header inside extern "C".
extern "C++" {
#include <hip/channel_descriptor.h>
#include <hip/detail/api_overloads.h>
}
#endif

#endif
