// What the samples share: error checks, device memory, and the comparison with the host.
#pragma once

#include <hip/hip_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

/// Ends the program if a HIP call failed.
inline void check(hipError_t result, const char* file = __builtin_FILE(),
                  int line = __builtin_LINE()) {
  if (result == hipSuccess) return;
  std::fprintf(stderr, "%s:%d: %s\n", file, line, hipGetErrorString(result));
  std::exit(EXIT_FAILURE);
}

inline unsigned blocksFor(size_t threads, unsigned blockSize) {
  return (threads + blockSize - 1) / blockSize;
}

/// Owns an array in the device's memory.
template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t size) : size_(size) { check(hipMalloc(&data_, bytes())); }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) { write(values); }
  ~DeviceArray() { check(hipFree(data_)); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  T* data() const { return data_; }
  size_t bytes() const { return size_ * sizeof(T); }

  void write(const std::vector<T>& values) {
    check(hipMemcpy(data_, values.data(), bytes(), hipMemcpyHostToDevice));
  }

  /// Waits for the kernels that were launched before.
  std::vector<T> read() const {
    std::vector<T> values(size_);
    check(hipMemcpy(values.data(), data_, bytes(), hipMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};

/// Numbers between -1 and 1, the same on every run.
inline std::vector<float> randomFloats(size_t count) {
  static std::mt19937 generator;
  std::uniform_real_distribution<float> distribution(-1, 1);
  std::vector<float> values(count);
  for (float& value : values) value = distribution(generator);
  return values;
}

/// Compares the device's results with the host's, prints the verdict and returns the exit status.
template <typename T>
int report(const char* sample, const std::vector<T>& results, const std::vector<T>& expected,
           double tolerance = 0) {
  int device = 0;
  hipDeviceProp_t properties;
  check(hipGetDevice(&device));
  check(hipGetDeviceProperties(&properties, device));
  for (size_t i = 0; i < expected.size(); ++i) {
    const double result = results.at(i);
    const double wanted = expected[i];
    if (std::abs(result - wanted) <= tolerance) continue;  // A NaN fails this too.
    std::printf("%s: FAILED on %s: result %zu is %.9g, and the host has %.9g\n", sample,
                properties.name, i, result, wanted);
    return EXIT_FAILURE;
  }
  std::printf("%s: %zu results on %s match the host's\n", sample, expected.size(), properties.name);
  return EXIT_SUCCESS;
}
