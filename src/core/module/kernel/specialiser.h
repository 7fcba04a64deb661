// Builds a hot kernel again for the sizes and arguments that its launches keep. The facts of each
// such variant are remembered on disk, so a later run has it from the first launch.
#pragma once

#include <array>
#include <atomic>

#include "core/module/kernel/background_builds.h"
#include "core/module/kernel/device_kernel.h"
#include "core/module/kernel/target.h"
#include "format/cache.h"
#include "format/launch_facts.h"

namespace hipspire::core {

/// For one form of one kernel. Safe for any number of threads.
class Specialiser {
 public:
  static bool isWantedFor(const Target& target, const ModuleCode& code);

  /// The general kernel outlives it.
  Specialiser(const BuildSubject& subject, const KernelForm& form, backend::Kernel& general);

  /// A variant that serves the launch, or else the general kernel. It is on the launch path.
  backend::Kernel& pick(const KernelLaunch& launch);

 private:
  static constexpr size_t kMostVariants = 4;

  enum class Outcome : uint64_t { Untried, Cached, Refused };

  /// What the cache remembers of a variant.
  struct Entry {
    format::LaunchFacts facts;
    Outcome outcome;
  };

  struct Variant {
    format::LaunchFacts facts;
    std::atomic<Outcome> outcome = Outcome::Untried;
    std::atomic_flag isAskedFor;
    std::atomic<backend::Kernel*> ready = nullptr;
    std::unique_ptr<backend::Kernel> kernel;
  };

  /// Launches that no variant served.
  struct Misses {
    format::LaunchFacts shared;
    uint64_t launches = 0;
    uint64_t threads = 0;
  };

  format::LaunchFacts factsOf(const KernelLaunch& launch) const;
  bool serves(const format::LaunchFacts& facts, const KernelLaunch& launch) const;
  Variant* find(const KernelLaunch& launch);
  Variant* noteMiss(const KernelLaunch& launch);
  void askFor(Variant& variant, const KernelLaunch& launch);
  void build(Variant& variant, uint32_t threads, size_t sharedBytes);
  void recall();
  void remember() const;

  const BuildSubject subject_;
  const KernelForm form_;
  backend::Kernel& general_;
  const bool isEager_;
  const format::Cache cache_ = format::Cache::fromSettings();
  std::string key_;

  std::array<std::unique_ptr<Variant>, kMostVariants> variants_;
  std::atomic<size_t> count_ = 0;
  std::atomic_flag isNoting_;  ///< guards `misses_`; a launch that finds it set goes unnoted
  Misses misses_;
  BackgroundBuilds background_;  ///< last, so that its work ends before the rest does
};

}  // namespace hipspire::core
