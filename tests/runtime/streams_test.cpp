// Order in and between streams, events, host functions and waits for values.

#include <chrono>
#include <fstream>
#include <thread>

#include "runtime/fixtures.h"

namespace hipspire::test {
namespace {

using namespace std::chrono_literals;

/// Reads without waiting for any stream.
Words peek(const Buffer& data) {
  const Stream aside(hipStreamNonBlocking);
  Words words(kWords);
  check(hipMemcpyWithStream(words.data(), data, kBytes, hipMemcpyDeviceToHost, aside));
  return words;
}

/// Expects work in `later` to wait for the earlier work of `earlier`, once `order` has run.
void expectOrdered(hipStream_t earlier, hipStream_t later, const std::function<void()>& order) {
  const Buffer data(1);
  Hold hold(earlier);
  launch(earlier, affine, data, 2, 0);
  order();
  launch(later, affine, data, 1, 10);
  EXPECT_EQ(hipStreamQuery(later), hipErrorNotReady);
  EXPECT_EQ(peek(data), all(1));
  hold.release();
  EXPECT_HIP(hipStreamSynchronize(later));
  EXPECT_EQ(peek(data), all(12));
}

void expectIndependent(hipStream_t held, hipStream_t free) {
  const Buffer data(1);
  const Hold hold(held);
  launch(free, affine, data, 1, 10);
  EXPECT_HIP(hipStreamSynchronize(free));
  EXPECT_EQ(peek(data), all(11));
  EXPECT_EQ(hipStreamQuery(held), hipErrorNotReady);
}

TEST(Streams, RememberHowTheyWereMade) {
  int greatest = 1;
  const int least = resultOf(hipDeviceGetStreamPriorityRange, &greatest);
  EXPECT_LE(greatest, least);
  const Owned<hipStream_t, hipStreamDestroy> stream(
      resultOf(hipStreamCreateWithPriority, hipStreamNonBlocking, greatest - 1));
  EXPECT_EQ(propertyOf(hipStreamGetPriority, stream), greatest);
  EXPECT_EQ(propertyOf(hipStreamGetFlags, stream), unsigned{hipStreamNonBlocking});
  EXPECT_EQ(propertyOf(hipStreamGetFlags, nullptr), unsigned{hipStreamDefault});
  EXPECT_EQ(propertyOf(hipStreamGetDevice, stream), 0);
  EXPECT_EQ(hipGetStreamDeviceId(stream), 0);
  EXPECT_HIP_ERROR(hipErrorInvalidHandle, hipStreamDestroy(hipStreamPerThread));

  std::array<uint32_t, 64> mask{};
  EXPECT_HIP(hipExtStreamGetCUMask(stream, mask.size(), mask.data()));
  int units = 0;
  for (const uint32_t word : mask) units += std::popcount(word);
  EXPECT_EQ(units, deviceAttribute(hipDeviceAttributeMultiprocessorCount));
}

TEST(Streams, TheNullStreamAndBlockingStreamsWaitForEachOther) {
  const Stream blocking;
  for (hipStream_t other : {hipStream_t{blocking}, hipStreamPerThread}) {
    expectOrdered(nullptr, other, [] {});
    expectOrdered(other, hipStreamLegacy, [] {});
  }
}

TEST(Streams, TheNullStreamIsBusyWhileABlockingStreamIs) {
  const Stream blocking;
  const Hold hold(blocking);
  EXPECT_EQ(hipStreamQuery(nullptr), hipErrorNotReady);
}

TEST(Streams, OthersOverlap) {
  const Stream first;
  const Stream second;
  const Stream nonBlocking(hipStreamNonBlocking);
  expectIndependent(first, second);
  expectIndependent(first, hipStreamPerThread);
  expectIndependent(nullptr, nonBlocking);
  expectIndependent(nonBlocking, nullptr);
}

TEST(Streams, EachThreadHasItsOwnDefaultStream) {
  const Buffer data(1);
  Hold hold(hipStreamPerThread);
  std::thread([&] {
    launchInDefaultStream(data, kWords, 3, 0);
    EXPECT_HIP(hipStreamSynchronize_spt(nullptr));
  }).join();
  launchInDefaultStream(data, kWords, 1, 1);
  EXPECT_EQ(peek(data), all(3));
  hold.release();
  EXPECT_EQ(data.read(), all(4));
}

TEST(Streams, FinishTheirWorkAfterTheyAreDestroyed) {
  const Buffer data(1);
  hipStream_t stream = resultOf(hipStreamCreate);
  Hold hold(stream);
  launch(stream, affine, data, 2, 3);
  EXPECT_HIP(hipStreamDestroy(stream));
  hold.release();
  EXPECT_EQ(data.read(), all(5));
}

TEST(Streams, TakeWorkFromManyThreadsAtOnce) {
  const Buffer data;
  const Stream stream;
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 8; ++thread) {
    threads.emplace_back([&] {
      for (int i = 0; i < 50; ++i)
        launch(i % 5 == 0 ? nullptr : hipStream_t{stream}, affine, data, 1, 1);
      EXPECT_HIP(hipStreamSynchronize(stream));
    });
  }
  threads.clear();
  EXPECT_EQ(data.read(), all(400));
}

TEST(Events, OrderTwoStreams) {
  const Stream first(hipStreamNonBlocking);
  const Stream second(hipStreamNonBlocking);
  const Event event(hipEventDisableTiming);
  expectOrdered(first, second, [&] {
    EXPECT_HIP(hipEventRecord(event, first));
    EXPECT_EQ(hipEventQuery(event), hipErrorNotReady);
    EXPECT_HIP(hipStreamWaitEvent(second, event));
  });
  EXPECT_HIP(hipEventQuery(event));
}

TEST(Events, AWaitKeepsTheRecordingOfItsTime) {
  const Stream first(hipStreamNonBlocking);
  const Stream second(hipStreamNonBlocking);
  const Stream idle(hipStreamNonBlocking);
  expectOrdered(first, second, [&] {
    const Event event;
    EXPECT_HIP(hipEventRecordWithFlags(event, first, hipEventRecordDefault));
    EXPECT_HIP(hipStreamWaitEvent(second, event));
    EXPECT_HIP(hipEventRecord(event, idle));
    EXPECT_HIP(hipEventSynchronize(event));
  });
}

TEST(Events, OneThatWasNeverRecordedIsCompleteButHasNoTime) {
  const Owned<hipEvent_t, hipEventDestroy> event(
      resultOf(static_cast<hipError_t (*)(hipEvent_t*)>(hipEventCreate)));
  EXPECT_HIP(hipEventQuery(event));
  EXPECT_HIP(hipEventSynchronize(event));
  EXPECT_HIP(hipStreamWaitEvent(nullptr, event));
  float time = 0;
  EXPECT_HIP_ERROR(hipErrorInvalidHandle, hipEventElapsedTime(&time, event, event));
}

TEST(Events, MeasureTheTimeBetweenThem) {
  const Event start;
  const Event stop;
  const Event untimed(hipEventDisableTiming);
  const auto before = std::chrono::steady_clock::now();
  EXPECT_HIP(hipEventRecord(start));
  EXPECT_HIP(hipEventSynchronize(start));
  Hold hold(nullptr);
  EXPECT_HIP(hipEventRecord(stop));
  EXPECT_HIP(hipEventRecord(untimed));
  float time = 0;
  EXPECT_EQ(hipEventElapsedTime(&time, start, stop), hipErrorNotReady);
  std::this_thread::sleep_for(20ms);
  hold.release();
  EXPECT_HIP(hipDeviceSynchronize());
  const std::chrono::duration<float, std::milli> outer = std::chrono::steady_clock::now() - before;

  time = resultOf(hipEventElapsedTime, start, stop);
  EXPECT_GT(time, 19);
  EXPECT_LT(time, outer.count() + 1);
  EXPECT_FLOAT_EQ(resultOf(hipEventElapsedTime, stop, start), -time);
  EXPECT_HIP_ERROR(hipErrorInvalidHandle, hipEventElapsedTime(&time, start, untimed));
}

TEST(HostFunctions, RunInStreamOrderAndHoldLaterWork) {
  const Stream stream;
  const Buffer data(1);
  const Pinned host;
  unsigned expected = 1;
  for (unsigned round = 0; round < 20; ++round) {
    launch(stream, affine, data, 3, round);
    EXPECT_HIP(hipMemcpyAsync(host, data, kBytes, hipMemcpyDeviceToHost, stream));
    callInStream(stream, [&] { std::fill_n(host.data(), kWords, host.data()[0] ^ 5); });
    EXPECT_HIP(hipMemcpyAsync(data, host, kBytes, hipMemcpyHostToDevice, stream));
    expected = (expected * 3 + round) ^ 5;
  }
  EXPECT_EQ(data.read(), all(expected));
}

TEST(HostFunctions, ACallbackGetsItsStreamAndRunsUnasked) {
  const Stream stream;
  std::atomic<hipStream_t> seen = nullptr;
  const auto note = [](hipStream_t own, hipError_t status, void* data) {
    EXPECT_HIP(status);
    *static_cast<std::atomic<hipStream_t>*>(data) = own;
  };
  EXPECT_HIP(hipStreamAddCallback(stream, note, &seen, 0));
  EXPECT_TRUE(eventually([&] { return seen == stream; }));
}

TEST(HostFunctions, ThoseOfDifferentStreamsCanWaitForEachOther) {
  const std::array<Stream, 4> streams;
  std::atomic<size_t> arrived = 0;
  for (const Stream& stream : streams) {
    callInStream(stream, [&] {
      ++arrived;
      EXPECT_TRUE(eventually([&] { return arrived == streams.size(); }));
    });
  }
  EXPECT_HIP(hipDeviceSynchronize());
}

/// How often the runtime's own threads have been woken or preempted.
uint64_t switchesOfMonitor() {
  uint64_t switches = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::ifstream status(task.path() / "status");
    std::string key;
    std::string name;
    if (!(status >> key >> name) || !name.starts_with("hipspire-")) continue;
    for (uint64_t count = 0; status >> key;) {
      if (key.ends_with("ctxt_switches:") && status >> count) switches += count;
    }
  }
  return switches;
}

TEST(Monitor, SleepsWhileNothingIsPending) {
  callInStream(nullptr, [] {});
  EXPECT_HIP(hipDeviceSynchronize());
  if (switchesOfMonitor() == 0) GTEST_SKIP() << "this kernel does not count context switches";
  EXPECT_TRUE(eventually([] {
    const uint64_t before = switchesOfMonitor();
    std::this_thread::sleep_for(200ms);
    return switchesOfMonitor() == before;
  }));
}

TEST(Values, AStreamWaitsForEachCondition) {
  struct Case {
    unsigned condition;
    uint32_t operand, mask, unmet, met;
  };
  const Stream waiter(hipStreamNonBlocking);
  const Stream writer(hipStreamNonBlocking);
  const Buffer onDevice;
  const Pinned onHost;
  for (unsigned* const word : {onDevice.data(), onHost.data()}) {
    for (const auto [condition, operand, mask, unmet, met] :
         {Case{hipStreamWaitValueGte, 5, ~0U, 4, 6}, Case{hipStreamWaitValueEq, 5, 0xF, 6, 0x15},
          Case{hipStreamWaitValueAnd, 4, ~0U, 3, 6}, Case{hipStreamWaitValueNor, 3, 0xF, 12, 4}}) {
      EXPECT_HIP(hipStreamWriteValue32(waiter, word, unmet, 0));
      EXPECT_HIP(hipStreamSynchronize(waiter));
      EXPECT_HIP(hipStreamWaitValue32(waiter, word, operand, condition, mask));
      std::this_thread::sleep_for(2ms);
      EXPECT_EQ(hipStreamQuery(waiter), hipErrorNotReady);
      EXPECT_HIP(hipStreamWriteValue32(writer, word, met, 0));
      EXPECT_HIP(hipStreamSynchronize(waiter));
      EXPECT_EQ(wordsAt(word, 2), (Words{met, 0}));
    }
  }
}

TEST(Values, WideOnesAndBatchesWork) {
  const Stream waiter(hipStreamNonBlocking);
  const Buffer data;
  constexpr uint64_t kHigh = uint64_t{7} << 32;
  std::array<hipStreamBatchMemOpParams, 2> batch{};
  batch[0].writeValue = {hipStreamMemOpWriteValue32, data + 2, {9}, 0, nullptr};
  batch[1].writeValue = {hipStreamMemOpWriteValue32, data + 3, {8}, 0, nullptr};
  EXPECT_HIP(hipStreamWaitValue64(waiter, data, kHigh, hipStreamWaitValueEq));
  EXPECT_HIP(hipStreamBatchMemOp(waiter, batch.size(), batch.data(), 0));
  EXPECT_EQ(hipStreamQuery(waiter), hipErrorNotReady);
  EXPECT_HIP(hipStreamWriteValue64(nullptr, data, kHigh, 0));
  EXPECT_HIP(hipStreamSynchronize(waiter));
  EXPECT_EQ(wordsAt(data, 4), (Words{0, 7, 9, 8}));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipStreamWriteValue64(nullptr, data + 1, 0, 0));
}

}  // namespace
}  // namespace hipspire::test
