// CUDA's hints about caches and its limits on launches from kernels. CUDA may ignore them, and so
// do we; reading one back gives zero.
#ifndef HIPSPIRE_CUDA_HINTS_H
#define HIPSPIRE_CUDA_HINTS_H

#include <driver_types.h>

#define cudaLimitDevRuntimeSyncDepth ((cudaLimit)3)
#define cudaLimitDevRuntimePendingLaunchCount ((cudaLimit)4)
#define cudaLimitMaxL2FetchGranularity ((cudaLimit)5)
#define cudaLimitPersistingL2CacheSize ((cudaLimit)6)

#define cudaStreamAttrID cudaLaunchAttributeID
#define cudaStreamAttrValue cudaLaunchAttributeValue
#define cudaStreamAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaStreamAttributePriority cudaLaunchAttributePriority

static __inline__ int hipspireIsHint(cudaLimit limit) {
  return limit >= cudaLimitDevRuntimeSyncDepth && limit <= cudaLimitPersistingL2CacheSize;
}

#undef cudaDeviceSetLimit
static __inline__ cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return hipspireIsHint(limit) ? cudaSuccess : hipDeviceSetLimit(limit, value);
}

#undef cudaDeviceGetLimit
static __inline__ cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  if (!value || !hipspireIsHint(limit)) return hipDeviceGetLimit(value, limit);
  *value = 0;
  return cudaSuccess;
}

static __inline__ cudaError_t cudaCtxResetPersistingL2Cache(void) { return cudaSuccess; }

static __inline__ cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID name,
                                                     const cudaStreamAttrValue* value) {
  unsigned int flags;
  if (!value ||
      (name != cudaStreamAttributeAccessPolicyWindow && name != cudaStreamAttributePriority)) {
    return cudaErrorInvalidValue;
  }
  return hipStreamGetFlags(stream, &flags);  // which checks the stream
}

static __inline__ cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID name,
                                                     cudaStreamAttrValue* value) {
  const cudaError_t status = cudaStreamSetAttribute(stream, name, value);
  if (status != cudaSuccess) return status;
  memset(value, 0, sizeof(*value));
  return name == cudaStreamAttributePriority ? hipStreamGetPriority(stream, &value->priority)
                                             : cudaSuccess;
}

#endif
