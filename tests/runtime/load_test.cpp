// Many threads, streams and operations at once.

#include <malloc.h>

#include <barrier>
#include <random>
#include <thread>

#include "runtime/fixtures.h"

namespace hipspire::test {
namespace {

constexpr int kThreads = 16;
constexpr int kStreamsPerThread = 4;

/// A stream with its memory, and the value that each word will have.
struct Lane {
  Stream stream{hipStreamNonBlocking};
  Event event{hipEventDisableTiming};
  Buffer data;
  Pinned host;
  Exec increment{capture(stream, [&] { launch(stream, affine, data, 1, 1); })};
  unsigned expected = 0;

  void verify() const {
    check(hipMemcpyAsync(host, data, kBytes, hipMemcpyDefault, stream));
    check(hipStreamSynchronize(stream));
    EXPECT_EQ(host.read(), all(expected));
  }
};

/// Returns how many operations it made.
int operate(Lane& lane, const Lane& other, unsigned random) {
  const unsigned value = random / 32;
  switch (random % 32) {
    case 0:
      lane.verify();
      return 2;
    case 1:
      callInStream(lane.stream, [] {});
      return 1;
    case 2:
    case 3:
      check(hipEventRecord(other.event, other.stream));
      check(hipStreamWaitEvent(lane.stream, other.event));
      return 2;
    case 4:
    case 5:
      check(hipGraphLaunch(lane.increment, lane.stream));
      ++lane.expected;
      return 1;
    case 6:
    case 7: {
      unsigned* scratch = nullptr;
      check(hipMallocAsync(&scratch, kBytes + value % 4096, lane.stream));
      check(hipMemsetD32Async(scratch, value, kWords, lane.stream));
      launch(lane.stream, combine, lane.data, scratch);
      check(hipFreeAsync(scratch, lane.stream));
      lane.expected = lane.expected * 31 + value;
      return 4;
    }
    default:
      launch(lane.stream, affine, lane.data, 3, value);
      lane.expected = lane.expected * 3 + value;
      return 1;
  }
}

size_t heapBytes() {
  const struct mallinfo heap = mallinfo();
  // The fields are ints, and wrap at 2 GiB.
  return size_t(unsigned(heap.uordblks)) + unsigned(heap.hblkhd);
}

/// What drivers may keep for reuse. With regular command lists that is a list for each command by
/// which the host has ever been ahead, up to a bound.
size_t allowanceForReuse() {
  const char* const immediate = std::getenv("CHIP_L0_IMM_CMD_LISTS");
  return size_t{immediate != nullptr && *immediate == '0' ? 16U : 2U} << 20;
}

/// Makes `count` objects of a kind, uses them, and calls `atPeak` before it destroys them.
using Job = void (*)(size_t count, const std::function<void()>& atPeak);

void makeGraph(size_t count, const std::function<void()>& atPeak) {
  const Buffer data;
  const Graph graph;
  // Half in a chain, and half side by side behind it.
  std::vector<hipGraphNode_t> nodes{resultOf(hipGraphAddEmptyNode, graph, nullptr, 0)};
  while (nodes.size() <= count / 2) {
    nodes.push_back(
        resultOf(hipGraphAddKernelNode, graph, &nodes.back(), 1, Affine(data, 1, 1).node()));
  }
  std::vector<hipGraphNode_t> fan(count / 2);
  for (hipGraphNode_t& node : fan) node = resultOf(hipGraphAddEmptyNode, graph, &nodes.back(), 1);
  resultOf(hipGraphAddEmptyNode, graph, fan.data(), fan.size());
  const Exec exec(Graph(resultOf(hipGraphClone, graph)));
  exec.run();
  EXPECT_EQ(data.read(), all(count / 2));
  atPeak();
}

void makeStreams(size_t count, const std::function<void()>& atPeak) {
  const Buffer data;
  const std::vector<Stream> streams(count);
  const Event event(hipEventDisableTiming);
  for (const Stream& stream : streams) {
    check(hipStreamWaitEvent(stream, event));
    launch(stream, affine, data, 1, 1);
    check(hipEventRecord(event, stream));
  }
  EXPECT_EQ(data.read(), all(count));
  atPeak();
}

void makeEvents(size_t count, const std::function<void()>& atPeak) {
  const std::vector<Event> events(count);
  for (const Event& event : events) check(hipEventRecord(event));
  check(hipDeviceSynchronize());
  for (const Event& event : events) EXPECT_GE(resultOf(hipEventElapsedTime, events[0], event), 0);
  atPeak();
}

void makeAllocations(size_t count, const std::function<void()>& atPeak) {
  std::vector<unsigned*> blocks(count);
  for (size_t i = 0; i < count; ++i) {
    check(i % 2 == 0 ? hipMalloc(&blocks[i], kBytes) : hipMallocAsync(&blocks[i], kBytes, nullptr));
  }
  for (unsigned* const block : blocks) launch(nullptr, affine, block, 0, 7);
  EXPECT_EQ(wordsAt(blocks.back()), all(7));
  atPeak();
  for (size_t i = 0; i < count; ++i) {
    check(i % 2 == 0 ? hipFree(blocks[i]) : hipFreeAsync(blocks[i], nullptr));
  }
}

/// The processor's time is only printed: it depends too much on the machine's load to be checked.
void expectGrowthInStep(const char* objects, size_t usualCount, Job job) {
  struct Cost {
    double bytes, seconds;
  };
  const auto costOf = [&](size_t count) {
    check(hipDeviceSynchronize());
    const auto before = static_cast<double>(heapBytes());
    double peak = 0;
    const std::clock_t start = std::clock();
    job(count, [&] { peak = static_cast<double>(heapBytes()); });
    return Cost{peak - before, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC};
  };
  const size_t count = exhaustive ? usualCount : usualCount / 20;
  costOf(2);
  const Cost usual = costOf(count);
  const Cost tenfold = costOf(10 * count);
  std::printf("%zu %s: %.0f bytes, %.3f s; ten times as many: %.0f bytes, %.3f s\n", count, objects,
              usual.bytes, usual.seconds, tenfold.bytes, tenfold.seconds);
  EXPECT_LT(tenfold.bytes, 15 * std::max(usual.bytes, 0.0) + allowanceForReuse()) << objects;
}

TEST(Load, MemoryGrowsInStepWithTheJob) {
  inNewProcess({.shows = exhaustive}, [] {
    expectGrowthInStep("graph nodes", 10'000, makeGraph);
    expectGrowthInStep("streams", 200, makeStreams);
    expectGrowthInStep("events", 10'000, makeEvents);
    expectGrowthInStep("allocations", 10'000, makeAllocations);
  });
}

TEST(Load, ManyThreadsAndStreamsGiveRightResultsInFlatMemory) {
  constexpr int kRounds = 10;
  const int operations = (exhaustive ? 1'000'000 : 20'000) / kRounds / kThreads;
  std::vector<std::array<Lane, kStreamsPerThread>> lanes(kThreads);
  std::vector<size_t> heap;
  std::barrier round(kThreads, [&]() noexcept {
    EXPECT_HIP(hipDeviceSynchronize());
    heap.push_back(heapBytes());
  });
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (auto& own : lanes) {
    threads.emplace_back([&, random = std::mt19937(threads.size())]() mutable {
      const auto any = [&]() -> Lane& { return own[random() % own.size()]; };
      for (int done = 0; done < kRounds; ++done) {
        for (int made = 0; made < operations;) made += operate(any(), any(), random());
        for (const Lane& lane : own) lane.verify();
        round.arrive_and_wait();
      }
    });
  }
  threads.clear();
  std::printf("heap after the second round: %zu bytes; after the last: %zu\n", heap[1],
              heap.back());
  EXPECT_LT(heap.back(), heap[1] + allowanceForReuse());
}

}  // namespace
}  // namespace hipspire::test
