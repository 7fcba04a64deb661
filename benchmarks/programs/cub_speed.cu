// Times CUB's reduction, scan and sort of random 32-bit keys. It builds under cucc and under nvcc.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <random>
#include <vector>

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

/// Prints the median time, and the last word of the output for comparing two builds.
template <typename Algorithm>
void measure(const char* name, const unsigned* last, Algorithm algorithm) {
  size_t bytes = 0;
  void* storage = nullptr;
  check(algorithm(nullptr, bytes));
  check(cudaMalloc(&storage, bytes));
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  std::vector<float> times(15);
  for (float& time : times) {
    check(cudaEventRecord(start));
    check(algorithm(storage, bytes));
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    check(cudaEventElapsedTime(&time, start, stop));
  }
  std::sort(times.begin(), times.end());
  unsigned word = 0;
  check(cudaMemcpy(&word, last, sizeof word, cudaMemcpyDeviceToHost));
  std::printf("%s %.1f us (%08x)\n", name, 1000 * times[times.size() / 2], word);
  check(cudaFree(storage));
}

int main(int argc, char** argv) {
  const int count = argc > 1 ? std::atoi(argv[1]) : 1 << 26;
  std::vector<unsigned> keys(count);
  std::generate(keys.begin(), keys.end(), std::mt19937(1));
  unsigned *in = nullptr, *out = nullptr;
  check(cudaMalloc(&in, count * sizeof *in));
  check(cudaMalloc(&out, count * sizeof *out));
  check(cudaMemcpy(in, keys.data(), count * sizeof *in, cudaMemcpyHostToDevice));
  measure("reduce", out, [&](void* storage, size_t& bytes) {
    return cub::DeviceReduce::Sum(storage, bytes, in, out, count);
  });
  measure("scan", out + count - 1, [&](void* storage, size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(storage, bytes, in, out, count);
  });
  measure("sort", out + count - 1, [&](void* storage, size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(storage, bytes, in, out, count);
  });
}
