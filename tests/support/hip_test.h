// Checks and owners for tests of HIP programs.
#pragma once

#include <gtest/gtest.h>
#include <hip/hip_runtime_api.h>

#include <ostream>
#include <stdexcept>
#include <vector>

/// Lets GoogleTest show errors by name.
inline void PrintTo(hipError_t error, std::ostream* out) { *out << hipGetErrorName(error); }

#define EXPECT_HIP(...) EXPECT_EQ((__VA_ARGS__), hipSuccess)
#define ASSERT_HIP(...) ASSERT_EQ((__VA_ARGS__), hipSuccess)

/// Also clears the thread's last error, so that later checks do not meet it.
#define EXPECT_HIP_ERROR(error, ...) EXPECT_EQ(::hipspire::test::consumed(__VA_ARGS__), error)

namespace hipspire::test {

inline hipError_t consumed(hipError_t result) {
  (void)hipGetLastError();
  return result;
}

/// For helpers that cannot go on after a failure. GoogleTest reports the exception.
inline void check(hipError_t result) {
  if (result != hipSuccess) throw std::runtime_error(hipGetErrorName(consumed(result)));
}

/// The result of the launches so far: whether they were accepted, then whether they ran.
inline hipError_t finishLaunches() {
  const hipError_t accepted = hipGetLastError();
  return accepted != hipSuccess ? accepted : hipDeviceSynchronize();
}

inline int deviceAttribute(hipDeviceAttribute_t attribute) {
  int device = 0;
  int value = 0;
  check(hipGetDevice(&device));
  check(hipDeviceGetAttribute(&value, attribute, device));
  return value;
}

/// Device memory of the current device.
template <typename T>
class DeviceBuffer {
 public:
  /// All bytes are zero.
  explicit DeviceBuffer(size_t count) : count_(count) {
    check(hipMalloc(&data_, bytes()));
    check(hipMemset(data_, 0, bytes()));
    check(hipStreamSynchronize(nullptr));
  }
  explicit DeviceBuffer(const std::vector<T>& values) : count_(values.size()) {
    check(hipMalloc(&data_, bytes()));
    write(values);
  }
  ~DeviceBuffer() { (void)hipFree(data_); }
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;

  T* data() const { return data_; }
  size_t size() const { return count_; }
  size_t bytes() const { return count_ * sizeof(T); }

  void write(const std::vector<T>& values) {
    check(hipMemcpy(data_, values.data(), values.size() * sizeof(T), hipMemcpyHostToDevice));
  }

  /// Waits for the null stream, and so for every blocking stream.
  std::vector<T> read() const {
    std::vector<T> values(count_);
    check(hipMemcpy(values.data(), data_, bytes(), hipMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t count_;
};

}  // namespace hipspire::test
