// The settings that pick devices and steer builds, and hipInfo.

#include "runtime/fixtures.h"
#include "support/process.h"
#include "support/text.h"

namespace hipspire::test {
namespace {

void expectNoStart(hipError_t error, const Strings& environment, const Strings& output) {
  inNewProcess({environment, output}, [&] {
    int count = -1;
    EXPECT_HIP_ERROR(error, hipGetDeviceCount(&count));
    EXPECT_EQ(count, 0);
    void* memory = nullptr;
    EXPECT_HIP_ERROR(error, hipMalloc(&memory, 1));
  });
}

ProcessResult hipInfo(Strings environment = {}) {
  environment.insert(environment.begin(), "/usr/bin/env");
  environment.push_back(besideProgram("../bin/hipInfo"));
  return runProcessCapturing(environment);
}

TEST(Selection, AWrongValueListsTheRightOnes) {
  expectNoStart(hipErrorNotInitialized, {"CHIP_BE=vulkan"}, {"CHIP_BE", "vulkan", "level0"});
  expectNoStart(hipErrorNotInitialized, {"CHIP_DEVICE_TYPE=tpu"}, {"tpu", "gpu", "fpga"});
  expectNoStart(hipErrorNotInitialized, {"CHIP_PLATFORM=first"}, {"CHIP_PLATFORM", "number"});
}

TEST(Selection, NoMatchListsWhatWasFound) {
  expectNoStart(hipErrorNoDevice, {"CHIP_DEVICE=99"}, {"CHIP_DEVICE=99", "CHIP_DEVICE=0: "});
  expectNoStart(hipErrorNoDevice, {"CHIP_PLATFORM=99"}, {"CHIP_PLATFORM=0: "});
  expectNoStart(hipErrorNoDevice, {"HIP_VISIBLE_DEVICES=99"}, {"hides every device"});
}

TEST(Selection, AListOfVisibleDevicesEndsAtItsFirstWrongEntry) {
  inNewProcess({{"HIP_VISIBLE_DEVICES=0,99,1", "POCL_DEVICES=cpu cpu", "STRICT_ZE_DEVICES=2"}},
               [] { EXPECT_EQ(resultOf(hipGetDeviceCount), 1); });
  inNewProcess({{"CUDA_VISIBLE_DEVICES=-1"}}, [] {
    int count = 0;
    EXPECT_HIP_ERROR(hipErrorNoDevice, hipGetDeviceCount(&count));
  });
}

TEST(Selection, AProgramNeedsNoEnvironmentAndRunsInAnyFolder) {
  const auto [status, output] =
      runProcessCapturing({"/usr/bin/env", "-i", "-C", "/", besideProgram("runtime_test"),
                           "--gtest_filter=Launches.ArgumentsAreTakenAtTheCall"});
  EXPECT_EQ(status, 0) << output;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "PASSED  ] 1 test", output);
}

TEST(HipInfo, DescribesTheDeviceThatProgramsGetAndEveryBackend) {
  // This program names the native handles, and so may get another backend than hipInfo would.
  const auto [status, output] = hipInfo({std::string("CHIP_BE=") + hipGetBackendName()});
  EXPECT_EQ(status, 0);
  const std::string name = resultOf(hipGetDeviceProperties, 0).name;
  for (const std::string& text :
       Strings{"Device 0: " + name, "CHIP_BE=cuda", "CHIP_BE=opencl", "CHIP_BE=level0"}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, text, output);
  }
}

TEST(HipInfo, SaysWhatIsWrongWithASetting) {
  const auto [status, output] = hipInfo({"CHIP_BE=vulkan"});
  EXPECT_EQ(status, 1);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "opencl", output);
}

TEST(Builds, AKernelThatNeedsAMissingFeatureFailsAloneAndByName) {
  for (const char* const laziness : {"CHIP_LAZY_JIT=1", "CHIP_LAZY_JIT=0"}) {
    const ProcessOptions options{{"HIPSPIRE_MASK_FEATURES=fp64,int64-atomics", laziness},
                                 {"hipspire::test::addHalf(double*)", "lacks fp64"}};
    inNewProcess(options, [] {
      const Buffer data(3);
      EXPECT_HIP_ERROR(hipErrorNotSupported, tryLaunch(nullptr, addHalf, nullptr));
      launch(nullptr, affine, data, 2, 1);
      EXPECT_EQ(data.read(), all(7));
    });
  }
}

TEST(Builds, AFailedOneGivesTheDriversLog) {
  inNewProcess({{"CHIP_JIT_FLAGS=-cl-no-such-option"},
                {"cannot build kernel hipspire::test::affine(", "no-such-option"}},
               [] {
                 const Buffer data;
                 const hipError_t result = consumed(tryLaunch(nullptr, affine, data, 1, 1));
                 if (result == hipSuccess) GTEST_SKIP() << "the driver takes any build option";
                 EXPECT_EQ(result, hipErrorInvalidKernelFile);
                 EXPECT_EQ(data.read(), all(0));
               });
}

TEST(Builds, NumbersForToolsIgnoreTheProgramsLocale) {
  struct Thousands : std::numpunct<char> {
    std::string do_grouping() const override { return "\3"; }
  };
  const std::locale usual = std::locale::global({std::locale::classic(), new Thousands});
  const std::string option = concat("--block=", 1024);
  std::locale::global(usual);
  EXPECT_EQ(option, "--block=1024");
}

TEST(Builds, OnlyKernelsThatAreUsedAreBuilt) {
  inNewProcess({{"CHIP_LOGLEVEL=info"}, {"building hipspire::test::affine("}, {"combine"}}, [] {
    const Buffer data;
    launch(nullptr, affine, data, 2, 1);
  });
}

}  // namespace
}  // namespace hipspire::test
