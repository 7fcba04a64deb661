// Launches one of its KERNELS kernels once, and prints the seconds from the launch to the result.

#include <chrono>
#include <cstdio>
#include <utility>

#include "harness/gpu_runtime.h"

template <unsigned kNumber>
__global__ void increase(unsigned amount, unsigned* counter) {
  *counter += amount + kNumber * threadIdx.x;
}

template <unsigned... kNumbers>
auto pickKernel(unsigned number, std::integer_sequence<unsigned, kNumbers...>) {
  void (*const kernels[])(unsigned, unsigned*) = {increase<kNumbers>...};
  return kernels[number];
}

int main(int count, char**) try {
  const auto kernel = pickKernel(count - 1, std::make_integer_sequence<unsigned, KERNELS>());
  unsigned value = 1;
  unsigned* counter = nullptr;
  GPU_CALL(Malloc, &counter, sizeof value);
  GPU_CALL(Memcpy, counter, &value, sizeof value, GPU(MemcpyHostToDevice));
  const auto start = std::chrono::steady_clock::now();
  kernel<<<1, 1>>>(41, counter);
  GPU_CALL(Memcpy, &value, counter, sizeof value, GPU(MemcpyDeviceToHost));
  std::printf("%g\n",
              std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return value == 42 ? 0 : 1;
} catch (const std::exception& problem) {
  std::fprintf(stderr, "%s\n", problem.what());
  return 1;
}
