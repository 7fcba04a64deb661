// The common part of CUDA's driver API, for C and C++ under any compiler.
#ifndef HIPSPIRE_CUDA_H
#define HIPSPIRE_CUDA_H

// Programs test for this guard.
#define __cuda_cuda_h__

#include <stdlib.h>

#include <hipspire/cuda/base.h>

#define CUDA_VERSION HIPSPIRE_CUDA_VERSION

// A type of its own, because programs overload on it and on cudaError_t.
typedef enum cudaError_enum {
#define CUDA_ERROR(name, value) name = value,
#include <hipspire/cuda/driver_errors.def>
#undef CUDA_ERROR
} CUresult;

typedef unsigned long long CUdeviceptr;
typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;

typedef hipArray_t CUarray;
typedef hipCtx_t CUcontext;
typedef hipDevice_t CUdevice;
typedef hipEvent_t CUevent;
typedef hipFunction_t CUfunction;
typedef hipGraph_t CUgraph;
typedef hipGraphExec_t CUgraphExec;
typedef hipHostFn_t CUhostFn;
typedef hipLinkState_t CUlinkState;
typedef hipModule_t CUmodule;
typedef hipStream_t CUstream;
typedef hipTextureObject_t CUtexObject;

typedef hipArray_Format CUarray_format;
typedef hipComputeMode CUcomputemode;
typedef hipDeviceAttribute_t CUdevice_attribute;
typedef hipDeviceP2PAttr CUdevice_P2PAttribute;
typedef hipFuncCache_t CUfunc_cache;
typedef hipFunction_attribute CUfunction_attribute;
typedef hipJitInputType CUjitInputType;
typedef hipJitOption CUjit_option;
typedef hipLimit_t CUlimit;
typedef hipMemoryType CUmemorytype;
typedef hipPointer_attribute CUpointer_attribute;
typedef hipSharedMemConfig CUsharedconfig;
typedef HIP_ARRAY_DESCRIPTOR CUDA_ARRAY_DESCRIPTOR;
typedef HIP_ARRAY3D_DESCRIPTOR CUDA_ARRAY3D_DESCRIPTOR;
typedef HIP_RESOURCE_VIEW_DESC CUDA_RESOURCE_VIEW_DESC;
typedef HIP_TEXTURE_DESC CUDA_TEXTURE_DESC;
typedef HIPaddress_mode CUaddress_mode;
typedef HIPfilter_mode CUfilter_mode;
typedef HIPresourcetype CUresourcetype;
typedef hipMemAccessDesc CUmemAccessDesc;
typedef hipMemAllocationGranularity_flags CUmemAllocationGranularity_flags;
typedef hipMemAllocationHandleType CUmemAllocationHandleType;
typedef hipMemAllocationProp CUmemAllocationProp;
typedef hipMemGenericAllocationHandle_t CUmemGenericAllocationHandle;
typedef hipMemLocation CUmemLocation;
typedef hipMemPool_t CUmemoryPool;
typedef hipStreamCaptureMode CUstreamCaptureMode;
typedef hipStreamCaptureStatus CUstreamCaptureStatus;
typedef size_t (*CUoccupancyB2DSize)(int blockSize);

#define CUDA_ARRAY3D_CUBEMAP hipArrayCubemap
#define CUDA_ARRAY3D_LAYERED hipArrayLayered
#define CUDA_ARRAY3D_SURFACE_LDST hipArraySurfaceLoadStore
#define CUDA_ARRAY3D_TEXTURE_GATHER hipArrayTextureGather
#define CU_CTX_BLOCKING_SYNC hipDeviceScheduleBlockingSync
#define CU_CTX_MAP_HOST hipDeviceMapHost
#define CU_EVENT_BLOCKING_SYNC hipEventBlockingSync
#define CU_EVENT_DEFAULT hipEventDefault
#define CU_EVENT_DISABLE_TIMING hipEventDisableTiming
#define CU_JIT_INPUT_FATBINARY hipJitInputFatBinary
#define CU_MEM_ALLOCATION_COMP_GENERIC 0x1
#define CU_MEM_ALLOCATION_COMP_NONE 0x0
#define CU_MEMHOSTALLOC_DEVICEMAP hipHostAllocMapped
#define CU_MEMHOSTALLOC_PORTABLE hipHostAllocPortable
#define CU_MEMHOSTALLOC_WRITECOMBINED hipHostAllocWriteCombined
#define CU_MEMHOSTREGISTER_DEVICEMAP hipHostRegisterMapped
#define CU_MEMHOSTREGISTER_PORTABLE hipHostRegisterPortable
#define CU_MEMHOSTREGISTER_READ_ONLY hipHostRegisterReadOnly
#define CU_STREAM_DEFAULT hipStreamDefault
#define CU_STREAM_LEGACY hipStreamLegacy
#define CU_STREAM_NON_BLOCKING hipStreamNonBlocking
#define CU_STREAM_PER_THREAD hipStreamPerThread
#define CU_STREAM_WAIT_VALUE_AND hipStreamWaitValueAnd
#define CU_STREAM_WAIT_VALUE_EQ hipStreamWaitValueEq
#define CU_STREAM_WAIT_VALUE_GEQ hipStreamWaitValueGte
#define CU_STREAM_WAIT_VALUE_NOR hipStreamWaitValueNor
#define CU_STREAM_WRITE_VALUE_DEFAULT 0x0

#define HIPSPIRE_DRIVER_CALL(name, parameters, call) \
  static __inline__ CUresult name parameters { return (CUresult)(call); }

#include <hipspire/cuda/driver_names.inc>

// Those whose parameters are not HIP's.
// clang-format off
HIPSPIRE_DRIVER_CALL(cuMemAlloc, (CUdeviceptr* pointer, size_t bytes),
                     hipMalloc((void**)pointer, bytes))
HIPSPIRE_DRIVER_CALL(cuMemAllocAsync, (CUdeviceptr* pointer, size_t bytes, CUstream stream),
                     hipMallocAsync((void**)pointer, bytes, stream))
HIPSPIRE_DRIVER_CALL(cuMemAllocManaged, (CUdeviceptr* pointer, size_t bytes, unsigned int flags),
                     hipMallocManaged((void**)pointer, bytes, flags))
HIPSPIRE_DRIVER_CALL(cuMemFree, (CUdeviceptr pointer), hipFree((void*)pointer))
HIPSPIRE_DRIVER_CALL(cuMemFreeAsync, (CUdeviceptr pointer, CUstream stream),
                     hipFreeAsync((void*)pointer, stream))
HIPSPIRE_DRIVER_CALL(cuMemHostGetDevicePointer,
                     (CUdeviceptr* pointer, void* host, unsigned int flags),
                     hipHostGetDevicePointer((void**)pointer, host, flags))
HIPSPIRE_DRIVER_CALL(cuMemcpy, (CUdeviceptr dst, CUdeviceptr src, size_t bytes),
                     hipMemcpy((void*)dst, (void*)src, bytes, hipMemcpyDefault))
HIPSPIRE_DRIVER_CALL(cuMemcpyAsync,
                     (CUdeviceptr dst, CUdeviceptr src, size_t bytes, CUstream stream),
                     hipMemcpyAsync((void*)dst, (void*)src, bytes, hipMemcpyDefault, stream))
HIPSPIRE_DRIVER_CALL(cuStreamWaitValue32,
                     (CUstream stream, CUdeviceptr pointer, cuuint32_t value, unsigned int flags),
                     hipStreamWaitValue32(stream, (void*)pointer, value, flags, UINT32_MAX))
HIPSPIRE_DRIVER_CALL(cuStreamWaitValue64,
                     (CUstream stream, CUdeviceptr pointer, cuuint64_t value, unsigned int flags),
                     hipStreamWaitValue64(stream, (void*)pointer, value, flags, UINT64_MAX))
HIPSPIRE_DRIVER_CALL(cuStreamWriteValue32,
                     (CUstream stream, CUdeviceptr pointer, cuuint32_t value, unsigned int flags),
                     hipStreamWriteValue32(stream, (void*)pointer, value, flags))
HIPSPIRE_DRIVER_CALL(cuStreamWriteValue64,
                     (CUstream stream, CUdeviceptr pointer, cuuint64_t value, unsigned int flags),
                     hipStreamWriteValue64(stream, (void*)pointer, value, flags))
HIPSPIRE_DRIVER_CALL(cuDeviceGetAttribute,
                     (int* value, CUdevice_attribute attribute, CUdevice device),
                     hipspireDeviceGetAttribute(value, attribute, device))
HIPSPIRE_DRIVER_CALL(cuMemAddressReserve,
                     (CUdeviceptr* pointer, size_t bytes, size_t alignment, CUdeviceptr wish,
                      unsigned long long flags),
                     hipMemAddressReserve((void**)pointer, bytes, alignment, (void*)wish, flags))
HIPSPIRE_DRIVER_CALL(cuMemAddressFree, (CUdeviceptr pointer, size_t bytes),
                     hipMemAddressFree((void*)pointer, bytes))
HIPSPIRE_DRIVER_CALL(cuMemMap,
                     (CUdeviceptr pointer, size_t bytes, size_t offset,
                      CUmemGenericAllocationHandle handle, unsigned long long flags),
                     hipMemMap((void*)pointer, bytes, offset, handle, flags))
HIPSPIRE_DRIVER_CALL(cuMemUnmap, (CUdeviceptr pointer, size_t bytes),
                     hipMemUnmap((void*)pointer, bytes))
HIPSPIRE_DRIVER_CALL(cuMemSetAccess,
                     (CUdeviceptr pointer, size_t bytes, const CUmemAccessDesc* list, size_t count),
                     hipMemSetAccess((void*)pointer, bytes, list, count))
HIPSPIRE_DRIVER_CALL(cuGetErrorString, (CUresult error, const char** text),
                     hipDrvGetErrorString((hipError_t)error, text))
// clang-format on
#undef HIPSPIRE_DRIVER_CALL

#ifdef __cplusplus
extern "C++" {
/// The form of CUDA 13. Its parameters confine a context to a part of the GPU, which cannot be had.
struct CUctxCreateParams {
  void* execAffinityParams;
  int numExecAffinityParams;
  void* cigParams;
};
static inline CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters,
                                   unsigned int flags, CUdevice device) {
  if (parameters && (parameters->numExecAffinityParams != 0 || parameters->cigParams)) {
    return CUDA_ERROR_NOT_SUPPORTED;
  }
  return cuCtxCreate(context, flags, device);
}
}
#endif

static __inline__ CUresult cuDriverGetVersion(int* version) {
  if (!version) return CUDA_ERROR_INVALID_VALUE;
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

static __inline__ CUresult cuPointerGetAttribute(void* data, CUpointer_attribute attribute,
                                                 CUdeviceptr pointer) {
  const hipError_t status = hipPointerGetAttribute(data, attribute, (void*)pointer);
  if (status == hipSuccess && attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE &&
      *(CUmemorytype*)data == hipMemoryTypeManaged) {
    *(CUmemorytype*)data = CU_MEMORYTYPE_DEVICE;
  }
  return (CUresult)status;
}

static __inline__ CUresult cuGetErrorName(CUresult error, const char** text) {
  if (!text) return CUDA_ERROR_INVALID_VALUE;
  *text = NULL;
#define CUDA_ERROR(name, value) \
  if (error == name) *text = #name;
#include <hipspire/cuda/driver_errors.def>
#undef CUDA_ERROR
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/// Shared memory that depends on the block's size is not supported.
static __inline__ CUresult cuOccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize,
                                                            CUfunction function,
                                                            CUoccupancyB2DSize sharedBytesFor,
                                                            size_t sharedBytes,
                                                            int blockSizeLimit) {
  if (sharedBytesFor) return CUDA_ERROR_NOT_SUPPORTED;
  return (CUresult)hipModuleOccupancyMaxPotentialBlockSize(gridSize, blockSize, function,
                                                           sharedBytes, blockSizeLimit);
}

#endif
