// The C++ overloads of the host API: typed pointers, symbols by reference, kernels by name.
// All are static, because each translation unit chooses its own default stream.
#ifndef HIPSPIRE_DETAIL_API_OVERLOADS_H
#define HIPSPIRE_DETAIL_API_OVERLOADS_H

namespace hipspire::detail {

template <typename T>
inline void** untyped(T** pointer) {
  return (void**)pointer;
}

template <typename T>
inline const void* symbolAddress(const T& symbol) {
  return (const void*)__builtin_addressof(symbol);
}

}  // namespace hipspire::detail

template <typename T>
static inline hipError_t hipMalloc(T** pointer, size_t size) {
  return hipMalloc(hipspire::detail::untyped(pointer), size);
}

template <typename T>
static inline hipError_t hipMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  return hipMallocPitch(hipspire::detail::untyped(pointer), pitch, width, height);
}

template <typename T>
static inline hipError_t hipHostMalloc(T** pointer, size_t size, unsigned int flags = 0) {
  return hipHostMalloc(hipspire::detail::untyped(pointer), size, flags);
}

template <typename T>
static inline hipError_t hipHostAlloc(T** pointer, size_t size, unsigned int flags = 0) {
  return hipHostAlloc(hipspire::detail::untyped(pointer), size, flags);
}

template <typename T>
static inline hipError_t hipMallocHost(T** pointer, size_t size, unsigned int flags = 0) {
  return hipHostMalloc(hipspire::detail::untyped(pointer), size, flags);
}

template <typename T>
static inline hipError_t hipHostGetDevicePointer(T** pointer, void* host, unsigned int flags) {
  return hipHostGetDevicePointer(hipspire::detail::untyped(pointer), host, flags);
}

template <typename T>
static inline hipError_t hipMallocManaged(T** pointer, size_t size,
                                          unsigned int flags = hipMemAttachGlobal) {
  return hipMallocManaged(hipspire::detail::untyped(pointer), size, flags);
}

template <typename T>
static inline hipError_t hipMallocAsync(T** pointer, size_t size, hipStream_t stream) {
  return hipMallocAsync(hipspire::detail::untyped(pointer), size, stream);
}

template <typename T>
static inline hipError_t hipMallocFromPoolAsync(T** pointer, size_t size, hipMemPool_t pool,
                                                hipStream_t stream) {
  return hipMallocFromPoolAsync(hipspire::detail::untyped(pointer), size, pool, stream);
}

template <typename T>
static inline hipError_t hipMallocAsync(T** pointer, size_t size, hipMemPool_t pool,
                                        hipStream_t stream) {
  return hipMallocFromPoolAsync(pointer, size, pool, stream);
}

template <typename T>
static inline hipError_t hipGetSymbolAddress(void** pointer, const T& symbol) {
  return hipGetSymbolAddress(pointer, hipspire::detail::symbolAddress(symbol));
}

template <typename T>
static inline hipError_t hipGetSymbolSize(size_t* size, const T& symbol) {
  return hipGetSymbolSize(size, hipspire::detail::symbolAddress(symbol));
}

template <typename T>
static inline hipError_t hipMemcpyToSymbol(const T& symbol, const void* src, size_t bytes,
                                           size_t offset = 0,
                                           hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipMemcpyToSymbol(hipspire::detail::symbolAddress(symbol), src, bytes, offset, kind);
}

template <typename T>
static inline hipError_t hipMemcpyToSymbolAsync(const T& symbol, const void* src, size_t bytes,
                                                size_t offset = 0,
                                                hipMemcpyKind kind = hipMemcpyHostToDevice,
                                                hipStream_t stream = nullptr) {
  return hipMemcpyToSymbolAsync(hipspire::detail::symbolAddress(symbol), src, bytes, offset, kind,
                                stream);
}

template <typename T>
static inline hipError_t hipMemcpyFromSymbol(void* dst, const T& symbol, size_t bytes,
                                             size_t offset = 0,
                                             hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return hipMemcpyFromSymbol(dst, hipspire::detail::symbolAddress(symbol), bytes, offset, kind);
}

template <typename T>
static inline hipError_t hipMemcpyFromSymbolAsync(void* dst, const T& symbol, size_t bytes,
                                                  size_t offset = 0,
                                                  hipMemcpyKind kind = hipMemcpyDeviceToHost,
                                                  hipStream_t stream = nullptr) {
  return hipMemcpyFromSymbolAsync(dst, hipspire::detail::symbolAddress(symbol), bytes, offset, kind,
                                  stream);
}

template <typename... Parameters>
static inline hipError_t hipLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                         void** arguments, size_t sharedBytes = 0,
                                         hipStream_t stream = nullptr) {
  return hipLaunchKernel((const void*)kernel, grid, block, arguments, sharedBytes, stream);
}

template <typename... Parameters>
static inline hipError_t hipLaunchCooperativeKernel(void (*kernel)(Parameters...), dim3 grid,
                                                    dim3 block, void** arguments,
                                                    unsigned int sharedBytes = 0,
                                                    hipStream_t stream = nullptr) {
  return hipLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, sharedBytes,
                                    stream);
}

template <typename... Parameters, typename... Arguments>
static inline hipError_t hipLaunchKernelEx(const hipLaunchConfig_t* config,
                                           void (*kernel)(Parameters...),
                                           Arguments&&... arguments) {
  return [&](Parameters... converted) {
    void* addresses[] = {(void*)__builtin_addressof(converted)..., nullptr};
    return hipLaunchKernelExC(config, (const void*)kernel, addresses);
  }(static_cast<Arguments&&>(arguments)...);
}

template <typename... Parameters>
static inline hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes,
                                              void (*kernel)(Parameters...)) {
  return hipFuncGetAttributes(attributes, (const void*)kernel);
}

template <typename... Parameters>
static inline hipError_t hipFuncSetAttribute(void (*kernel)(Parameters...),
                                             hipFuncAttribute attribute, int value) {
  return hipFuncSetAttribute((const void*)kernel, attribute, value);
}

template <typename... Parameters>
static inline hipError_t hipFuncSetCacheConfig(void (*kernel)(Parameters...),
                                               hipFuncCache_t config) {
  return hipFuncSetCacheConfig((const void*)kernel, config);
}

template <typename... Parameters>
static inline hipError_t hipFuncSetSharedMemConfig(void (*kernel)(Parameters...),
                                                   hipSharedMemConfig config) {
  return hipFuncSetSharedMemConfig((const void*)kernel, config);
}

template <typename Kernel>
static inline hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel kernel,
                                                                      int blockSize,
                                                                      size_t sharedBytes) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, blockSize,
                                                      sharedBytes);
}

template <typename Kernel>
static inline hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, Kernel kernel, int blockSize, size_t sharedBytes, unsigned int flags) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel,
                                                               blockSize, sharedBytes, flags);
}

template <typename Kernel>
static inline hipError_t hipOccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize,
                                                           Kernel kernel, size_t sharedBytes = 0,
                                                           int blockSizeLimit = 0) {
  return hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, (const void*)kernel, sharedBytes,
                                           blockSizeLimit);
}

template <typename Kernel>
static inline hipError_t hipOccupancyMaxPotentialBlockSizeWithFlags(int* gridSize, int* blockSize,
                                                                    Kernel kernel,
                                                                    size_t sharedBytes = 0,
                                                                    int blockSizeLimit = 0,
                                                                    unsigned int flags = 0) {
  if (flags > hipOccupancyDisableCachingOverride) return hipErrorInvalidValue;
  return hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, kernel, sharedBytes,
                                           blockSizeLimit);
}

/// Shrinks the block a warp at a time, and keeps the first size that holds the most threads.
template <typename SharedBytesForBlock, typename Kernel>
static inline hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int* gridSize, int* blockSize, Kernel kernel, SharedBytesForBlock sharedBytesFor,
    int blockSizeLimit = 0, unsigned int flags = 0) {
  if (gridSize == nullptr || blockSize == nullptr) return hipErrorInvalidValue;
  int device = 0;
  int units = 0;
  hipFuncAttributes attributes = {};
  hipError_t status = hipGetDevice(&device);
  if (status == hipSuccess) {
    status = hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device);
  }
  if (status == hipSuccess) status = hipFuncGetAttributes(&attributes, (const void*)kernel);

  int size = attributes.maxThreadsPerBlock;
  if (blockSizeLimit > 0 && blockSizeLimit < size) size = blockSizeLimit;
  *gridSize = *blockSize = 0;
  for (; size > 0 && status == hipSuccess; size = (size - 1) / 32 * 32) {
    int blocks = 0;
    status = hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, kernel, size,
                                                                   sharedBytesFor(size), flags);
    if (blocks * units * size > *gridSize * *blockSize) {
      *gridSize = blocks * units;
      *blockSize = size;
    }
  }
  return status;
}

template <typename SharedBytesForBlock, typename Kernel>
static inline hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMem(
    int* gridSize, int* blockSize, Kernel kernel, SharedBytesForBlock sharedBytesFor,
    int blockSizeLimit = 0) {
  return hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel,
                                                                sharedBytesFor, blockSizeLimit);
}

static inline hipError_t hipEventCreate(hipEvent_t* event, unsigned int flags) {
  return hipEventCreateWithFlags(event, flags);
}

static inline hipError_t hipGraphInstantiate(hipGraphExec_t* exec, hipGraph_t graph,
                                             unsigned long long flags = 0) {
  return hipGraphInstantiateWithFlags(exec, graph, flags);
}

#endif
