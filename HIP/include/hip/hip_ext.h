// A launch that is timed by its own pair of events.
#ifndef HIPSPIRE_HIP_EXT_H
#define HIPSPIRE_HIP_EXT_H

#include <hip/hip_runtime_api.h>

#ifdef __cplusplus
template <typename... Parameters, typename... Arguments>
static inline void hipExtLaunchKernelGGL(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                         uint32_t sharedBytes, hipStream_t stream, hipEvent_t start,
                                         hipEvent_t stop, uint32_t flags,
                                         Arguments&&... arguments) {
  [&](Parameters... converted) {
    void* addresses[] = {(void*)__builtin_addressof(converted)..., nullptr};
    (void)hipExtLaunchKernel((const void*)kernel, grid, block, addresses, sharedBytes, stream,
                             start, stop, (int)flags);
  }(static_cast<Arguments&&>(arguments)...);
}
#endif

#endif
