// The other runtime in the process. The scenarios know it through this alone, so the same ones run
// beside raw OpenCL, raw Level Zero and SYCL.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace hipspire::test {

/// As hipGetBackendNativeHandles gives them.
using Handles = std::vector<uintptr_t>;

/// A queue and its context. It flushes nothing until it has to wait.
class Foreign {
 public:
  /// Waits for its work, and destroys what it made.
  virtual ~Foreign() = default;

  virtual Handles handles() const = 0;
  /// Unified shared memory of the device.
  virtual void* allocate(size_t bytes) = 0;

  virtual void copy(void* target, const void* source, size_t bytes) = 0;
  /// The native event lasts as long as this object.
  virtual void* record() = 0;
  virtual void waitFor(void* event) = 0;
  /// Holds the queue's later commands back until `release`.
  virtual void hold() = 0;
  virtual void release() = 0;
  virtual void finish() = 0;

  /// The counts of references to the context and the queue, where the driver has them.
  virtual std::vector<unsigned> references() const { return {}; }
};

/// Each test program defines these two.
/// A new context with that many devices, and a queue on the last. Null if there are too few.
std::unique_ptr<Foreign> makeForeign(unsigned devices = 1);
std::unique_ptr<Foreign> borrowForeign(const Handles& handles);

/// The whole of a test program.
int runScenarios(int argc, char** argv);

template <typename... Natives>
Handles toHandles(const char* backend, Natives... natives) {
  return {reinterpret_cast<uintptr_t>(backend), reinterpret_cast<uintptr_t>(natives)...};
}

}  // namespace hipspire::test
