// Functions whose parameters changed in CUDA 12 or 13. C++ programs can call either form.
#ifndef HIPSPIRE_CUDA_OTHER_VERSIONS_H
#define HIPSPIRE_CUDA_OTHER_VERSIONS_H

#include <driver_types.h>

static inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                              cudaGraphNode_t* errorNode,
                                              cudaGraphExecUpdateResult* result) {
  return hipGraphExecUpdate(exec, graph, errorNode, result);
}

static inline int hipspireDeviceAt(cudaMemLocation location) {
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

static inline cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes,
                                               cudaMemLocation location, unsigned int flags,
                                               cudaStream_t stream = 0) {
  if (flags != 0) return cudaErrorInvalidValue;
  return cudaMemPrefetchAsync(pointer, bytes, hipspireDeviceAt(location), stream);
}

static inline cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                                        cudaMemLocation location) {
  return cudaMemAdvise(pointer, bytes, advice, hipspireDeviceAt(location));
}

#define cudaMemAdvise_v2 cudaMemAdvise
#define cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync

// Data on an edge only lets a node start early, so an ordinary edge can stand for any.

static inline cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* dependencies,
                                           const cudaGraphEdgeData* /*edges*/, size_t count,
                                           cudaGraphNodeParams* parameters) {
  return cudaGraphAddNode(node, graph, dependencies, count, parameters);
}

static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                   const cudaGraphNode_t* to,
                                                   const cudaGraphEdgeData* /*edges*/,
                                                   size_t count) {
  return cudaGraphAddDependencies(graph, from, to, count);
}

static inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
                                                      const cudaGraphNode_t* from,
                                                      const cudaGraphNode_t* to,
                                                      const cudaGraphEdgeData* /*edges*/,
                                                      size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, count);
}

static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                              cudaGraphNode_t* dependencies,
                                                              const cudaGraphEdgeData* /*edges*/,
                                                              size_t count, unsigned int flags) {
  return cudaStreamUpdateCaptureDependencies(stream, dependencies, count, flags);
}

static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                   cudaStreamCaptureStatus* status,
                                                   unsigned long long* id, cudaGraph_t* graph,
                                                   const cudaGraphNode_t** dependencies,
                                                   const cudaGraphEdgeData** edges, size_t* count) {
  if (edges) *edges = nullptr;
  return cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, count);
}

#endif
