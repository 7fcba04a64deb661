#include "core/module/kernel/specialiser.h"

#include <algorithm>

#include "core/module/kernel/known_facts.h"
#include "core/module/kernel/lowering.h"
#include "support/demangle.h"
#include "support/log.h"

namespace hipspire::core {
namespace {

using format::LaunchFacts;

constexpr size_t kMostCases = 4;

}  // namespace

backend::Kernel& Specialiser::pick(const KernelLaunch& launch) {
  // How many blocks fit at once was promised for the general kernel.
  if (launch.cooperative) return general_;
  const std::lock_guard lock(mutex_);
  auto variant = std::ranges::find_if(
      variants_, [&](const Variant& each) { return holdFor(each.facts, subject_.kernel, launch); });
  if (variant == variants_.end()) {
    if (variants_.size() == kMostCases) return general_;
    LaunchFacts facts = factsOf(subject_.kernel, launch);
    // The last one keeps only what has never changed.
    if (variants_.size() + 1 == kMostCases) {
      for (const Variant& each : variants_) facts = sharedBy(facts, each.facts);
    }
    variant = variants_.insert(variants_.end(), {facts, nullptr});
    try {
      variant->kernel = build(facts, launch);
      log::info("specialised ", demangle(subject_.kernel.name));
    } catch (const Error& problem) {
      log::info("not specialising ", demangle(subject_.kernel.name), ": ", problem.what());
    }
  }
  return variant->kernel ? *variant->kernel : general_;
}

std::unique_ptr<backend::Kernel> Specialiser::build(const LaunchFacts& facts,
                                                    const KernelLaunch& launch) const {
  abi::KernelRecord record = subject_.kernel;
  const auto threads = static_cast<uint32_t>(facts.block.volume());
  // Its blocks may wait for each other, and count on how many run at once.
  const bool mayWait = subject_.code.mayPoll(subject_.kernel);
  // Told the block's size alone, NVIDIA's assembler would spill to fit more blocks.
  if (!mayWait && threads != 0 && record.minBlocksPerMultiprocessor == 0) {
    record.maxThreadsPerBlock = threads;
    record.minBlocksPerMultiprocessor = 1;
  }
  const ModuleCode code(specialise(subject_.code.spirv().sliceKernels({record.name}).binary, record,
                                   facts, format::Cache::fromSettings()));
  auto kernel = makeTarget({code, record, subject_.device})->build(form_);

  const uint32_t needed =
      std::min(threads != 0 ? threads : UINT32_MAX, general_.info().maxWorkGroupSize);
  const auto resident = [&](backend::Kernel& each) {
    return each.residentGroups(threads, launch.dynamicSharedBytes);
  };
  if (!kernel || kernel->info().maxWorkGroupSize < needed ||
      (mayWait && (threads == 0 || resident(*kernel) < resident(general_)))) {
    throw Error(Failure::OutOfResources, "it would run fewer threads at once");
  }
  return kernel;
}

}  // namespace hipspire::core
