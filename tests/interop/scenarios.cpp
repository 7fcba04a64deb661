// What people do when they mix HIP with another runtime.
#include <hip/hip_interop.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "interop/foreign.h"
#include "interop/kernels.h"
#include "support/hip_test.h"

namespace hipspire::test {
namespace {

hipError_t startFrom(const Handles& handles) {
  return consumed(static_cast<hipError_t>(
      hipInitFromNativeHandles(handles.data(), static_cast<int>(handles.size()))));
}

Handles handlesOf(hipStream_t stream) {
  int count = 0;
  const auto word = reinterpret_cast<uintptr_t>(stream);
  check(static_cast<hipError_t>(hipGetBackendNativeHandles(word, nullptr, &count)));
  Handles handles(count);
  check(static_cast<hipError_t>(hipGetBackendNativeHandles(word, handles.data(), nullptr)));
  return handles;
}

Handles withoutName(const Handles& handles) { return {handles.begin() + 1, handles.end()}; }

bool isLevelZero() { return std::string_view(hipGetBackendName()) == "level0"; }

template <typename T>
T download(const T* memory) {
  T value{};
  check(hipMemcpy(&value, memory, sizeof value, hipMemcpyDeviceToHost));
  return value;
}

template <typename Call>
std::string logOf(const Call& call) {
  testing::internal::CaptureStderr();
  call();
  return testing::internal::GetCapturedStderr();
}

/// Each side's command takes the other's result, so any wrong order changes the last one.
void expectOneQueue(hipStream_t stream, Foreign& foreign) {
  const DeviceBuffer<unsigned> words(2);
  check(step(stream, words.data() + 1, words.data()));  // builds it
  check(hipStreamSynchronize(stream));
  foreign.hold();
  unsigned expected = 0;
  for (int round = 0; round < 20; ++round) {
    EXPECT_HIP(step(stream, words.data() + 1, words.data()));
    foreign.copy(words.data(), words.data() + 1, sizeof(unsigned));
    expected = expected * 3 + 1;
  }
  EXPECT_EQ(hipStreamQuery(stream), hipErrorNotReady);
  foreign.release();
  EXPECT_HIP(hipStreamSynchronize(stream));
  unsigned result = 0;
  foreign.copy(&result, words.data(), sizeof result);
  EXPECT_HIP(hipStreamSynchronize(stream));
  EXPECT_EQ(result, expected);
}

/// HIP runs in a context of the other runtime's, which ends only once HIP has let go of it.
class Borrowing : public testing::Test {
 protected:
  void SetUp() override {
    foreign = makeForeign();
    ASSERT_HIP(startFrom(foreign->handles()));
  }
  void TearDown() override {
    EXPECT_HIP(hipDeviceReset());
    EXPECT_HIP(hipGetLastError());
  }

  std::unique_ptr<Foreign> foreign;
};

// These come first, while HIP still has a context of its own.

TEST(Lending, LoadsOneLoaderAndNoLlvmOfItsOwn) {
  const auto loaded = [](const char* part) {
    std::pair<const char*, int> search(part, 0);
    const auto visit = [](dl_phdr_info* library, size_t, void* data) {
      auto& [wanted, count] = *static_cast<std::pair<const char*, int>*>(data);
      count += std::strstr(library->dlpi_name, wanted) != nullptr;
      return 0;
    };
    dl_iterate_phdr(visit, &search);
    return search.second;
  };
  EXPECT_EQ(loaded("libhipspire"), 1);
  EXPECT_EQ(loaded("libLLVM"), 0);
  const std::unique_ptr<Foreign> foreign = makeForeign();
  const int driversLlvm = loaded("libLLVM");
  const DeviceBuffer<double> sum(1);
  EXPECT_HIP(sumRoots(nullptr, sum.data()));
  EXPECT_HIP(hipDeviceSynchronize());
  EXPECT_LE(loaded("libLLVM"), std::max(driversLlvm, 1));
  EXPECT_EQ(loaded("libOpenCL.so"), 1);
}

TEST(Lending, GivesTheHandlesThatTheStreamUses) {
  hipStream_t stream = nullptr;
  ASSERT_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  for (hipStream_t lent : {stream, hipStream_t{}}) {
    const Handles handles = handlesOf(lent);
    EXPECT_STREQ(reinterpret_cast<const char*>(handles[0]), hipGetBackendName());
    ASSERT_EQ(handles.size(), isLevelZero() ? 6U : 5U);
    if (isLevelZero()) EXPECT_NE(handles[4] == 0, handles[5] == 0);
    expectOneQueue(lent, *borrowForeign(handles));
  }
  EXPECT_NE(handlesOf(stream), handlesOf(nullptr));
  EXPECT_HIP(hipStreamDestroy(stream));
  EXPECT_THROW(handlesOf(stream), std::runtime_error);
}

TEST(Lending, TakesItsOwnHandlesBackAndKeepsItsMemory) {
  const DeviceBuffer<int> kept(std::vector{42});
  EXPECT_HIP(startFrom(handlesOf(nullptr)));
  EXPECT_EQ(kept.read()[0], 42);
}

TEST(Lending, BadHandlesChangeNothing) {
  const DeviceBuffer<unsigned> kept(std::vector{5U});
  const Handles before = handlesOf(nullptr);
  const std::unique_ptr<Foreign> foreign = makeForeign();
  const Handles good = foreign->handles();
  std::vector<Handles> bad = {{}, {good.begin(), good.begin() + 3}, Handles(9, good[1])};
  const std::vector<char> zeros(256);
  for (size_t index = 1; index < good.size(); ++index) {
    if (good[index] == 0) continue;
    bad.emplace_back(good)[index] = 0;
    // Level Zero has no way to tell whether a context, a queue or a list is one.
    if (isLevelZero() && index > hipspireHandleDevice) continue;
    bad.emplace_back(good)[index] = 0xdead0;
    bad.emplace_back(good)[index] = reinterpret_cast<uintptr_t>(zeros.data());
  }
  if (!isLevelZero()) bad.emplace_back(good)[hipspireHandleQueue] = before[hipspireHandleQueue];
  for (const Handles& handles : bad) {
    EXPECT_EQ(startFrom(handles), hipErrorInvalidValue) << "case " << &handles - bad.data();
  }
  hipStream_t stream = nullptr;
  EXPECT_HIP_ERROR(hipErrorInvalidContext,
                   hipspireStreamCreateFromNativeHandles(&stream, good.data(), good.size(), 0));
  EXPECT_EQ(handlesOf(nullptr), before);
  EXPECT_HIP(step(nullptr, kept.data(), kept.data()));
  EXPECT_EQ(kept.read()[0], 16U);
}

TEST(Moving, TheDeviceIsTheSameAsAfterANormalStart) {
  hipDeviceProp_t normal{};
  hipDeviceProp_t borrowed{};
  ASSERT_HIP(hipGetDeviceProperties(&normal, 0));
  const std::unique_ptr<Foreign> foreign = makeForeign();
  Handles four = withoutName(foreign->handles());
  if (four.size() == 5 && four[4] == 0) four.pop_back();
  ASSERT_HIP(startFrom(four));
  ASSERT_HIP(hipGetDeviceProperties(&borrowed, 0));
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the runtime clears the padding
  EXPECT_EQ(std::memcmp(&normal, &borrowed, sizeof normal), 0);
  EXPECT_HIP(hipDeviceReset());
}

TEST_F(Borrowing, LinksWithAndWithoutTheDriversLink) {
  setenv("CHIP_MODULE_CACHE_DIR", "", 1);
  setenv("HIPSPIRE_LINKER", "driver", 1);
  for (const bool masked : {false, true}) {
    setenv("HIPSPIRE_MASK_FEATURES", masked ? "multi-input-link" : "", 1);
    ASSERT_HIP(hipDeviceReset());
    ASSERT_HIP(startFrom(foreign->handles()));
    const DeviceBuffer<double> sum(1);
    const std::string log = logOf([&] { EXPECT_HIP(sumRoots(nullptr, sum.data())); });
    EXPECT_EQ(log.find("modules in the driver") == std::string::npos, masked) << log;
    EXPECT_EQ(log.find("linking in-process") != std::string::npos, masked) << log;
    EXPECT_EQ(sum.read()[0], 63 * 64 / 2);
  }
  for (const char* name : {"CHIP_MODULE_CACHE_DIR", "HIPSPIRE_LINKER", "HIPSPIRE_MASK_FEATURES"}) {
    unsetenv(name);
  }
}

TEST_F(Borrowing, UsesTheQueueThatItIsGiven) {
  EXPECT_EQ(withoutName(handlesOf(nullptr)), withoutName(foreign->handles()));
  expectOneQueue(nullptr, *foreign);

  ASSERT_HIP(hipDeviceReset());
  const Handles handles = foreign->handles();
  hipStream_t stream = nullptr;
  ASSERT_HIP(hipspireStreamCreateFromNativeHandles(&stream, handles.data(), handles.size(),
                                                   hipStreamNonBlocking));
  expectOneQueue(stream, *foreign);
  EXPECT_HIP(hipStreamDestroy(stream));
}

TEST_F(Borrowing, EventsOrderWorkBothWays) {
  hipStream_t stream = nullptr;
  ASSERT_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  const DeviceBuffer<unsigned> words(std::vector{7U, 0U, 0U});
  unsigned* const word = words.data();
  check(step(stream, word + 2, word + 2));
  check(hipStreamSynchronize(stream));

  foreign->hold();
  foreign->copy(word + 1, word, sizeof *word);
  auto* const copied = static_cast<hipEvent_t>(hipGetHipEventFromNativeEvent(foreign->record()));
  EXPECT_HIP(hipStreamWaitEvent(stream, copied, 0));
  EXPECT_HIP(step(stream, word + 2, word + 1));
  hipEvent_t stepped = nullptr;
  EXPECT_HIP(hipEventCreate(&stepped));
  EXPECT_HIP(hipEventRecord(stepped, stream));
  unsigned result = 0;
  foreign->waitFor(hipGetNativeEventFromHipEvent(stepped));
  foreign->copy(&result, word + 2, sizeof result);
  EXPECT_EQ(hipEventQuery(copied), hipErrorNotReady);
  EXPECT_EQ(hipEventQuery(stepped), hipErrorNotReady);

  // HIP is not asked to wait, so this ends only if it has submitted its work.
  foreign->release();
  foreign->finish();
  EXPECT_EQ(result, 22U);
  EXPECT_HIP(hipEventSynchronize(copied));

  // And this only if HIP has flushed the other's.
  foreign->copy(word, word + 2, sizeof *word);
  auto* const last = static_cast<hipEvent_t>(hipGetHipEventFromNativeEvent(foreign->record()));
  while (hipEventQuery(last) == hipErrorNotReady) std::this_thread::yield();
  for (hipEvent_t event : {copied, stepped, last}) EXPECT_HIP(hipEventDestroy(event));
  EXPECT_EQ(hipGetHipEventFromNativeEvent(nullptr), nullptr);
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipPeekAtLastError());
}

TEST_F(Borrowing, GivesBackWhatItBorrowedAndNoMore) {
  const std::unique_ptr<Foreign> other = makeForeign();
  const std::vector<unsigned> untouched = other->references();
  for (int round = 0; round < 3; ++round) {
    ASSERT_HIP(startFrom(other->handles()));
    {
      const DeviceBuffer<unsigned> word(1);
      EXPECT_HIP(step(nullptr, word.data(), word.data()));
    }
    ASSERT_HIP(startFrom(foreign->handles()));
  }
  // Drivers drop the references of finished commands on threads of their own.
  for (int tries = 0; tries < 1000 && other->references() != untouched; ++tries) {
    other->finish();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  EXPECT_EQ(other->references(), untouched);
  const int sent = 9;
  int received = 0;
  void* const memory = other->allocate(sizeof sent);
  other->copy(memory, &sent, sizeof sent);
  other->copy(&received, memory, sizeof sent);
  other->finish();
  EXPECT_EQ(received, sent);
}

TEST_F(Borrowing, AContextMayHoldTwoDevices) {
  const std::unique_ptr<Foreign> pair = makeForeign(2);
  if (!pair) GTEST_SKIP() << "the platform has one device";
  ASSERT_HIP(startFrom(pair->handles()));
  int count = 0;
  EXPECT_HIP(hipGetDeviceCount(&count));
  EXPECT_EQ(count, 2);
  EXPECT_EQ(withoutName(handlesOf(nullptr)), withoutName(pair->handles()));
  {
    const DeviceBuffer<unsigned> first(std::vector{1U});
    EXPECT_HIP(step(nullptr, first.data(), first.data()));
    EXPECT_HIP(hipSetDevice(1));
    EXPECT_EQ(handlesOf(nullptr)[hipspireHandleContext], pair->handles()[hipspireHandleContext]);
    EXPECT_NE(handlesOf(nullptr)[hipspireHandleDevice], pair->handles()[hipspireHandleDevice]);
    const DeviceBuffer<unsigned> second(1);
    EXPECT_HIP(hipMemcpyPeer(second.data(), 1, first.data(), 0, sizeof(unsigned)));
    EXPECT_HIP(step(nullptr, second.data(), second.data()));
    EXPECT_EQ(second.read()[0], 13U);
  }
  EXPECT_HIP(startFrom(foreign->handles()));
}

TEST_F(Borrowing, ForeignMemoryWorksInCopiesAndThroughNestedStructs) {
  auto* const values = static_cast<int*>(foreign->allocate(4 * sizeof(int)));
  const DeviceBuffer<Inner> inner(std::vector{Inner{values}});
  auto* const outer = static_cast<Outer*>(foreign->allocate(sizeof(Outer)));
  const Outer link{inner.data()};
  const int numbers[] = {1, 2, 3};
  ASSERT_HIP(hipMemcpy(outer, &link, sizeof link, hipMemcpyHostToDevice));
  ASSERT_HIP(hipMemcpy(values, numbers, sizeof numbers, hipMemcpyDefault));
  ASSERT_HIP(hipMemset(values + 3, 1, sizeof(int)));
  EXPECT_HIP(doubleNested(nullptr, outer, 4));
  std::vector<int> results(4);
  foreign->copy(results.data(), values, 4 * sizeof(int));
  foreign->finish();
  EXPECT_EQ(results, (std::vector{2, 4, 6, 0x02020202}));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipMemset(values + 3, 0, 1 << 20));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipFree(values));

  ASSERT_HIP(hipspireRegisterMemory(values, 4 * sizeof(int)));
  hipPointerAttribute_t attributes{};
  EXPECT_HIP(hipPointerGetAttributes(&attributes, values + 1));
  EXPECT_EQ(attributes.type, hipMemoryTypeDevice);
  EXPECT_HIP_ERROR(hipErrorAlreadyMapped, hipspireRegisterMemory(values + 1, sizeof(int)));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipFree(values));
  EXPECT_HIP(hipspireUnregisterMemory(values));
  EXPECT_EQ(download(values + 1), 4);
}

TEST_F(Borrowing, APointerOfAnotherContextIsAnErrorThatSaysSo) {
  const std::unique_ptr<Foreign> stranger = makeForeign();
  void* const memory = stranger->allocate(sizeof(int));
  const int value = 0;
  const std::function<hipError_t()> calls[] = {
      [&] { return hipMemcpy(memory, &value, sizeof value, hipMemcpyHostToDevice); },
      [&] { return hipMemset(memory, 0, sizeof value); },
      [&] { return hipspireRegisterMemory(memory, sizeof value); }};
  for (const auto& call : calls) {
    // Where kernels reach all of the host's memory, any range can be registered.
    if (&call == &calls[2] && deviceAttribute(hipDeviceAttributePageableMemoryAccess) != 0) break;
    const std::string log = logOf([&] { EXPECT_HIP_ERROR(hipErrorInvalidValue, call()); });
    EXPECT_NE(log.find("another context"), std::string::npos) << log;
  }
}

/// Made before HIP starts, so it ends after HIP's exit handler.
std::unique_ptr<Foreign>& lateForeign() {
  static std::unique_ptr<Foreign> foreign;
  return foreign;
}

/// The whole life of a process in which one runtime ends before the other, with work in flight.
int liveAndExit(bool hipEndsFirst, bool hipBorrows) {
  std::unique_ptr<Foreign> early = makeForeign();
  std::unique_ptr<Foreign>& foreign = hipEndsFirst ? (lateForeign() = std::move(early)) : early;
  if (hipBorrows) {
    check(startFrom(foreign->handles()));
  } else {
    foreign = borrowForeign(handlesOf(nullptr));
  }
  unsigned* word = nullptr;
  check(hipMalloc(&word, sizeof *word));
  check(hipMemset(word, 0, sizeof *word));
  for (int i = 0; i < 3; ++i) check(step(nullptr, word, word));
  unsigned result = 0;
  foreign->copy(&result, word, sizeof result);
  foreign->finish();
  for (int i = 0; i < 10; ++i) check(step(nullptr, word, word));
  // Level Zero counts no references: a context must be empty when its owner destroys it.
  if (isLevelZero() && !hipBorrows && !hipEndsFirst) foreign.reset();
  if (isLevelZero() && (hipBorrows || !hipEndsFirst)) check(hipDeviceReset());
  return result == 13 ? 0 : 1;
}

TEST(Exit, IsCleanInEitherOrder) {
  const char* const wanted = std::getenv("INTEROP_EXIT_RUNS");
  for (std::string order : {"hip-first", "hip-last"}) {
    for (int run = 0; run < (wanted != nullptr ? std::atoi(wanted) : 4); ++run) {
      std::string self = "/proc/self/exe";
      std::string role = run % 2 == 0 ? "borrow" : "lend";
      char* const arguments[] = {self.data(), order.data(), role.data(), nullptr};
      pid_t child = 0;
      int status = -1;
      ASSERT_EQ(posix_spawn(&child, self.c_str(), nullptr, nullptr, arguments, environ), 0);
      waitpid(child, &status, 0);
      ASSERT_EQ(status, 0) << order << ", " << role << ", run " << run;
    }
  }
}

}  // namespace

int runScenarios(int argc, char** argv) {
  if (argc == 3 && std::string_view(argv[1]).starts_with("hip-")) {
    constexpr unsigned kSecondsBeforeAHangFails = 300;
    alarm(kSecondsBeforeAHangFails);
    setenv("CHIP_LOGLEVEL", "warn", 1);
    const bool hipEndsFirst = std::string_view(argv[1]) == "hip-first";
    const bool hipBorrows = std::string_view(argv[2]) == "borrow";
    // HIP's own context is alive at exit unless the program resets the device.
    if (hipBorrows || !hipEndsFirst) setenv("STRICT_ZE_LEAKS_AT_EXIT", "1", 1);
    return liveAndExit(hipEndsFirst, hipBorrows);
  }
  setenv("CHIP_LOGLEVEL", "info", 1);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}

}  // namespace hipspire::test
