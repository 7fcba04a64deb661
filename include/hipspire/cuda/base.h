// HIP's host API, as every CUDA header needs it.
#ifndef HIPSPIRE_CUDA_BASE_H
#define HIPSPIRE_CUDA_BASE_H

// CUDA programs define their own operators on vectors, which would clash with HIP's.
#ifndef HIPSPIRE_PLAIN_VECTOR_TYPES
#define HIPSPIRE_PLAIN_VECTOR_TYPES
#endif

#include <hip/hip_runtime_api.h>
#include <hipspire/cuda/attributes.h>
#include <hipspire/cuda/version.h>

#define CUDAAPI
#define CUDA_CB
#define CUDARTAPI
#define CUDART_CB

// Programs declare handles by these tags, to do without the headers.
#define CUctx_st ihipCtx_t
#define CUevent_st ihipEvent_t
#define CUstream_st ihipStream_t

typedef hipUUID CUuuid;

#endif
