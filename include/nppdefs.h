// The types of NPP's element-wise arithmetic on signals, which is all of NPP that Hipspire has.
#pragma once

#include <cuda_runtime.h>

typedef float Npp32f;
typedef double Npp64f;

typedef enum {
  NPP_CUDA_KERNEL_EXECUTION_ERROR = -1000,
  NPP_NULL_POINTER_ERROR = -8,
  NPP_SIZE_ERROR = -6,
  NPP_NO_ERROR = 0,
  NPP_SUCCESS = 0,
} NppStatus;

typedef struct {
  cudaStream_t hStream;
  int nCudaDeviceId;
  int nMultiProcessorCount;
  int nMaxThreadsPerMultiProcessor;
  int nMaxThreadsPerBlock;
  size_t nSharedMemPerBlock;
  int nCudaDevAttrComputeCapabilityMajor;
  int nCudaDevAttrComputeCapabilityMinor;
  unsigned int nStreamFlags;
  int nReserved0;
} NppStreamContext;
