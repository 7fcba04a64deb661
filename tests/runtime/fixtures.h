// What the tests of the runtime share.
#pragma once

#include <atomic>
#include <cstring>
#include <filesystem>
#include <functional>
#include <semaphore>
#include <string>
#include <vector>

#include "runtime/kernels.h"
#include "support/hip_test.h"

namespace hipspire::test {

/// The one block size of most tests, because CPU drivers compile a kernel again for each.
inline constexpr unsigned kWords = 32;
inline constexpr size_t kBytes = kWords * sizeof(unsigned);
/// Keeps a device busy for some tens of milliseconds.
inline constexpr unsigned kSlow = 1'000'000;

using Words = std::vector<unsigned>;

inline Words all(unsigned value) { return Words(kWords, value); }
Words ascending(size_t count = kWords, unsigned first = 0);
/// Copies from any memory, behind the null stream.
Words wordsAt(const void* address, size_t count = kWords);

/// Device memory with the same value in each word.
struct Buffer : DeviceBuffer<unsigned> {
  explicit Buffer(unsigned value = 0) : DeviceBuffer(all(value)) {}
  operator unsigned*() const { return data(); }
};

/// What a call writes through its first parameter.
template <typename Result, typename... Parameters, typename... Arguments>
Result resultOf(hipError_t (*function)(Result*, Parameters...), Arguments&&... arguments) {
  Result result{};
  check(function(&result, arguments...));
  return result;
}

/// What a call writes through its second and last parameter.
template <typename Result, typename Subject>
Result propertyOf(hipError_t (*function)(Subject, Result*), std::type_identity_t<Subject> subject) {
  Result result{};
  check(function(subject, &result));
  return result;
}

template <typename Handle, hipError_t (*destroy)(Handle)>
class Owned {
 public:
  explicit Owned(Handle handle) : handle_(handle) {}
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Owned() {
    if (handle_ != nullptr) EXPECT_HIP(destroy(handle_));
  }
  operator Handle() const { return handle_; }

 private:
  Handle handle_;
};

struct Stream : Owned<hipStream_t, hipStreamDestroy> {
  explicit Stream(unsigned flags = hipStreamDefault)
      : Owned(resultOf(hipStreamCreateWithFlags, flags)) {}
};

struct Event : Owned<hipEvent_t, hipEventDestroy> {
  explicit Event(unsigned flags = hipEventDefault)
      : Owned(resultOf(hipEventCreateWithFlags, flags)) {}
};

/// kWords words of pinned memory.
struct Pinned : Owned<void*, hipHostFree> {
  explicit Pinned(unsigned value = 0);
  unsigned* data() const { return static_cast<unsigned*>(static_cast<void*>(*this)); }
  Words read() const { return {data(), data() + kWords}; }
};

struct Graph : Owned<hipGraph_t, hipGraphDestroy> {
  Graph() : Owned(resultOf(hipGraphCreate, 0)) {}
  using Owned::Owned;
};

struct Exec : Owned<hipGraphExec_t, hipGraphExecDestroy> {
  explicit Exec(hipGraph_t graph, unsigned flags = 0)
      : Owned(resultOf(hipGraphInstantiateWithFlags, graph, flags)) {}
  using Owned::Owned;
  /// Launches it in the null stream, and waits.
  void run() const;
};

/// The code object of module.hip.
struct Module : Owned<hipModule_t, hipModuleUnload> {
  Module() : Owned(resultOf(hipModuleLoad, path().c_str())) {}
  using Owned::Owned;
  static std::filesystem::path path();
  hipFunction_t scaleAndBias() const;
};

/// The arguments of `affine`, for calls that take their addresses.
struct Affine {
  Affine(unsigned* data, unsigned factor, unsigned offset)
      : data(data), factor(factor), offset(offset) {}
  Affine(const Affine&) = delete;
  const hipKernelNodeParams* node() const { return &parameters; }

  unsigned* data;
  unsigned factor;
  unsigned offset;
  void* addresses[3] = {&data, &factor, &offset};
  hipKernelNodeParams parameters{kWords, nullptr, reinterpret_cast<void*>(affine), 1, addresses, 0};
};

/// Makes a device current for a scope.
class OnDevice {
 public:
  explicit OnDevice(int device) { check(hipSetDevice(device)); }
  ~OnDevice() { EXPECT_HIP(hipSetDevice(previous_)); }

 private:
  int previous_ = resultOf(hipGetDevice);
};

/// Holds a stream back with a host function, until it is released or destroyed.
class Hold {
 public:
  explicit Hold(hipStream_t stream);
  ~Hold() { release(); }
  void release();

 private:
  std::shared_ptr<std::binary_semaphore> released_;
};

/// In one block of kWords threads.
template <typename... Parameters, typename... Arguments>
hipError_t tryLaunch(hipStream_t stream, void (*kernel)(Parameters...), Arguments&&... arguments) {
  const hipLaunchConfig_t configuration{1, kWords, 0, stream, nullptr, 0};
  return hipLaunchKernelEx(&configuration, kernel, arguments...);
}

template <typename... Arguments>
void launch(hipStream_t stream, Arguments&&... arguments) {
  check(tryLaunch(stream, arguments...));
}

/// Whether a kernel computes the right result on the current device.
bool deviceWorks();

/// Runs `advanceCounter` once on the current device.
unsigned nextCounter();
void setCounter(unsigned value);

/// Runs a copy of `action` as a host function.
void callInStream(hipStream_t stream, std::function<void()> action);
/// What `work` hands to the stream.
Graph capture(hipStream_t stream, const std::function<void()>& work);
std::vector<hipGraphNode_t> nodesOf(hipGraph_t graph);

/// False if it still does not hold after a minute.
bool eventually(const std::function<bool()>& condition);

/// A file in the folder of the test program.
std::filesystem::path besideProgram(const std::string& name);

using Strings = std::vector<std::string>;

struct ProcessOptions {
  Strings environment{};  ///< NAME=value
  Strings output{};       ///< texts that the process must print
  Strings noOutput{};     ///< and those that it must not
  bool shows = false;     ///< what it prints, also if it succeeds
};

/// Runs `body` in a new process, which then exits normally and must do so with success. That
/// process repeats the test up to here, without the bodies of earlier calls.
void inNewProcess(const ProcessOptions& options, const std::function<void()>& body);
inline void inNewProcess(const std::function<void()>& body) { inNewProcess({}, body); }

/// Whether `--exhaustive` asks for the long form of the tests of load and faults.
inline bool exhaustive = false;

}  // namespace hipspire::test
