// Lets hipcc and nvcc build the same source: GPU(Malloc) is hipMalloc or cudaMalloc.
#pragma once

#include <stdexcept>
#include <string>

#ifdef __NVCC__
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#else
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#endif

/// Calls a function of the runtime, and throws if it fails.
#define GPU_CALL(name, ...) hipspire::bench::require(GPU(name)(__VA_ARGS__), #name)

namespace hipspire::bench {

inline void require(GPU(Error_t) status, const char* call) {
  if (status == GPU(Success)) return;
  throw std::runtime_error(std::string(call) + ": " + GPU(GetErrorString)(status));
}

}  // namespace hipspire::bench
