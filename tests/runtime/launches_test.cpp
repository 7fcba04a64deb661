// Each way to launch, what is refused, and questions about kernels.

#include <hip/hip_ext.h>

#include <algorithm>

#include "runtime/fixtures.h"

namespace hipspire::test {
namespace {

const void* const kAffine = reinterpret_cast<const void*>(affine);
const void* const kReverse = reinterpret_cast<const void*>(reverse);

TEST(Launches, EveryFormRunsTheKernelOnce) {
  const Buffer data;
  const Stream stream;
  Affine call(data, 1, 1);
  void** const arguments = call.addresses;
  hipFunction_t function = resultOf(hipGetFuncBySymbol, kAffine);
  hipLaunchParams listed{call.node()->func, 1, kWords, arguments, 0, stream};
  const hipLaunchConfig_t configuration{1, kWords, 0, stream, nullptr, 0};
  const HIP_LAUNCH_CONFIG driverConfiguration{1, 1, 1, kWords, 1, 1, 0, stream, nullptr, 0};

  unsigned launches = 0;
  const auto expectOneMore = [&](hipError_t result) {
    EXPECT_HIP(result);
    EXPECT_EQ(data.read(), all(++launches));
  };
  expectOneMore(hipLaunchKernel(kAffine, 1, kWords, arguments, 0, stream));
  expectOneMore(hipLaunchCooperativeKernel(kAffine, 1, kWords, arguments, 0, stream));
  expectOneMore(hipLaunchKernelExC(&configuration, kAffine, arguments));
  expectOneMore(hipExtLaunchKernel(kAffine, 1, kWords, arguments, 0, stream, nullptr, nullptr, 0));
  expectOneMore(hipExtLaunchMultiKernelMultiDevice(&listed, 1, 0));
  expectOneMore(
      hipModuleLaunchKernel(function, 1, 1, 1, kWords, 1, 1, 0, stream, arguments, nullptr));
  expectOneMore(
      hipModuleLaunchCooperativeKernel(function, 1, 1, 1, kWords, 1, 1, 0, stream, arguments));
  expectOneMore(hipExtModuleLaunchKernel(function, kWords, 1, 1, kWords, 1, 1, 0, stream, arguments,
                                         nullptr));
  expectOneMore(hipDrvLaunchKernelEx(&driverConfiguration, function, arguments, nullptr));
  EXPECT_HIP(hipConfigureCall(1, kWords, 0, stream));
  EXPECT_HIP(hipSetupArgument(&call.data, 8, 0));
  EXPECT_HIP(hipSetupArgument(&call.factor, 4, 8));
  EXPECT_HIP(hipSetupArgument(&call.offset, 4, 12));
  expectOneMore(hipLaunchByPtr(kAffine));
  EXPECT_HIP_ERROR(hipErrorMissingConfiguration, hipLaunchByPtr(kAffine));
}

TEST(Launches, ArgumentsAreTakenAtTheCall) {
  const Buffer data(1);
  Affine call(data, 2, 0);
  Hold hold(nullptr);
  for (; call.offset < 3; ++call.offset)
    EXPECT_HIP(hipLaunchKernel(kAffine, 1, kWords, call.addresses));
  hold.release();
  EXPECT_EQ(data.read(), all(((1 * 2 + 0) * 2 + 1) * 2 + 2));
}

TEST(Launches, TheKernelSeesTheirShape) {
  const Buffer sizes;
  unsigned* address = sizes;
  void* arguments[] = {&address};
  EXPECT_HIP(hipLaunchKernel(describeLaunch, {2, 3, 4}, {5, 6, 7}, arguments));
  EXPECT_EQ(wordsAt(sizes, 6), (Words{2, 3, 4, 5, 6, 7}));
}

TEST(Launches, CanBeTimedByTheirOwnEvents) {
  const Buffer data;
  const Event start;
  const Event stop;
  hipExtLaunchKernelGGL(incrementSlowly, 1, kWords, 0, nullptr, start, stop, 0, data, kSlow);
  EXPECT_HIP(hipEventSynchronize(stop));
  EXPECT_GT(resultOf(hipEventElapsedTime, start, stop), 0);
}

TEST(Launches, ImpossibleOnesAreRefusedAndHarmNothing) {
  const DeviceBuffer data(ascending());
  unsigned* address = data.data();
  void* arguments[] = {&address};
  const auto tryShape = [&](dim3 grid, dim3 block, size_t sharedBytes) {
    return consumed(hipLaunchKernel(kReverse, grid, block, arguments, sharedBytes));
  };
  const size_t sharedLimit = deviceAttribute(hipDeviceAttributeSharedMemPerBlockOptin);
  const unsigned rowLimit = deviceAttribute(hipDeviceAttributeMaxGridDimY);
  EXPECT_EQ(tryShape(0, kWords, kBytes), hipErrorInvalidConfiguration);
  EXPECT_EQ(tryShape(1, {1, 0}, kBytes), hipErrorInvalidConfiguration);
  EXPECT_EQ(tryShape(1, {64, 64}, kBytes), hipErrorInvalidConfiguration);
  EXPECT_EQ(tryShape({1, rowLimit + 1}, kWords, kBytes), hipErrorInvalidConfiguration);
  EXPECT_EQ(tryShape(1, kBoundedBlock + 1, kBytes), hipErrorInvalidValue);
  EXPECT_EQ(tryShape(1, kWords, sharedLimit + 1), hipErrorInvalidValue);
  EXPECT_HIP_ERROR(
      hipErrorCooperativeLaunchTooLarge,
      hipLaunchCooperativeKernel(kReverse, 1 << 20, kWords, arguments, kBytes, nullptr));
  EXPECT_HIP_ERROR(hipErrorInvalidDeviceFunction, hipLaunchKernel(&address, 1, 1, arguments));

  EXPECT_HIP(tryShape(1, kWords, sharedLimit));
  Words expected = ascending();
  std::ranges::reverse(expected);
  EXPECT_EQ(data.read(), expected);
}

TEST(Kernels, TellTheirAttributesAndNames) {
  hipFuncAttributes attributes{};
  hipFunction_t function = resultOf(hipGetFuncBySymbol, kReverse);
  EXPECT_HIP(hipFuncSetAttribute(kReverse, hipFuncAttributeMaxDynamicSharedMemorySize, 1024));
  EXPECT_HIP(hipFuncSetCacheConfig(kReverse, hipFuncCachePreferShared));
  EXPECT_HIP(hipFuncSetSharedMemConfig(kReverse, hipSharedMemBankSizeFourByte));
  EXPECT_HIP(hipFuncGetAttributes(&attributes, kReverse));
  EXPECT_EQ(attributes.maxThreadsPerBlock, kBoundedBlock);
  EXPECT_EQ(attributes.maxDynamicSharedSizeBytes, 1024);
  EXPECT_EQ(resultOf(hipFuncGetAttribute, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function),
            kBoundedBlock);
  EXPECT_STREQ(hipKernelNameRef(function), "_ZN8hipspire4test7reverseEPj");
  EXPECT_STREQ(hipKernelNameRefByPtr(kReverse, nullptr), hipKernelNameRef(function));
}

TEST(Kernels, EveryFormOfOccupancyAgrees) {
  hipFunction_t function = resultOf(hipGetFuncBySymbol, kReverse);
  int grid = 0;
  int block = 0;
  ASSERT_HIP(hipOccupancyMaxPotentialBlockSize(&grid, &block, kReverse, kBytes, 0));
  EXPECT_GT(block, 0);
  EXPECT_LE(block, kBoundedBlock);
  int other = 0;
  EXPECT_EQ(resultOf(hipModuleOccupancyMaxPotentialBlockSize, &other, function, kBytes, 0), grid);
  EXPECT_EQ(
      resultOf(hipModuleOccupancyMaxPotentialBlockSizeWithFlags, &other, function, kBytes, 0, 0),
      grid);
  EXPECT_EQ(other, block);

  const int resident = grid / deviceAttribute(hipDeviceAttributeMultiprocessorCount);
  EXPECT_GT(resident, 0);
  EXPECT_EQ(resultOf(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, function, block, kBytes),
            resident);
  EXPECT_EQ(resultOf(hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, function, block,
                     kBytes, 0),
            resident);
  EXPECT_HIP(
      hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&other, kReverse, block, kBytes, 0));
  EXPECT_EQ(other, resident);
  EXPECT_HIP(
      hipOccupancyMaxActiveBlocksPerMultiprocessor(&other, kReverse, block, size_t{1} << 40));
  EXPECT_EQ(other, 0);
}

}  // namespace
}  // namespace hipspire::test
