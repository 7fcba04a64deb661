// Has variants of a hot kernel built in the background, times them against the general kernel, and
// keeps the fastest. What it learns stays in the cache for the program's next run.
#pragma once

#include <chrono>
#include <deque>
#include <mutex>

#include "core/base/services/launch_resources.h"
#include "core/module/kernel/kernel_launch.h"
#include "core/module/kernel/target.h"
#include "core/module/kernel/trial.h"
#include "format/cache.h"

namespace hipspire::core {

/// For one form of one kernel. Safe for any number of threads.
class Tuner : public std::enable_shared_from_this<Tuner> {
 public:
  /// All of it lives until the tuner is closed.
  struct Subject : BuildSubject {
    const Target& target;
    backend::Kernel& general;
    const LaunchResources& resources;
  };

  /// Null where nothing can be tuned.
  static std::shared_ptr<Tuner> make(const Subject& subject, const KernelForm& form);
  Tuner(const Subject& subject, VariantBuilder builder, format::Cache cache);

  /// Returns what to release once the launch is done; often null.
  std::shared_ptr<void> launch(backend::Queue& queue, const KernelLaunch& launch,
                               const backend::Launch& bound);

  /// Call before the subject ends, since a finished launch may be reporting on another thread.
  void close();

 private:
  /// What the cache keeps of a case.
  struct Findings {
    format::LaunchFacts facts;
    Trial trial;
    uint64_t timedThreads = 0;  ///< only launches of one size are compared
  };

  /// The launches for which some facts hold.
  struct Case : Findings {
    bool isHot = true;
    uint64_t launches = 0;  ///< while it is not hot
    float latestMicroseconds = 0;

    bool isLoaded = false;
    std::optional<int> builder;  ///< the process that was started for its variants
    std::chrono::steady_clock::time_point nextLook;
    std::array<std::unique_ptr<backend::Kernel>, Trial::kBuilds> variants;
    Trial::Counts underWay{};
  };

  struct Timing {
    Case* owner;
    size_t build;
    std::shared_ptr<backend::Event> start;
    std::shared_ptr<backend::Event> end;
  };

  /// The launches since the last new case that no case has served.
  struct Misses {
    format::LaunchFacts shared;
    uint64_t launches = 0;
    uint64_t threads = 0;
  };

  Case* caseOf(const KernelLaunch& launch);
  std::optional<size_t> buildToTime(Case& found, const KernelLaunch& launch);
  void lookForVariants(Case& wanted);
  void load(Case& wanted, const std::string& variants);
  bool canServe(backend::Kernel& variant, const Case& wanted) const;
  void collectTimes() noexcept;
  void remember() const;

  const Subject subject_;
  const VariantBuilder builder_;
  const format::Cache cache_;
  const std::string key_;

  std::mutex mutex_;
  std::deque<Case> cases_;
  Misses misses_;
  std::vector<Timing> timings_;
};

}  // namespace hipspire::core
