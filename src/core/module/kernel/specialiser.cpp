#include "core/module/kernel/specialiser.h"

#include <algorithm>
#include <cstring>

#include "core/module/kernel/lowering.h"
#include "support/demangle.h"
#include "support/log.h"

namespace hipspire::core {
namespace {

using format::LaunchFacts;
using Kind = abi::ParameterRecord::Kind;

constexpr size_t kMostVariants = 4;

LaunchFacts sharedBy(LaunchFacts facts, const LaunchFacts& other) {
  const auto shared = [](Extent a, Extent b) {
    return Extent{a.x == b.x ? a.x : 0, a.y == b.y ? a.y : 0, a.z == b.z ? a.z : 0};
  };
  facts.block = shared(facts.block, other.block);
  facts.grid = shared(facts.grid, other.grid);
  for (size_t i = 0; i < LaunchFacts::kParameters; ++i) {
    if (facts.parameters[i] != other.parameters[i]) facts.parameters[i] = {};
  }
  return facts;
}

}  // namespace

backend::Kernel& Specialiser::pick(const KernelLaunch& launch) {
  // How many blocks fit at once was promised for the general kernel.
  if (launch.cooperative) return general_;
  LaunchFacts facts = factsOf(launch);
  const std::lock_guard lock(mutex_);
  auto variant = std::ranges::find_if(
      variants_, [&](const Variant& each) { return sharedBy(each.facts, facts) == each.facts; });
  if (variant == variants_.end()) {
    if (variants_.size() == kMostVariants) return general_;
    // The last one keeps only what has never changed.
    if (variants_.size() + 1 == kMostVariants) {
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

LaunchFacts Specialiser::factsOf(const KernelLaunch& launch) const {
  const std::vector<abi::ParameterRecord>& parameters = subject_.kernel.parameters;
  LaunchFacts facts{launch.block, launch.grid};
  for (size_t i = 0; i < std::min(parameters.size(), LaunchFacts::kParameters); ++i) {
    const Kind kind = parameters[i].kind;
    uint64_t bits = 0;
    if ((kind != Kind::Value && kind != Kind::Pointer) || parameters[i].size > sizeof bits)
      continue;
    std::memcpy(&bits, launch.arguments.data() + parameters[i].offset, parameters[i].size);
    if (kind == Kind::Value) {
      facts.parameters[i] = {UINT64_MAX, bits};
    } else if (bits % LaunchFacts::kAlignment == 0) {
      facts.parameters[i] = {LaunchFacts::kAlignment - 1, 0};
    }
  }
  return facts;
}

std::unique_ptr<backend::Kernel> Specialiser::build(const LaunchFacts& facts,
                                                    const KernelLaunch& launch) const {
  abi::KernelRecord record = subject_.kernel;
  const auto threads = static_cast<uint32_t>(facts.block.volume());
  // Its blocks may wait for each other, and count on how many run at once.
  const bool mayWait = record.synchronisation == abi::Synchronisation::Divergent;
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
