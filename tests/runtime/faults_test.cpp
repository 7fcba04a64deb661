// Each call of the driver fails in turn: on Level Zero in the strict driver, and on OpenCL in the
// layer of opencl_faults.cpp.

#include <dlfcn.h>

#include <algorithm>

#include "level_zero_driver/control.h"
#include "runtime/fixtures.h"
#include "support/files.h"

namespace hipspire::test {
namespace {

using Step = std::function<hipError_t()>;

std::string layerPath() { return besideProgram("libopencl_faults.so"); }
const char* strictDriver() { return std::getenv("ZE_ENABLE_ALT_DRIVERS"); }

/// A function of whichever of the two is loaded; null if neither is.
template <typename Function>
Function* control(const char* name) {
  check(hipInit(0));
  void* const library = dlopen(strictDriver() != nullptr ? strictDriver() : layerPath().c_str(),
                               RTLD_NOW | RTLD_NOLOAD);
  return reinterpret_cast<Function*>(library != nullptr ? dlsym(library, name) : nullptr);
}

/// A program that uses each kind of object. A step that has failed can be made again.
class Program {
 public:
  /// False if a step has failed for good.
  bool run(const std::vector<hipError_t>& allowed) {
    for (const Step& step : steps()) {
      const hipError_t error = consumed(step());
      if (error == hipSuccess) continue;
      EXPECT_GT(std::ranges::count(allowed, error), 0) << hipGetErrorName(error);
      if (allowed.front() != hipErrorOutOfMemory || error == hipErrorLaunchFailure) return false;
      EXPECT_HIP(step()) << "after " << hipGetErrorName(error);
      if (testing::Test::HasFailure()) return false;
    }
    EXPECT_EQ(result_, all(7));
    EXPECT_TRUE(called_);
    return true;
  }

 private:
  std::vector<Step> steps() {
    return {
        [&] { return hipMalloc(&source_, kBytes); },
        [&] { return hipHostMalloc(&pinned_, kBytes); },
        [&] { return hipStreamCreate(&first_); },
        [&] { return hipStreamCreateWithFlags(&second_, hipStreamNonBlocking); },
        [&] { return hipEventCreate(&event_); },
        [&] { return hipMallocAsync(&target_, kBytes, second_); },
        [&] { return hipMemsetD32(source_, 1, kWords); },
        [&] { return tryLaunch(first_, affine, source_, 0, 7); },
        [&] {
          return hipLaunchHostFunc(
              first_, [](void* flag) { *static_cast<bool*>(flag) = true; }, &called_);
        },
        [&] { return hipEventRecord(event_, first_); },
        [&] { return hipStreamWaitEvent(second_, event_); },
        [&] { return hipMemcpyAsync(target_, source_, kBytes, hipMemcpyDefault, second_); },
        [&] { return hipMemcpyAsync(pinned_, target_, kBytes, hipMemcpyDefault, second_); },
        [&] { return hipFreeAsync(target_, second_); },
        [&] { return hipEventSynchronize(event_); },
        [&] { return hipEventElapsedTime(&milliseconds_, event_, event_); },
        [&] { return hipStreamSynchronize(second_); },
        [&] { return hipMemcpy(result_.data(), pinned_, kBytes, hipMemcpyDefault); },
    };
  }

  unsigned* source_ = nullptr;
  unsigned* target_ = nullptr;
  unsigned* pinned_ = nullptr;
  hipStream_t first_ = nullptr;
  hipStream_t second_ = nullptr;
  hipEvent_t event_ = nullptr;
  float milliseconds_ = 0;
  bool called_ = false;
  Words result_ = all(0);
};

/// The strict driver ends the process if a context is destroyed before all that belongs to it.
void failEachCall(bool loseDevice, const std::vector<hipError_t>& allowed) {
  const Strings environment{"OPENCL_LAYERS=" + (strictDriver() != nullptr ? "" : layerPath()),
                            "STRICT_ZE_LEAKS_AT_EXIT=1"};
  inNewProcess({environment}, [&] {
    auto* const failCall = control<decltype(strictFailCall)>("strictFailCall");
    if (failCall == nullptr) {
      ASSERT_STRNE(hipGetBackendName(), "opencl") << "the layer did not load";
      GTEST_SKIP() << "the calls of this driver cannot be made to fail";
    }
    auto* const liveObjects = control<int64_t()>("liveOpenClObjects");
    uint64_t number = 0;
    for (bool reached = true; reached && !testing::Test::HasFailure();) {
      SCOPED_TRACE("call " + std::to_string(++number));
      Program program;
      failCall(number, loseDevice);
      program.run(allowed);
      EXPECT_HIP(hipDeviceReset());
      reached = failCall(0, false) == 0;
      if (liveObjects != nullptr)
        EXPECT_TRUE(eventually([&] { return liveObjects() == 0; })) << liveObjects();
    }
    EXPECT_GT(number, 30U) << "the driver in use is not the one that fails";
    EXPECT_TRUE(Program().run({}));
    EXPECT_HIP(hipDeviceReset());
  });
}

TEST(Faults, ACallThatRunsOutOfMemoryCanBeMadeAgain) { failEachCall(false, {hipErrorOutOfMemory}); }

TEST(Faults, ALostDeviceWakesAllWaitersAndAResetBringsItBack) {
  failEachCall(true, {hipErrorLaunchFailure});
}

}  // namespace
}  // namespace hipspire::test
