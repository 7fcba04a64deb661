// Runs generated kernels and compares their results with the model's. It also compiles with nvcc,
// which checks the model against NVIDIA's own compiler and hardware.
#pragma once

#ifdef __NVCC__
#define API(name) cuda##name
#else
#include <hip/hip_runtime.h>
#define API(name) hip##name
#endif

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "warps/lane_rules.h"

#define START                                                                                \
  const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; \
  const unsigned lane = rank % kLanes, warp = rank / kLanes, block = blockIdx.x;             \
  unsigned x = mix(block, rank)

#define FINISH return (void)(results[block * blockDim.x * blockDim.y * blockDim.z + rank] = x)

namespace hipspire::test {

struct Case {
  unsigned seed;
  void (*kernel)(unsigned* results, unsigned* scratch);
  unsigned blocks;
  dim3 shape;
  const unsigned* expected;
};

/// A device's errors are sticky, so the first one ends the run.
inline void require(API(Error_t) error, const Case& test) {
  if (error == API(Success)) return;
  std::printf("seed %u: %s\n", test.seed, API(GetErrorName)(error));
  std::exit(EXIT_FAILURE);
}

inline bool agreesWithModel(const Case& test) {
  const unsigned threads = test.shape.x * test.shape.y * test.shape.z;
  std::vector<unsigned> results(test.blocks * threads);
  const size_t bytes = results.size() * sizeof(unsigned);
  unsigned* memory = nullptr;
  require(API(Malloc)(&memory, 2 * bytes), test);
  require(API(Memset)(memory, 0, 2 * bytes), test);
  test.kernel<<<test.blocks, test.shape>>>(memory, memory + results.size());
  require(API(GetLastError)(), test);
  require(API(Memcpy)(results.data(), memory, bytes, API(MemcpyDeviceToHost)), test);
  require(API(Free)(memory), test);
  for (unsigned i = 0; i < results.size(); ++i) {
    if (results[i] == test.expected[i]) continue;
    std::printf("seed %u: thread %u of block %u has %u, the model %u\n", test.seed, i % threads,
                i / threads, results[i], test.expected[i]);
    return false;
  }
  return true;
}

inline int runCases(const std::vector<Case>& cases) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  size_t agreed = 0;
  for (const Case& test : cases) agreed += agreesWithModel(test);
  std::printf("%zu of %zu kernels agree with the model\n", agreed, cases.size());
  return agreed == cases.size() && agreed > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace hipspire::test
