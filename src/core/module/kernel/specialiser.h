// Under HIPSPIRE_SPECIALISE=1, builds a kernel again for a launch's sizes and arguments.
#pragma once

#include <mutex>
#include <vector>

#include "core/module/kernel/kernel_launch.h"
#include "core/module/kernel/target.h"
#include "format/launch_facts.h"

namespace hipspire::core {

/// For one form of one kernel. Safe for any number of threads.
class Specialiser {
 public:
  /// The general kernel outlives it.
  Specialiser(const BuildSubject& subject, const KernelForm& form, backend::Kernel& general)
      : subject_(subject), form_(form), general_(general) {}

  /// A variant that serves the launch, which may be built now; or else the general kernel.
  backend::Kernel& pick(const KernelLaunch& launch);

 private:
  struct Variant {
    format::LaunchFacts facts;
    std::unique_ptr<backend::Kernel> kernel;  ///< null if it was refused
  };

  std::unique_ptr<backend::Kernel> build(const format::LaunchFacts& facts,
                                         const KernelLaunch& launch) const;

  const BuildSubject subject_;
  const KernelForm form_;
  backend::Kernel& general_;
  std::mutex mutex_;
  std::vector<Variant> variants_;
};

}  // namespace hipspire::core
