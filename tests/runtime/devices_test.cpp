// Versions, errors, properties, preferences and contexts.

#include <hip/hip_runtime.h>

#include <thread>

#include "runtime/fixtures.h"

namespace hipspire::test {
namespace {

hipDeviceProp_t properties() { return resultOf(hipGetDeviceProperties, 0); }

TEST(Versions, AreThoseOfTheHeaders) {
  EXPECT_HIP(hipInit(0));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipInit(1));
  EXPECT_EQ(resultOf(hipDriverGetVersion), HIP_VERSION);
  EXPECT_EQ(resultOf(hipRuntimeGetVersion), HIP_VERSION);
  EXPECT_EQ(propertyOf(hipCtxGetApiVersion, nullptr), unsigned{HIP_VERSION});
  EXPECT_HIP(hipProfilerStart());
  EXPECT_HIP(hipProfilerStop());
}

TEST(Versions, FunctionsAreFoundByName) {
  void* function = nullptr;
  hipDriverProcAddressQueryResult found{};
  ASSERT_HIP(hipGetProcAddress("hipDriverGetVersion", &function, HIP_VERSION, 0, &found));
  EXPECT_EQ(found, HIP_GET_PROC_ADDRESS_SUCCESS);
  EXPECT_EQ(resultOf(reinterpret_cast<hipError_t (*)(int*)>(function)), HIP_VERSION);
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipGetProcAddress("hip", &function, 0, 0, &found));
  EXPECT_EQ(found, HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  EXPECT_STREQ(hipApiName(1), "hipInit");
  EXPECT_STREQ(hipApiName(0), "unknown");
}

TEST(Errors, TheLastIsKeptUntilReadAndBelongsToItsThread) {
  ASSERT_EQ(hipSetDevice(-1), hipErrorInvalidDevice);
  EXPECT_HIP(hipSetDevice(0));
  std::thread([] { EXPECT_HIP(hipPeekAtLastError()); }).join();
  EXPECT_EQ(hipPeekAtLastError(), hipErrorInvalidDevice);
  EXPECT_EQ(hipGetLastError(), hipErrorInvalidDevice);
  EXPECT_HIP(hipGetLastError());
  ASSERT_EQ(hipInit(1), hipErrorInvalidValue);
  EXPECT_EQ(hipExtGetLastError(), hipErrorInvalidValue);
  EXPECT_HIP(hipExtGetLastError());
}

TEST(Errors, NotReadyIsNoError) {
  const Stream stream;
  const Hold hold(stream);
  EXPECT_EQ(hipStreamQuery(stream), hipErrorNotReady);
  EXPECT_HIP(hipGetLastError());
}

TEST(Errors, HaveNamesAndTexts) {
  const auto unknown = static_cast<hipError_t>(998);
  EXPECT_STREQ(hipGetErrorName(hipErrorOutOfMemory), "hipErrorOutOfMemory");
  EXPECT_STREQ(hipGetErrorName(unknown), "hipErrorUnknown");
  EXPECT_STREQ(hipGetErrorString(hipErrorOutOfMemory), "out of memory");
  EXPECT_STREQ(propertyOf(hipDrvGetErrorName, hipErrorNotReady), "hipErrorNotReady");
  EXPECT_STREQ(propertyOf(hipDrvGetErrorString, hipErrorOutOfMemory), "out of memory");
  const char* text = nullptr;
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipDrvGetErrorName(unknown, &text));
}

TEST(Errors, AKernelsFaultIsStickyUntilTheDeviceIsReset) {
  inNewProcess({.output = {"Assertion `value == 0` failed"}}, [] {
    hipError_t seenByCallback = hipSuccess;
    const auto note = [](hipStream_t, hipError_t status, void* seen) {
      *static_cast<hipError_t*>(seen) = status;
    };
    launch(nullptr, requireZero, 1);
    EXPECT_HIP(hipStreamAddCallback(nullptr, note, &seenByCallback, 0));
    EXPECT_HIP_ERROR(hipErrorAssert, hipDeviceSynchronize());
    EXPECT_EQ(seenByCallback, hipErrorAssert);
    void* memory = nullptr;
    EXPECT_HIP_ERROR(hipErrorAssert, hipMalloc(&memory, 1));
    EXPECT_HIP_ERROR(hipErrorAssert, tryLaunch(nullptr, requireZero, 0));
    EXPECT_HIP(hipDeviceReset());
    launch(nullptr, requireZero, 0);
    EXPECT_HIP(hipDeviceSynchronize());
  });
}

TEST(Errors, EveryWaiterLearnsOfAKernelsFault) {
  inNewProcess([] {
    for (int round = 0; round < 10; ++round) {
      launch(nullptr, requireZero, 1);
      const auto wait = [] { EXPECT_HIP_ERROR(hipErrorAssert, hipStreamSynchronize(nullptr)); };
      std::thread other(wait);
      wait();
      other.join();
      EXPECT_HIP(hipDeviceReset());
    }
  });
}

TEST(Errors, AGraphThatOutlivesItsMemoryIsRefused) {
  inNewProcess([] {
    void* memory = nullptr;
    ASSERT_HIP(hipMalloc(&memory, kBytes));
    const Exec exec(capture(hipStreamPerThread, [&] {
      EXPECT_HIP(hipMemsetAsync(memory, 1, kBytes, hipStreamPerThread));
    }));
    EXPECT_HIP(hipDeviceReset());
    EXPECT_HIP_ERROR(hipErrorContextIsDestroyed, hipGraphLaunch(exec, nullptr));
  });
}

TEST(Devices, EachQueryAgreesWithTheProperties) {
  const hipDeviceProp_t device = properties();
  EXPECT_EQ(resultOf(hipDeviceGet, 0), 0);
  char name[256];
  EXPECT_HIP(hipDeviceGetName(name, sizeof name, 0));
  EXPECT_STREQ(name, device.name);
  EXPECT_HIP(hipDeviceGetName(name, 3, 0));
  EXPECT_EQ(name, std::string(device.name, 2));
  EXPECT_EQ(resultOf(hipDeviceTotalMem, 0), device.totalGlobalMem);
  EXPECT_EQ(std::memcmp(resultOf(hipDeviceGetUuid, 0).bytes, device.uuid.bytes, 16), 0);
  int minor = -1;
  EXPECT_EQ(resultOf(hipDeviceComputeCapability, &minor, 0), device.major);
  EXPECT_EQ(minor, device.minor);
  const hipChannelFormatDesc format = hipCreateChannelDesc<float>();
  EXPECT_EQ(resultOf(hipDeviceGetTexture1DLinearMaxWidth, &format, 0),
            size_t(device.maxTexture1DLinear));
  EXPECT_EQ(resultOf(hipChooseDevice, &device), 0);

  EXPECT_EQ(deviceAttribute(hipDeviceAttributeWarpSize), 32);
  EXPECT_EQ(deviceAttribute(hipDeviceAttributeMaxGridDimY), device.maxGridSize[1]);
  EXPECT_EQ(deviceAttribute(hipDeviceAttributeMultiprocessorCount), device.multiProcessorCount);
  EXPECT_GT(device.multiProcessorCount, 0);
  int value = 0;
  EXPECT_HIP_ERROR(hipErrorInvalidValue,
                   hipDeviceGetAttribute(&value, static_cast<hipDeviceAttribute_t>(9000), 0));
}

TEST(Devices, AreFoundByTheirBusId) {
  char id[16];
  ASSERT_HIP(hipDeviceGetPCIBusId(id, sizeof id, 0));
  EXPECT_EQ(resultOf(hipDeviceGetByPCIBusId, id), 0);
  int device = 0;
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipDeviceGetPCIBusId(id, 5, 0));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipDeviceGetByPCIBusId(&device, "ffff:ff:1f.0"));
}

TEST(Devices, PreferencesAreReadBack) {
  EXPECT_HIP(hipDeviceSetCacheConfig(hipFuncCachePreferL1));
  EXPECT_EQ(resultOf(hipCtxGetCacheConfig), hipFuncCachePreferL1);
  EXPECT_HIP(hipCtxSetCacheConfig(hipFuncCachePreferNone));
  EXPECT_EQ(resultOf(hipDeviceGetCacheConfig), hipFuncCachePreferNone);
  EXPECT_HIP(hipDeviceSetSharedMemConfig(hipSharedMemBankSizeEightByte));
  EXPECT_EQ(resultOf(hipCtxGetSharedMemConfig), hipSharedMemBankSizeFourByte);
  EXPECT_HIP(hipCtxSetSharedMemConfig(hipSharedMemBankSizeDefault));
  EXPECT_EQ(resultOf(hipDeviceGetSharedMemConfig), hipSharedMemBankSizeFourByte);
  EXPECT_HIP(hipSetDeviceFlags(hipDeviceScheduleYield));
  EXPECT_EQ(resultOf(hipCtxGetFlags), unsigned{hipDeviceScheduleYield});
  EXPECT_HIP(hipDevicePrimaryCtxSetFlags(0, hipDeviceScheduleAuto));
  EXPECT_EQ(resultOf(hipGetDeviceFlags), unsigned{hipDeviceScheduleAuto});
  EXPECT_HIP_ERROR(hipErrorInvalidValue,
                   hipSetDeviceFlags(hipDeviceScheduleSpin | hipDeviceScheduleYield));
}

TEST(Devices, LimitsAreReadBack) {
  for (const hipLimit_t limit :
       {hipLimitStackSize, hipLimitPrintfFifoSize, hipLimitMallocHeapSize}) {
    const size_t before = resultOf(hipDeviceGetLimit, limit);
    EXPECT_HIP(hipDeviceSetLimit(limit, 2 * before));
    EXPECT_EQ(resultOf(hipDeviceGetLimit, limit), 2 * before);
    EXPECT_HIP(hipDeviceSetLimit(limit, before));
  }
  EXPECT_HIP_ERROR(hipErrorUnsupportedLimit, hipDeviceSetLimit(hipLimitRange, 1));
}

TEST(Devices, AResetEndsAllThatTheProgramMade) {
  inNewProcess([] {
    const auto isActive = [] {
      unsigned flags = 0;
      int active = 0;
      check(hipDevicePrimaryCtxGetState(0, &flags, &active));
      return active != 0;
    };
    EXPECT_FALSE(isActive());
    for (const auto reset :
         {+[] { return hipDeviceReset(); }, +[] { return hipDevicePrimaryCtxReset(0); }}) {
      EXPECT_EQ(nextCounter(), kInitialCounter + 1);
      EXPECT_TRUE(isActive());
      hipStream_t stream = resultOf(hipStreamCreate);
      hipEvent_t event = resultOf(hipEventCreateWithFlags, 0);
      unsigned* memory = nullptr;
      check(hipMalloc(&memory, kBytes));
      launch(stream, incrementSlowly, memory, kSlow);
      bool called = false;
      callInStream(stream, [&] { called = true; });

      EXPECT_HIP(reset());
      EXPECT_TRUE(called);
      EXPECT_FALSE(isActive());
      EXPECT_HIP_ERROR(hipErrorInvalidValue, hipFree(memory));
      EXPECT_HIP_ERROR(hipErrorContextIsDestroyed, hipStreamSynchronize(stream));
      EXPECT_HIP_ERROR(hipErrorInvalidHandle, hipEventQuery(event));
    }
  });
}

TEST(Contexts, NameTheirDeviceAndStack) {
  hipCtx_t primary = resultOf(hipDevicePrimaryCtxRetain, 0);
  hipCtx_t context = resultOf(hipCtxCreate, 0, 0);
  EXPECT_EQ(context, primary);
  EXPECT_EQ(resultOf(hipCtxGetCurrent), context);
  EXPECT_EQ(resultOf(hipCtxGetDevice), 0);
  EXPECT_HIP(hipCtxPushCurrent(context));
  EXPECT_EQ(resultOf(hipCtxPopCurrent), context);
  EXPECT_HIP(hipCtxSetCurrent(context));

  const Stream stream(hipStreamNonBlocking);
  const Buffer data;
  launch(stream, incrementSlowly, data, kSlow);
  EXPECT_HIP(hipCtxSynchronize());
  EXPECT_HIP(hipStreamQuery(stream));

  EXPECT_HIP(hipCtxDestroy(context));
  EXPECT_HIP_ERROR(hipErrorInvalidContext, hipCtxPopCurrent(&context));
  EXPECT_HIP(hipDevicePrimaryCtxRelease(0));
}

}  // namespace
}  // namespace hipspire::test
