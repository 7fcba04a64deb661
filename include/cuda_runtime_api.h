// CUDA's runtime API, for C and C++ under any compiler. Most of it is HIP's, under CUDA's names.
#ifndef HIPSPIRE_CUDA_RUNTIME_API_H
#define HIPSPIRE_CUDA_RUNTIME_API_H

// Programs test for this guard.
#define __CUDA_RUNTIME_API_H__

#include <driver_types.h>
#include <hipspire/cuda/hints.h>

#define CUDART_VERSION HIPSPIRE_CUDA_VERSION

#define make_cudaExtent make_hipExtent
#define make_cudaPitchedPtr make_hipPitchedPtr
#define make_cudaPos make_hipPos

// The names from before CUDA 4.
#define cudaThreadExit hipDeviceReset
#define cudaThreadGetCacheConfig hipDeviceGetCacheConfig
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetCacheConfig hipDeviceSetCacheConfig
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadSynchronize hipDeviceSynchronize

// HIP's functions of these names have other parameters or give other answers.
#undef cudaDeviceGetAttribute
#undef cudaDriverGetVersion
#undef cudaGetErrorName
#undef cudaGraphExecUpdate
#undef cudaGraphKernelNodeCopyAttributes
#undef cudaRuntimeGetVersion
#undef cudaStreamGetCaptureInfo

#define cudaDeviceGetAttribute hipspireDeviceGetAttribute
#define cudaStreamGetCaptureInfo hipStreamGetCaptureInfo_v2
#ifndef __cplusplus
#undef cudaGraphInstantiate
#define cudaGraphInstantiate hipGraphInstantiateWithFlags
#endif

static __inline__ cudaError_t cudaDriverGetVersion(int* version) {
  const cudaError_t status = hipDriverGetVersion(version);
  if (status == cudaSuccess) *version = CUDART_VERSION;
  return status;
}

static __inline__ cudaError_t cudaRuntimeGetVersion(int* version) {
  return cudaDriverGetVersion(version);
}

static __inline__ const char* cudaGetErrorName(cudaError_t error) {
#define CUDA_ERROR(name, value) \
  if (error == name) return #name;
#include <hipspire/cuda/runtime_errors.def>
#undef CUDA_ERROR
  return "unrecognized error code";
}

static __inline__ cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                                  cudaGraphExecUpdateResultInfo* info) {
  if (!info) return hipGraphExecUpdate(exec, graph, NULL, NULL);
  info->errorFromNode = NULL;
  return hipGraphExecUpdate(exec, graph, &info->errorNode, &info->result);
}

static __inline__ cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t dst,
                                                                cudaGraphNode_t src) {
  return hipGraphKernelNodeCopyAttributes(src, dst);
}

static __inline__ cudaError_t cudaInitDevice(int device, unsigned int deviceFlags,
                                             unsigned int flags) {
  hipCtx_t context;
  const cudaError_t status = flags & cudaInitDeviceFlagsAreValid
                                 ? hipDevicePrimaryCtxSetFlags(device, deviceFlags)
                                 : cudaSuccess;
  return status == cudaSuccess ? hipDevicePrimaryCtxRetain(&context, device) : status;
}

static __inline__ cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  if (!name) return cudaErrorInvalidValue;
  *name = hipKernelNameRefByPtr(kernel, NULL);
  return *name ? cudaSuccess : cudaErrorInvalidDeviceFunction;
}

#ifdef __cplusplus
extern "C++" {
#include <hipspire/cuda/other_versions.h>
}
#endif

#endif
