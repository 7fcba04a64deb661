// What a launch tells about itself that a kernel can be built for.
#pragma once

#include "abi/module_record.h"
#include "core/module/kernel/kernel_launch.h"
#include "format/launch_facts.h"

namespace hipspire::core {

format::LaunchFacts factsOf(const abi::KernelRecord& kernel, const KernelLaunch& launch);

format::LaunchFacts sharedBy(format::LaunchFacts facts, const format::LaunchFacts& other);

/// Whether a kernel that was built for the facts can serve the launch.
bool holdFor(const format::LaunchFacts& facts, const abi::KernelRecord& kernel,
             const KernelLaunch& launch);

}  // namespace hipspire::core
