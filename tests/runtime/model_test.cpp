// Random programs of streams, events, copies and graphs, against a sequential model.
//
// The generator tracks HIP's ordering with vector clocks, and adds an event wait only where a
// conflicting access would otherwise be unordered. So the result is that of running the calls one
// after the other, and depends on each implicit rule. `--gtest_random_seed=N` picks other programs.

#include <deque>
#include <random>

#include "runtime/fixtures.h"

namespace hipspire::test {
namespace {

constexpr size_t kStreams = 5;  // the legacy stream, two blocking and two non-blocking ones
constexpr size_t kBuffers = 6;

/// For each stream, how many of its steps are known to come earlier.
using Clock = std::array<unsigned, kStreams>;

void merge(Clock& clock, const Clock& other) {
  for (size_t i = 0; i < kStreams; ++i) clock[i] = std::max(clock[i], other[i]);
}

bool isBlocking(size_t stream) { return stream == 1 || stream == 2; }

struct Step {
  enum Kind { Affine, Combine, Slow, Copy, Fill, OnHost, kKinds } kind;
  size_t target;
  size_t source;
  unsigned value;
};

class RandomProgram {
 public:
  explicit RandomProgram(unsigned seed) : random_(seed) { model_.fill(all(0)); }

  void run(int length) {
    for (int i = 0; i < length && !testing::Test::HasFailure(); ++i) act(pick(kStreams));
    EXPECT_HIP(hipDeviceSynchronize());
    for (size_t i = 0; i < kBuffers; ++i) EXPECT_EQ(device_[i].read(), model_[i]) << "buffer " << i;
  }

 private:
  struct Recorded {
    Exec exec;
    std::vector<Step> steps;
  };

  size_t pick(size_t count) { return random_() % count; }
  hipStream_t handleOf(size_t stream) const {
    return stream == 0 ? nullptr : hipStream_t{streams_[stream - 1]};
  }

  void act(size_t stream) {
    const size_t choice = pick(100);
    const size_t event = pick(events_.size());
    if (choice < 60) {
      const Step step = randomStep();
      orderFor({step}, stream);
      submit(step, handleOf(stream));
    } else if (choice < 70) {
      begin(stream);
      check(hipEventRecord(events_[event], handleOf(stream)));
      eventClocks_[event] = clocks_[stream];
    } else if (choice < 80) {
      check(hipStreamWaitEvent(handleOf(stream), events_[event]));
      merge(clocks_[stream], eventClocks_[event]);
    } else if (choice < 83) {
      check(hipEventSynchronize(events_[event]));
      learn(eventClocks_[event]);
    } else if (choice < 87) {
      readBack(stream);
    } else if (choice < 90 || graphs_.empty()) {
      recordGraph();
    } else {
      const Recorded& graph = graphs_[pick(graphs_.size())];
      orderFor(graph.steps, stream);
      check(hipGraphLaunch(graph.exec, handleOf(stream)));
    }
  }

  Step randomStep() {
    const size_t target = pick(kBuffers);
    const auto kind = static_cast<Step::Kind>(pick(Step::kKinds));
    const bool reads = kind == Step::Combine || kind == Step::Copy;
    return {kind, target, reads ? (target + 1 + pick(kBuffers - 1)) % kBuffers : target,
            unsigned(random_())};
  }

  static size_t countOf(const Step& step) { return 1 + step.value % (kWords / 2); }

  void submit(const Step& step, hipStream_t stream) {
    unsigned* const target = device_[step.target];
    unsigned* const host = staging_[step.target].data();
    switch (step.kind) {
      case Step::Affine:
        return launch(stream, affine, target, 3, step.value);
      case Step::Combine:
        return launch(stream, combine, target, device_[step.source]);
      case Step::Slow:
        return launch(stream, incrementSlowly, target, kSlow / 100);
      case Step::Copy:
        return check(hipMemcpyAsync(target, device_[step.source] + 1, 4 * countOf(step),
                                    hipMemcpyDefault, stream));
      case Step::Fill:
        return check(hipMemsetD32Async(target + 2, step.value, countOf(step), stream));
      default:
        check(hipMemcpyAsync(host, target, kBytes, hipMemcpyDefault, stream));
        check(hipLaunchHostFunc(stream, rotate, host));
        check(hipMemcpyAsync(target, host, kBytes, hipMemcpyDefault, stream));
    }
  }

  static void rotate(void* data) {
    auto* const words = static_cast<unsigned*>(data);
    std::rotate(words, words + 1, words + kWords);
  }

  void applyToModel(const Step& step) {
    Words& target = model_[step.target];
    const Words& source = model_[step.source];
    if (step.kind == Step::OnHost) return rotate(target.data());
    for (size_t i = 0; i < kWords; ++i) {
      if (step.kind == Step::Affine) target[i] = target[i] * 3 + step.value;
      if (step.kind == Step::Combine) target[i] = target[i] * 31 + source[i];
      if (step.kind == Step::Slow) ++target[i];
      if (step.kind == Step::Copy && i < countOf(step)) target[i] = source[i + 1];
      if (step.kind == Step::Fill && i - 2 < countOf(step)) target[i] = step.value;
    }
  }

  /// Starts a step, behind what the rules of the legacy stream put before it.
  void begin(size_t stream) {
    for (size_t other = 0; other < kStreams; ++other) {
      if ((stream == 0 && isBlocking(other)) || (other == 0 && isBlocking(stream))) {
        merge(clocks_[stream], lastWork_[other]);
      }
    }
    ++clocks_[stream][stream];
    lastWork_[stream] = clocks_[stream];
  }

  void follow(size_t buffer, size_t stream) {
    const auto [user, step] = lastUse_[buffer];
    if (clocks_[stream][user] < step) {
      const Event event(hipEventDisableTiming);
      check(hipEventRecord(event, handleOf(user)));
      check(hipStreamWaitEvent(handleOf(stream), event));
      clocks_[stream][user] = step;
    }
    lastUse_[buffer] = {stream, clocks_[stream][stream]};
  }

  void orderFor(const std::vector<Step>& steps, size_t stream) {
    begin(stream);
    for (const Step& step : steps) {
      follow(step.target, stream);
      follow(step.source, stream);
      applyToModel(step);
    }
  }

  /// What the host has seen complete precedes all later work.
  void learn(Clock seen) {
    for (Clock& clock : clocks_) merge(clock, seen);
  }

  void readBack(size_t stream) {
    const size_t buffer = pick(kBuffers);
    begin(stream);
    follow(buffer, stream);
    Words words(kWords);
    check(
        hipMemcpyAsync(words.data(), device_[buffer], kBytes, hipMemcpyDefault, handleOf(stream)));
    check(hipStreamSynchronize(handleOf(stream)));
    learn(clocks_[stream]);
    EXPECT_EQ(words, model_[buffer]) << "buffer " << buffer;
  }

  /// Two streams work side by side, and meet before one takes over a buffer from the other.
  void recordGraph() {
    const std::array lanes = {Stream(hipStreamNonBlocking), Stream(hipStreamNonBlocking)};
    const Event event;
    const auto order = [&](size_t earlier) {
      check(hipEventRecord(event, lanes[earlier]));
      check(hipStreamWaitEvent(lanes[1 - earlier], event));
    };
    std::vector<Step> steps(1 + pick(6));
    const Graph graph = capture(lanes[0], [&] {
      std::array<size_t, kBuffers> lastLane{};
      order(0);
      for (Step& step : steps) {
        step = randomStep();
        const size_t lane = pick(2);
        if (lastLane[step.target] != lane || lastLane[step.source] != lane) order(1 - lane);
        lastLane[step.target] = lastLane[step.source] = lane;
        submit(step, lanes[lane]);
      }
      order(1);
    });
    if (graphs_.size() == 3) graphs_.pop_front();
    graphs_.push_back({Exec(Graph(resultOf(hipGraphClone, graph))), steps});
  }

  std::mt19937 random_;
  const std::array<Buffer, kBuffers> device_;
  const std::array<Pinned, kBuffers> staging_;
  const std::array<Stream, kStreams - 1> streams_{Stream(), Stream(), Stream(hipStreamNonBlocking),
                                                  Stream(hipStreamNonBlocking)};
  const std::array<Event, 3> events_;
  std::deque<Recorded> graphs_;

  std::array<Words, kBuffers> model_;
  std::array<Clock, kStreams> clocks_{};
  std::array<Clock, kStreams> lastWork_{};
  std::array<Clock, 3> eventClocks_{};
  std::array<std::pair<size_t, unsigned>, kBuffers> lastUse_{};
};

TEST(Model, RandomProgramsGiveTheSequentialResult) {
  const unsigned first = GTEST_FLAG_GET(random_seed);
  for (unsigned seed = first; seed < first + (exhaustive ? 500 : 12) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomProgram(seed).run(300);
  }
}

}  // namespace
}  // namespace hipspire::test
