// hipCUB's names for CUB. Each of hipCUB's smaller headers is a link to this one.
#ifndef HIPSPIRE_HIPCUB_HPP
#define HIPSPIRE_HIPCUB_HPP

#include <hip/hip_runtime.h>

#include <cub/cub.cuh>

namespace hipcub {
using namespace ::cub;
}

#define HIPCUB_HOST __host__
#define HIPCUB_DEVICE __device__
#define HIPCUB_HOST_DEVICE __host__ __device__
#define HIPCUB_FORCEINLINE __forceinline__
#define HIPCUB_SHARED_MEMORY __shared__
#define HIPCUB_RUNTIME_FUNCTION CUB_RUNTIME_FUNCTION
#define HIPCUB_ARCH CUB_PTX_ARCH
#define HIPCUB_WARP_THREADS CUB_PTX_WARP_THREADS
#define HIPCUB_DEVICE_WARP_THREADS CUB_PTX_WARP_THREADS
#define HIPCUB_HOST_WARP_THREADS CUB_PTX_WARP_THREADS
#define HipcubDebug CubDebug

#endif
