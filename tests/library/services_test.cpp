// printf, the heap and faults.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "library/services_kernels.h"
#include "support/hip_test.h"

namespace hipspire::test {
namespace {

using testing::HasSubstr;

/// Sets a limit for the length of a test.
class ScopedLimit {
 public:
  ScopedLimit(hipLimit_t limit, size_t value) : limit_(limit) {
    check(hipDeviceGetLimit(&before_, limit));
    check(hipDeviceSetLimit(limit, value));
  }
  ~ScopedLimit() { EXPECT_HIP(hipDeviceSetLimit(limit_, before_)); }

 private:
  hipLimit_t limit_;
  size_t before_ = 0;
};

class Printf : public testing::Test {
 protected:
  std::string printed(Printing what, unsigned blocks = 1, unsigned threads = 1) {
    testing::internal::CaptureStdout();
    launchPrinting(what, blocks, threads, text.data(), result.data());
    const hipError_t status = finishLaunches();
    std::string output = testing::internal::GetCapturedStdout();
    EXPECT_HIP(status);
    return output;
  }

  /// The numbers of the threads whose lines came out, sorted. Every line must be whole.
  static std::vector<int> threadsIn(const std::string& output) {
    std::vector<int> threads;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
      threads.push_back(std::stoi(line.substr(4)));
      EXPECT_EQ(line, "text " + std::to_string(threads.back()) + " of text");
    }
    std::ranges::sort(threads);
    return threads;
  }

  static void expectEachOnce(const std::vector<int>& threads, int count, size_t times = 1) {
    ASSERT_EQ(threads.size(), count * times);
    for (size_t i = 0; i < threads.size(); ++i) ASSERT_EQ(threads[i], static_cast<int>(i / times));
  }

  DeviceBuffer<char> text{{'t', 'e', 'x', 't', '\0'}};
  DeviceBuffer<int> result{1};
};

TEST_F(Printf, ConvertsAsTheHostDoes) {
  testing::internal::CaptureStdout();
#pragma clang diagnostic ignored "-Wformat"
#define PRINT(...) std::printf(__VA_ARGS__);
#include "library/printf_cases.def"
  const std::string expected = testing::internal::GetCapturedStdout();
  EXPECT_EQ(printed(Printing::Conversions), expected);
}

TEST_F(Printf, TakesStringsFromAnyMemory) {
  EXPECT_EQ(printed(Printing::Strings), "text variable tocal e! (null)|text");
}

TEST_F(Printf, PrintsAStrayPercentSignAsItIs) {
  EXPECT_EQ(printed(Printing::StrayPercent), "100% 50% done %s 1%\n%y 2 %");
  EXPECT_EQ(result.read()[0], 2);
}

TEST_F(Printf, KeepsEachCallTogether) {
  expectEachOnce(threadsIn(printed(Printing::Lines, 40, 128)), 40 * 128);
}

TEST_F(Printf, LosesNothingWhileOtherStreamsPrint) {
  constexpr size_t kLaunches = 12;
  hipStream_t streams[2];
  for (hipStream_t& stream : streams)
    ASSERT_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  testing::internal::CaptureStdout();
  for (size_t i = 0; i < kLaunches; ++i) {
    launchPrinting(Printing::Lines, 16, 128, text.data(), nullptr, streams[i % 2]);
    check(hipStreamSynchronize(streams[1 - i % 2]));
  }
  check(finishLaunches());
  expectEachOnce(threadsIn(testing::internal::GetCapturedStdout()), 16 * 128, kLaunches);
  for (hipStream_t stream : streams) EXPECT_HIP(hipStreamDestroy(stream));
}

TEST_F(Printf, AFullBufferDropsWholeCallsAndRecovers) {
  const ScopedLimit limit(hipLimitPrintfFifoSize, 4096);
  testing::internal::CaptureStderr();
  const size_t kept = threadsIn(printed(Printing::Lines, 8, 128)).size();
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              HasSubstr(std::to_string(1024 - kept) + " printf calls"));
  EXPECT_GT(kept, 64U);
  // These wrap around the buffer's end.
  for (int round = 0; round < 5; ++round)
    expectEachOnce(threadsIn(printed(Printing::Lines, 1, 50)), 50);
}

class Heap : public testing::Test {
 protected:
  static constexpr unsigned kThreads = 4096;

  /// For how many threads it went well.
  size_t run(HeapStep step, unsigned threads, size_t bytes) {
    launchHeapStep(step, threads, bytes, blocks.data(), good.data());
    check(finishLaunches());
    const std::vector<int> flags = good.read();
    return std::count(flags.begin(), flags.begin() + threads, 1);
  }

  DeviceBuffer<void*> blocks{2 * kThreads};
  DeviceBuffer<int> good{kThreads};
};

TEST_F(Heap, BlocksAreApartAndLastBetweenKernels) {
  for (const size_t bytes : {0, 100, 1500}) {
    EXPECT_EQ(run(HeapStep::Allocate, kThreads, bytes), kThreads);
    EXPECT_EQ(run(HeapStep::CheckAndFree, kThreads, bytes), kThreads);
  }
}

TEST_F(Heap, RunsOutAndMergesWhatIsFreed) {
  constexpr size_t kHeapBytes = 1 << 18;
  const ScopedLimit limit(hipLimitMallocHeapSize, kHeapBytes);
  const size_t served = run(HeapStep::Allocate, kThreads, 200);
  EXPECT_THAT(served, testing::AllOf(testing::Gt(kHeapBytes / 400), testing::Lt(kHeapBytes / 200)));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipDeviceSetLimit(hipLimitMallocHeapSize, 2 * kHeapBytes));
  EXPECT_EQ(run(HeapStep::CheckAndFree, kThreads, 200), served);

  EXPECT_EQ(run(HeapStep::Allocate, 1, kHeapBytes), 0U);
  EXPECT_EQ(run(HeapStep::Allocate, 1, SIZE_MAX), 0U);
  EXPECT_EQ(run(HeapStep::Allocate, 1, kHeapBytes - 16), 1U);
  EXPECT_EQ(run(HeapStep::CheckAndFree, 1, kHeapBytes - 16), 1U);
}

TEST_F(Heap, NewAndDeleteRunConstructorsAndAlign) {
  EXPECT_EQ(run(HeapStep::NewAndDelete, kThreads, 0), kThreads);
}

class Fault : public testing::Test {
 protected:
  void TearDown() override {
    EXPECT_HIP(hipDeviceReset());
    (void)hipGetLastError();
  }

  /// What the next synchronisation writes to standard error.
  template <typename Launch>
  static std::string messageOf(hipError_t expected, Launch launch) {
    testing::internal::CaptureStderr();
    launch();
    const hipError_t status = finishLaunches();
    std::string message = testing::internal::GetCapturedStderr();
    EXPECT_EQ(status, expected);
    return message;
  }

  static std::string messageOf(hipError_t expected, Failing how, unsigned culprit) {
    const DeviceBuffer<int> finished(128);
    return messageOf(expected, [&] { launchFailing(how, culprit, finished.data()); });
  }
};

TEST_F(Fault, AnAssertionNamesItsPlaceAndIsSticky) {
  EXPECT_EQ(messageOf(hipSuccess, Failing::Assertion, 1000), "");
  const std::string message = messageOf(hipErrorAssert, Failing::Assertion, 70);
  EXPECT_THAT(message, testing::ContainsRegex("services_kernels.hip:[0-9]+: .*fail"));
  EXPECT_THAT(
      message,
      HasSubstr(
          "block: [2,0,0], thread: [6,0,0] Assertion `id != culprit && \"the reason\"` failed."));
  EXPECT_HIP_ERROR(hipErrorAssert, hipDeviceSynchronize());
}

TEST_F(Fault, AbortFailsTheLaunch) {
  EXPECT_THAT(messageOf(hipErrorLaunchFailure, Failing::Abort, 5), HasSubstr("thread: [5,0,0]"));
}

TEST_F(Fault, TrapFailsTheLaunch) {
  EXPECT_THAT(messageOf(hipErrorLaunchFailure, Failing::Trap, 32), HasSubstr("block: [1,0,0]"));
}

TEST_F(Fault, FreeingTwiceFailsTheLaunch) {
  const DeviceBuffer<void*> block(1);
  const DeviceBuffer<int> good(1);
  const auto freeTwice = [&] {
    for (const HeapStep step :
         {HeapStep::Allocate, HeapStep::CheckAndFree, HeapStep::CheckAndFree}) {
      launchHeapStep(step, 1, 8, block.data(), good.data());
    }
  };
  EXPECT_THAT(messageOf(hipErrorLaunchFailure, freeTwice), HasSubstr("not allocated"));
}

}  // namespace
}  // namespace hipspire::test
