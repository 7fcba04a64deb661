// What the runtime itself costs: launches, copies and allocations.

#include <cstdlib>
#include <cstring>

#include "harness/benchmark.h"

namespace hipspire::bench {
namespace {

/// Counts launches on the device and on the host, so that the check sees one that was lost.
class Counter {
 public:
  explicit Counter(Platform& platform)
      : device_(platform, {0}), increase_(platform, "increase", {1}, {1}) {}

  void launch() const { increase_(1U, device_); }

  /// A trial of `work`, each call of which launches the kernel `launches` times.
  template <typename Work>
  Trial trial(uint32_t launches, const Work& work) const {
    const auto expected = std::make_shared<uint32_t>(0);
    const auto run = [=] {
      work();
      *expected += launches;
    };
    return {run, [*this, expected] { expectEqual(device_.read(), {*expected}); }};
  }

 private:
  Input<uint32_t> device_;
  Launch increase_;
};

Trial launch(Platform& platform, Scale /*scale*/) {
  const Counter counter(platform);
  return counter.trial(1, [=] { counter.launch(); });
}

Trial launchAndWait(Platform& platform, Scale /*scale*/) {
  const Counter counter(platform);
  return counter.trial(1, [counter, &platform] {
    counter.launch();
    platform.finish();
  });
}

Trial graphLaunch(Platform& platform, Scale /*scale*/) {
  constexpr uint32_t kNodes = 20;
  const Counter counter(platform);
  const auto launchGraph = platform.capture([&] {
    for (uint32_t node = 0; node < kNodes; ++node) counter.launch();
  });
  return counter.trial(kNodes, launchGraph);
}

/// Copies to the device and back into another buffer.
template <bool kPinned, unsigned kBytes>
Trial roundTrip(Platform& platform, Scale /*scale*/) {
  const auto allocateOnHost = [&] {
    return kPinned ? platform.allocatePinned(kBytes) : Memory(std::malloc(kBytes), std::free);
  };
  const Memory source = allocateOnHost(), target = allocateOnHost();
  const Memory device = platform.allocate(kBytes);
  const std::vector<uint32_t> words = randomWords(1, kBytes / sizeof(uint32_t));
  std::memcpy(source.get(), words.data(), kBytes);
  std::memset(target.get(), 0, kBytes);
  const auto run = [=, &platform] {
    platform.write(device, source.get(), kBytes);
    platform.read(target.get(), device, kBytes);
  };
  const auto check = [=] {
    const auto* first = static_cast<const uint32_t*>(target.get());
    expectEqual({first, first + words.size()}, words);
  };
  return {run, check};
}

Trial smallAllocation(Platform& platform, Scale /*scale*/) {
  return {[&platform] { platform.allocateAndFree(4096); }, [&platform] { platform.finish(); }};
}

}  // namespace

std::vector<Benchmark> runtimeBenchmarks() {
  constexpr unsigned kSmall = 4 << 10, kLarge = 16 << 20;
  return {plain("launch", "runtime", launch),
          plain("launch_and_wait", "runtime", launchAndWait),
          plain("graph_launch", "runtime", graphLaunch),
          plain("pageable_copy_4k", "runtime", roundTrip<false, kSmall>),
          plain("pageable_copy_16m", "runtime", roundTrip<false, kLarge>),
          plain("pinned_copy_4k", "runtime", roundTrip<true, kSmall>),
          plain("pinned_copy_16m", "runtime", roundTrip<true, kLarge>),
          plain("small_allocation", "runtime", smallAllocation)};
}

}  // namespace hipspire::bench
