// Allocating, describing and freeing memory of each kind.

#include <sys/mman.h>

#include "runtime/fixtures.h"

namespace hipspire::test {
namespace {

hipPointerAttribute_t attributesOf(const void* pointer) {
  return resultOf(hipPointerGetAttributes, pointer);
}

size_t freeBytes() { return resultOf(hipMemGetInfo, nullptr); }

TEST(Memory, NoBytesAreNullAndTooManyAreAnErrorThatPasses) {
  void* memory = &memory;
  EXPECT_HIP(hipMalloc(&memory, 0));
  EXPECT_EQ(memory, nullptr);
  EXPECT_HIP(hipFree(nullptr));
  EXPECT_HIP_ERROR(hipErrorOutOfMemory, hipMalloc(&memory, resultOf(hipDeviceTotalMem, 0) + 1));
  EXPECT_HIP(hipMalloc(&memory, 1));
  EXPECT_EQ(reinterpret_cast<uintptr_t>(memory) % 256, 0U);
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipHostFree(memory));
  EXPECT_HIP(hipFree(memory));
}

TEST(Memory, TheFreeAmountFollowsAllocations) {
  constexpr size_t kSize = size_t{256} << 20;
  EXPECT_HIP(hipDeviceSynchronize());
  const size_t before = freeBytes();
  void* memory = nullptr;
  ASSERT_HIP(hipMalloc(&memory, kSize));
  EXPECT_LE(freeBytes(), before - kSize / 2);
  EXPECT_HIP(hipFree(memory));
  EXPECT_GE(freeBytes(), before - kSize / 2);
}

TEST(Memory, FreeingWaitsForTheDevice) {
  const Stream stream(hipStreamNonBlocking);
  launch(stream, incrementSlowly, Buffer(), kSlow);
  EXPECT_HIP(hipStreamQuery(stream));
}

TEST(Memory, KernelsTakePointersIntoTheMiddle) {
  const DeviceBuffer data(Words(kWords + 2, 1));
  launch(nullptr, affine, data.data() + 1, 1, 1);
  Words expected(kWords + 2, 2);
  expected.front() = expected.back() = 1;
  EXPECT_EQ(data.read(), expected);
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipFree(data.data() + 1));
}

TEST(Memory, KernelsReachAllocationsThroughNestedPointers) {
  const Buffer first(1);
  const Buffer second(20);
  const Buffer third(300);
  const DeviceBuffer last(std::vector{Link{nullptr, third + 5}});
  const DeviceBuffer middle(std::vector{Link{last.data(), second}});
  const Buffer sum;
  Chain chain{0, {middle.data(), first}};
  unsigned* result = sum;
  void* arguments[] = {&chain, &result};
  EXPECT_HIP(hipLaunchKernel(sumChain, 1, 1, arguments));
  EXPECT_EQ(sum.read()[0], 321U);
}

TEST(Memory, PointersTellTheirAllocation) {
  const Buffer data;
  const hipPointerAttribute_t attributes = attributesOf(data + 3);
  EXPECT_EQ(attributes.type, hipMemoryTypeDevice);
  EXPECT_EQ(attributes.devicePointer, data + 3);
  EXPECT_EQ(attributes.device, 0);
  EXPECT_EQ(attributesOf(&attributes).type, hipMemoryTypeUnregistered);
  EXPECT_EQ(attributesOf(data + kWords).type, hipMemoryTypeUnregistered);

  size_t size = 0;
  EXPECT_EQ(resultOf(hipMemGetAddressRange, &size, data + 3), data);
  EXPECT_EQ(size, kBytes);
  EXPECT_EQ(propertyOf(hipMemPtrGetInfo, data), kBytes);

  void* start = nullptr;
  int synchronous = 1;
  EXPECT_HIP(hipPointerGetAttribute(&start, HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR, data + 3));
  EXPECT_EQ(start, data);
  EXPECT_HIP(hipPointerSetAttribute(&synchronous, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, data));
  hipPointer_attribute wanted[] = {HIP_POINTER_ATTRIBUTE_RANGE_SIZE,
                                   HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS};
  void* results[] = {&(size = 0), &(synchronous = 0)};
  EXPECT_HIP(hipDrvPointerGetAttributes(2, wanted, results, data));
  EXPECT_EQ(size, kBytes);
  EXPECT_EQ(synchronous, 1);
}

TEST(Memory, PitchedRowsAreAligned) {
  void* memory = nullptr;
  size_t pitch = 0;
  EXPECT_HIP(hipMallocPitch(&memory, &pitch, 257, 3));
  EXPECT_EQ(pitch, 512U);
  EXPECT_EQ(propertyOf(hipMemPtrGetInfo, memory), 3 * pitch);
  EXPECT_HIP(hipFree(memory));
  EXPECT_HIP(hipMemAllocPitch(&memory, &pitch, 4, 2, 4));
  EXPECT_EQ(propertyOf(hipMemPtrGetInfo, memory), 512U);
  EXPECT_HIP(hipFree(memory));
  const hipPitchedPtr volume = resultOf(hipMalloc3D, hipExtent{10, 3, 2});
  EXPECT_EQ(propertyOf(hipMemPtrGetInfo, volume.ptr), volume.pitch * 3 * 2);
  EXPECT_HIP(hipFree(volume.ptr));
}

TEST(Memory, FlagsOfDeviceMemoryAreKept) {
  void* const memory = resultOf(hipExtMallocWithFlags, kBytes, hipDeviceMallocUncached);
  EXPECT_EQ(attributesOf(memory).allocationFlags, unsigned{hipDeviceMallocUncached});
  EXPECT_HIP(hipFree(memory));
}

TEST(HostMemory, EveryWayToAllocateGivesPinnedMemory) {
  void* memory[4] = {};
  EXPECT_HIP(hipHostMalloc(&memory[0], kBytes, hipHostMallocPortable));
  EXPECT_HIP(hipHostAlloc(&memory[1], kBytes, hipHostAllocMapped));
  EXPECT_HIP(hipMallocHost(&memory[2], kBytes));
  EXPECT_HIP(hipMemAllocHost(&memory[3], kBytes));
  EXPECT_EQ(resultOf(hipHostGetFlags, memory[0]), unsigned{hipHostMallocPortable});
  for (void* const pinned : memory) {
    EXPECT_EQ(attributesOf(pinned).type, hipMemoryTypeHost);
    EXPECT_HIP(hipMemset(pinned, 1, kBytes));
    EXPECT_EQ(*static_cast<unsigned*>(pinned), 0x01010101U);
    EXPECT_HIP(pinned == memory[0] ? hipHostFree(pinned) : hipFreeHost(pinned));
    EXPECT_EQ(attributesOf(pinned).type, hipMemoryTypeUnregistered);
  }
}

TEST(HostMemory, KernelsUseItWhereTheDeviceSaysSo) {
  const Pinned host(3);
  unsigned* mapped = nullptr;
  const hipError_t result = consumed(hipHostGetDevicePointer(&mapped, host, 0));
  ASSERT_EQ(result, deviceAttribute(hipDeviceAttributeCanMapHostMemory) ? hipSuccess
                                                                        : hipErrorNotSupported);
  if (result != hipSuccess) return;
  launch(nullptr, affine, mapped, 2, 1);
  EXPECT_HIP(hipDeviceSynchronize());
  EXPECT_EQ(host.read(), all(7));
}

TEST(HostMemory, RegisteredMemoryIsKnownUntilUnregistered) {
  Words host = all(3);
  ASSERT_HIP(hipHostRegister(host.data(), kBytes, hipHostRegisterMapped));
  EXPECT_EQ(attributesOf(&host[1]).type, hipMemoryTypeHost);
  EXPECT_HIP_ERROR(hipErrorHostMemoryAlreadyRegistered, hipHostRegister(&host[1], 4, 0));
  const Buffer data;
  EXPECT_HIP(hipMemcpy(data, host.data(), kBytes, hipMemcpyDefault));
  EXPECT_EQ(data.read(), all(3));
  if (auto* const mapped = static_cast<unsigned*>(attributesOf(host.data()).devicePointer)) {
    launch(nullptr, affine, mapped, 2, 1);
    EXPECT_HIP(hipDeviceSynchronize());
    EXPECT_EQ(host, all(7));
  }
  EXPECT_HIP(hipHostUnregister(host.data()));
  EXPECT_HIP_ERROR(hipErrorHostMemoryNotRegistered, hipHostUnregister(host.data()));
}

TEST(HostMemory, ReadOnlyPagesCanBeRegistered) {
  void* const pages = mmap(nullptr, kBytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_HIP(hipHostRegister(pages, kBytes, hipHostRegisterReadOnly));
  const Buffer data(1);
  EXPECT_HIP(hipMemcpy(data, pages, kBytes, hipMemcpyDefault));
  EXPECT_EQ(data.read(), all(0));
  EXPECT_HIP(hipHostUnregister(pages));
  munmap(pages, kBytes);
}

TEST(Memory, WhatIsDiscardedIsFreedThoughAStreamIsOnlyJoined) {
  const Stream origin(hipStreamNonBlocking);
  const Stream side(hipStreamNonBlocking);
  const Event joined;
  const Buffer data;
  const auto reserved = [] {
    uint64_t bytes = 0;
    check(hipDeviceGetGraphMemAttribute(0, hipGraphMemAttrReservedMemCurrent, &bytes));
    return bytes;
  };
  EXPECT_HIP(hipDeviceSynchronize());
  const uint64_t before = reserved();
  launch(side, affine, data, 1, 1);
  EXPECT_HIP(hipEventRecord(joined, side));
  EXPECT_HIP(hipStreamWaitEvent(origin, joined));
  const auto allocateAndFree = [&] {
    void* memory = nullptr;
    EXPECT_HIP(hipMallocAsync(&memory, kBytes, origin));
    EXPECT_HIP(hipFreeAsync(memory, origin));
  };
  EXPECT_HIP(hipGraphLaunch(Exec(capture(origin, allocateAndFree)), origin));
  EXPECT_HIP(hipStreamSynchronize(origin));
  EXPECT_EQ(reserved(), before);
}

class Managed : public testing::Test {
 protected:
  static constexpr size_t kHalf = size_t{1} << 17;

  void SetUp() override {
    if (!deviceAttribute(hipDeviceAttributeManagedMemory)) {
      EXPECT_HIP_ERROR(hipErrorNotSupported, hipMallocManaged(&memory, 1));
      GTEST_SKIP() << "the device has no managed memory";
    }
    ASSERT_HIP(hipMallocManaged(&memory, 2 * kHalf));
  }
  void TearDown() override { EXPECT_HIP(hipFree(memory)); }

  int attribute(hipMemRangeAttribute which, size_t bytes) const {
    int value = -9;
    check(hipMemRangeGetAttribute(&value, sizeof value, which, memory, bytes));
    return value;
  }

  unsigned* memory = nullptr;
};

TEST_F(Managed, HostAndKernelsShareIt) {
  const Stream stream;
  std::fill_n(memory, kWords, 3);
  EXPECT_HIP(hipStreamAttachMemAsync(stream, memory));
  EXPECT_HIP(hipMemPrefetchAsync(memory, kHalf, 0, stream));
  launch(stream, affine, memory, 2, 1);
  EXPECT_HIP(hipStreamSynchronize(stream));
  EXPECT_EQ(Words(memory, memory + kWords), all(7));
  EXPECT_EQ(attributesOf(memory).type, hipMemoryTypeManaged);
  EXPECT_EQ(attribute(hipMemRangeAttributeLastPrefetchLocation, kHalf), 0);
}

TEST_F(Managed, AdviceHoldsForItsRangeAlone) {
  EXPECT_HIP(hipMemAdvise(memory, kHalf, hipMemAdviseSetReadMostly, 0));
  EXPECT_HIP(hipMemAdvise(memory, 2 * kHalf, hipMemAdviseSetPreferredLocation, hipCpuDeviceId));
  EXPECT_HIP(hipMemAdvise(memory, kHalf, hipMemAdviseSetAccessedBy, 0));
  EXPECT_EQ(attribute(hipMemRangeAttributeReadMostly, kHalf), 1);
  EXPECT_EQ(attribute(hipMemRangeAttributeReadMostly, 2 * kHalf), 0);

  int location = 0;
  int users[2] = {};
  void* results[] = {&location, users};
  size_t sizes[] = {sizeof location, sizeof users};
  hipMemRangeAttribute wanted[] = {hipMemRangeAttributePreferredLocation,
                                   hipMemRangeAttributeAccessedBy};
  EXPECT_HIP(hipMemRangeGetAttributes(results, sizes, wanted, 2, memory, kHalf));
  EXPECT_EQ(location, hipCpuDeviceId);
  EXPECT_EQ(users[0], 0);
  EXPECT_EQ(users[1], hipInvalidDeviceId);
}

class Pools : public testing::Test {
 protected:
  static constexpr size_t kBlock = 4096;

  uint64_t amount(hipMemPoolAttr attribute) const {
    uint64_t value = 0;
    check(hipMemPoolGetAttribute(pool, attribute, &value));
    return value;
  }
  unsigned* allocate(hipStream_t in) const {
    unsigned* memory = nullptr;
    check(hipMallocFromPoolAsync(&memory, kBlock, pool, in));
    return memory;
  }

  hipMemPoolProps properties{hipMemAllocationTypePinned,
                             hipMemHandleTypeNone,
                             {hipMemLocationTypeDevice, 0},
                             nullptr,
                             2 * kBlock,
                             {}};
  const Owned<hipMemPool_t, hipMemPoolDestroy> pool{resultOf(hipMemPoolCreate, &properties)};
  const Stream stream{hipStreamNonBlocking};
};

TEST_F(Pools, MemoryThatIsStillInUseGoesOnlyToTheSameStream) {
  const Stream other(hipStreamNonBlocking);
  unsigned* const first = allocate(stream);
  Hold hold(stream);
  EXPECT_HIP(hipFreeAsync(first, stream));
  unsigned* const foreign = allocate(other);
  EXPECT_NE(foreign, first);
  EXPECT_EQ(allocate(stream), first);
  hold.release();
  EXPECT_HIP(hipFreeAsync(first, stream));
  EXPECT_HIP(hipFree(foreign));
  EXPECT_EQ(amount(hipMemPoolAttrUsedMemCurrent), 0U);
  EXPECT_EQ(amount(hipMemPoolAttrUsedMemHigh), 2 * kBlock);
}

TEST_F(Pools, KeepUpToTheirThresholdUntilTrimmed) {
  uint64_t threshold = kBlock;
  EXPECT_HIP(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &threshold));
  unsigned* const blocks[] = {allocate(stream), allocate(stream)};
  void* beyondMaxSize = nullptr;
  EXPECT_HIP_ERROR(hipErrorOutOfMemory, hipMallocFromPoolAsync(&beyondMaxSize, 1, pool, stream));
  for (unsigned* const block : blocks) EXPECT_HIP(hipFreeAsync(block, stream));
  EXPECT_HIP(hipDeviceSynchronize());
  EXPECT_EQ(amount(hipMemPoolAttrReservedMemCurrent), kBlock);
  EXPECT_HIP(hipMemPoolTrimTo(pool, 0));
  EXPECT_EQ(amount(hipMemPoolAttrReservedMemCurrent), 0U);
}

TEST_F(Pools, TheCurrentOneServesMallocAsync) {
  hipMemPool_t standard = resultOf(hipDeviceGetDefaultMemPool, 0);
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipMemPoolDestroy(standard));
  EXPECT_HIP(hipDeviceSetMemPool(0, pool));
  EXPECT_EQ(resultOf(hipDeviceGetMemPool, 0), pool);
  unsigned* memory = nullptr;
  const Pinned result;
  EXPECT_HIP(hipMallocAsync(&memory, kBytes, stream));
  EXPECT_EQ(amount(hipMemPoolAttrUsedMemCurrent), kBytes);
  EXPECT_HIP(hipMemsetD32Async(memory, 3, kWords, stream));
  launch(stream, affine, memory, 2, 1);
  EXPECT_HIP(hipMemcpyAsync(result, memory, kBytes, hipMemcpyDefault, stream));
  EXPECT_HIP(hipFreeAsync(memory, stream));
  EXPECT_HIP(hipStreamSynchronize(stream));
  EXPECT_EQ(result.read(), all(7));
  EXPECT_HIP(hipDeviceSetMemPool(0, standard));
}

TEST_F(Pools, TheirOwnDeviceAlwaysHasAccess) {
  hipMemAccessDesc access{properties.location, hipMemAccessFlagsProtReadWrite};
  EXPECT_HIP(hipMemPoolSetAccess(pool, &access, 1));
  access.flags = hipMemAccessFlagsProtNone;
  EXPECT_HIP_ERROR(hipErrorInvalidDevice, hipMemPoolSetAccess(pool, &access, 1));
  EXPECT_EQ(resultOf(hipMemPoolGetAccess, pool, &access.location), hipMemAccessFlagsProtReadWrite);
}

}  // namespace
}  // namespace hipspire::test
