// The types and constants of CUDA's runtime API. They are HIP's, under CUDA's names.
#ifndef HIPSPIRE_CUDA_DRIVER_TYPES_H
#define HIPSPIRE_CUDA_DRIVER_TYPES_H

// Programs test for this guard.
#define __DRIVER_TYPES_H__

#include <limits.h>

#include <hipspire/cuda/base.h>
#include <hipspire/cuda/runtime_names.inc>

// A type and not a macro, because it is a common name for a variable.
typedef hipError_t cudaError;
typedef hipUUID cudaUUID_t;
#define cudaDeviceAttr hipDeviceAttribute_t
#define cudaDeviceProp hipDeviceProp_t
#define cudaFuncCache hipFuncCache_t
#define cudaLimit hipLimit_t
#define cudaPointerAttributes hipPointerAttribute_t

#define cudaDeviceBlockingSync hipDeviceScheduleBlockingSync
#define cudaDeviceMask 0xff
#define cudaInitDeviceFlagsAreValid 0x1
#define cudaMemLocationTypeHost hipMemLocationTypeInvalid  // whatever is not a device
#define cudaPeerAccessDefault 0x0
#define cudaDevP2PAttrCudaArrayAccessSupported hipDevP2PAttrHipArrayAccessSupported

// Fields of cudaDeviceProp.
#define sparseCudaArraySupported sparseHipArraySupported
#define deferredMappingCudaArraySupported deferredMappingHipArraySupported

typedef enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100,
} cudaSharedCarveout;

typedef struct cudaGraphExecUpdateResultInfo_st {
  cudaGraphExecUpdateResult result;
  cudaGraphNode_t errorNode;
  cudaGraphNode_t errorFromNode;
} cudaGraphExecUpdateResultInfo;

#endif
