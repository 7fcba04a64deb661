// The result of a host call.
#ifndef HIPSPIRE_DETAIL_ERROR_TYPES_H
#define HIPSPIRE_DETAIL_ERROR_TYPES_H

typedef enum hipError_t {
#define HIP_ERROR(name, value, text) name = value,
#include <hip/detail/errors.def>
#undef HIP_ERROR

  // Older spellings.
  hipErrorMemoryAllocation = hipErrorOutOfMemory,
  hipErrorInitializationError = hipErrorNotInitialized,
  hipErrorMapBufferObjectFailed = hipErrorMapFailed,
  hipErrorInvalidResourceHandle = hipErrorInvalidHandle,
} hipError_t;

enum {
  HIP_SUCCESS,
  HIP_ERROR_INVALID_VALUE,
  HIP_ERROR_NOT_INITIALIZED,
  HIP_ERROR_LAUNCH_OUT_OF_RESOURCES,
};

#endif
