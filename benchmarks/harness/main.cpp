// usage: bench_sampler OPENCL_SOURCES CUDA_BASELINE SECONDS [PATTERN]
// Times each benchmark whose name or group matches for about SECONDS, on Hipspire and on the
// baseline in turn. Prints a line of JSON for the device, then one with each benchmark's samples.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <nlohmann/json.hpp>
#include <regex>

#include "harness/benchmark.h"
#include "support/shared_library.h"

namespace hipspire::bench {
namespace {

using nlohmann::json;
using Clock = std::chrono::steady_clock;

/// Long enough to hide the wait at its end, and short enough to often escape other processes.
constexpr double kSampleSeconds = 2e-3;
constexpr size_t kFewestSamples = 15;

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

struct Contestant {
  /// The mean time of `runs` runs that are queued together.
  double time(int runs) const {
    const auto start = Clock::now();
    for (int i = 0; i < runs; ++i) version.trial.run();
    platform->finish();
    return secondsSince(start) / runs;
  }

  void check() const {
    try {
      version.trial.check();
    } catch (const std::exception& problem) {
      throw std::runtime_error(side + " " + version.name + ": " + problem.what());
    }
  }

  std::string side;
  Platform* platform;
  Version version;
  std::vector<double> samples;
};

int runsPerSample(const Contestant& contestant) {
  int runs = 1;
  // The better of two timings, since one may have been interrupted.
  while (std::min(contestant.time(runs), contestant.time(runs)) * runs < kSampleSeconds) runs *= 2;
  return runs;
}

void sample(std::vector<Contestant>& contestants, double seconds) {
  for (const Contestant& contestant : contestants) {
    contestant.time(1);
    contestant.check();
  }
  const int runs = runsPerSample(contestants.front());
  const auto start = Clock::now();
  for (size_t turn = 0; turn < kFewestSamples || secondsSince(start) < seconds; ++turn) {
    // Each turn starts with another contestant, so that none always inherits the same caches.
    for (size_t i = 0; i < contestants.size(); ++i) {
      Contestant& contestant = contestants[(turn + i) % contestants.size()];
      contestant.samples.push_back(contestant.time(runs));
    }
  }
  for (const Contestant& contestant : contestants) contestant.check();
}

class Comparison {
 public:
  Comparison(const std::string& openClSources, const std::string& cudaBaseline)
      : ours_(openGpuPlatform()), nvidia_(ours_->deviceName().starts_with("NVIDIA")) {
    if (nvidia_) {
      Platform* (*open)() = nullptr;
      SharedLibrary(cudaBaseline.c_str()).bind(open, "openGpuPlatform");
      baseline_.reset(open());
    } else {
      baseline_ = openOpenClPlatform(ours_->deviceName(), openClSources);
    }
    if (baseline_->deviceName() != ours_->deviceName()) {
      throw std::runtime_error("the baseline runs on another device: " + baseline_->deviceName());
    }
  }

  json describe() const {
    return {{"device", ours_->deviceName()}, {"baseline", nvidia_ ? "cuda" : "opencl"}};
  }

  json measure(const Benchmark& benchmark, double seconds) const {
    json result = {{"name", benchmark.name}, {"group", benchmark.group}};
    try {
      std::vector<Contestant> contestants;
      enter(contestants, "baseline", *baseline_, benchmark);
      enter(contestants, "ours", *ours_, benchmark);
      sample(contestants, seconds);
      for (const Contestant& each : contestants)
        result[each.side][each.version.name] = each.samples;
    } catch (const NoCounterpart& reason) {
      result["skipped"] = reason.what();
    } catch (const std::exception& problem) {
      result["error"] = problem.what();
    }
    return result;
  }

 private:
  void enter(std::vector<Contestant>& contestants, const char* side, Platform& platform,
             const Benchmark& benchmark) const {
    for (Version& version : benchmark.prepare(platform, nvidia_ ? Scale::Gpu : Scale::Cpu)) {
      contestants.push_back({side, &platform, std::move(version), {}});
    }
  }

  std::unique_ptr<Platform> ours_;
  bool nvidia_;
  std::unique_ptr<Platform> baseline_;
};

void run(const Comparison& comparison, double seconds, const std::regex& pattern) {
  std::cout << comparison.describe() << '\n' << std::flush;
  for (const auto list : {bandwidthBenchmarks, arithmeticBenchmarks, collectiveBenchmarks,
                          irregularBenchmarks, runtimeBenchmarks}) {
    for (const Benchmark& benchmark : list()) {
      if (regex_search(benchmark.name, pattern) || regex_match(benchmark.group, pattern)) {
        std::cout << comparison.measure(benchmark, seconds) << '\n' << std::flush;
      }
    }
  }
}

}  // namespace
}  // namespace hipspire::bench

int main(int count, char** arguments) try {
  if (count < 4) throw std::runtime_error("too few arguments; use ./dev bench");
  hipspire::bench::run({arguments[1], arguments[2]}, std::stod(arguments[3]),
                       std::regex(count > 4 ? arguments[4] : ""));
} catch (const std::exception& problem) {
  std::cerr << "bench_sampler: " << problem.what() << '\n';
  return 1;
}
