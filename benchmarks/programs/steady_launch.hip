// Prints a line for each of three states, with samples of the seconds that a launch takes: fresh,
// among 100,000 live allocations, and after a million launches.

#include <chrono>
#include <cstdio>
#include <vector>

#include "harness/gpu_runtime.h"

__global__ void increase(unsigned* counter) { ++*counter; }

constexpr unsigned kLaunchesPerSample = 200;
constexpr unsigned kSamples = 40;

static double timeLaunches(unsigned* counter) {
  const auto start = std::chrono::steady_clock::now();
  for (unsigned i = 0; i < kLaunchesPerSample; ++i) increase<<<1, 1>>>(counter);
  GPU_CALL(DeviceSynchronize);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
         kLaunchesPerSample;
}

static void printSamples(unsigned* counter) {
  for (unsigned i = 0; i < kSamples; ++i) std::printf("%g ", timeLaunches(counter));
  std::printf("\n");
}

static std::vector<unsigned*> allocate(size_t count) {
  std::vector<unsigned*> allocations(count);
  for (unsigned*& allocation : allocations) GPU_CALL(Malloc, &allocation, sizeof(unsigned));
  return allocations;
}

int main() try {
  unsigned* counter = allocate(10).front();
  GPU_CALL(Memset, counter, 0, sizeof(unsigned));
  timeLaunches(counter);
  printSamples(counter);

  const std::vector<unsigned*> crowd = allocate(100'000);
  printSamples(counter);
  for (unsigned* allocation : crowd) GPU_CALL(Free, allocation);

  constexpr unsigned kLongRun = 1'000'000 / kLaunchesPerSample;
  for (unsigned i = 0; i < kLongRun; ++i) timeLaunches(counter);
  printSamples(counter);

  unsigned launches = 0;
  GPU_CALL(Memcpy, &launches, counter, sizeof launches, GPU(MemcpyDeviceToHost));
  return launches == (1 + 3 * kSamples + kLongRun) * kLaunchesPerSample ? 0 : 1;
} catch (const std::exception& problem) {
  std::fprintf(stderr, "%s\n", problem.what());
  return 1;
}
