#include "core/module/kernel/specialiser.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

#include "core/module/kernel/driver_build.h"
#include "core/module/kernel/lowering.h"
#include "support/demangle.h"
#include "support/log.h"
#include "support/settings.h"

namespace hipspire::core {
namespace {

using format::LaunchFacts;
using Kind = abi::ParameterRecord::Kind;

/// A kernel is hot after a few launches with some threads, or after one with very many.
constexpr uint64_t kHotLaunches = 4;
constexpr uint64_t kHotThreads = 1 << 14;
constexpr uint64_t kHotThreadsAtOnce = 1 << 22;
/// A smaller launch takes no longer than it takes to start.
constexpr uint64_t kFewestThreads = 64;

uint64_t bitsOf(const abi::ParameterRecord& parameter, const KernelLaunch& launch) {
  uint64_t bits = 0;
  std::memcpy(&bits, launch.arguments.data() + parameter.offset, parameter.size);
  return bits;
}

bool fits(Extent wanted, Extent given) {
  const auto axis = [](uint32_t size, uint32_t actual) { return size == 0 || size == actual; };
  return axis(wanted.x, given.x) && axis(wanted.y, given.y) && axis(wanted.z, given.z);
}

void keepShared(LaunchFacts& facts, const LaunchFacts& other) {
  const auto shared = [](Extent a, Extent b) {
    return Extent{a.x == b.x ? a.x : 0, a.y == b.y ? a.y : 0, a.z == b.z ? a.z : 0};
  };
  facts.block = shared(facts.block, other.block);
  facts.grid = shared(facts.grid, other.grid);
  for (size_t i = 0; i < LaunchFacts::kParameters; ++i) {
    if (facts.parameters[i] != other.parameters[i]) facts.parameters[i] = {};
  }
}

}  // namespace

bool Specialiser::isWantedFor(const Target& target, const ModuleCode& code) {
  const std::string setting = settings::choice(settings::Specialise);
  return setting == "always" || (setting == "auto" && target.gainsBySpecialising() &&
                                 !code.binary().isUnoptimised && !dumpsCode());
}

Specialiser::Specialiser(const BuildSubject& subject, const KernelForm& form,
                         backend::Kernel& general)
    : subject_(subject),
      form_(form),
      general_(general),
      isEager_(settings::choice(settings::Specialise) == "always") {
  std::string layout = concat(subject.code.binary().spirv.size(), " ", form.block.x, " ",
                              form.block.y, " ", form.block.z);
  for (const abi::ParameterRecord& each : subject.kernel.parameters)
    layout += concat(" ", static_cast<int>(each.kind), ":", each.size);
  // Every launch is checked against the facts, so the code itself need not be hashed.
  key_ =
      format::Cache::key({"launch facts", subject.kernel.name, subject.device.info().name, layout});
  if (!isEager_) recall();
}

backend::Kernel& Specialiser::pick(const KernelLaunch& launch) {
  // How many blocks fit at once was promised for the general kernel.
  if (launch.cooperative) return general_;
  Variant* variant = find(launch);
  if (variant == nullptr) variant = noteMiss(launch);
  if (variant == nullptr) return general_;
  if (!variant->isAskedFor.test() && !variant->isAskedFor.test_and_set()) askFor(*variant, launch);
  backend::Kernel* kernel = variant->ready.load(std::memory_order_acquire);
  return kernel != nullptr ? *kernel : general_;
}

LaunchFacts Specialiser::factsOf(const KernelLaunch& launch) const {
  LaunchFacts facts{launch.block, launch.grid};
  for (size_t i = 0; i < std::min(subject_.kernel.parameters.size(), LaunchFacts::kParameters);
       ++i) {
    const abi::ParameterRecord& parameter = subject_.kernel.parameters[i];
    if (parameter.kind == Kind::Value && parameter.size <= sizeof(uint64_t))
      facts.parameters[i] = {UINT64_MAX, bitsOf(parameter, launch)};
    if (parameter.kind == Kind::Pointer && bitsOf(parameter, launch) % LaunchFacts::kAlignment == 0)
      facts.parameters[i] = {LaunchFacts::kAlignment - 1, 0};
  }
  return facts;
}

bool Specialiser::serves(const LaunchFacts& facts, const KernelLaunch& launch) const {
  if (!fits(facts.block, launch.block) || !fits(facts.grid, launch.grid)) return false;
  for (size_t i = 0; i < std::min(subject_.kernel.parameters.size(), LaunchFacts::kParameters);
       ++i) {
    const auto [mask, bits] = facts.parameters[i];
    if (mask != 0 && (bitsOf(subject_.kernel.parameters[i], launch) & mask) != bits) return false;
  }
  return true;
}

Specialiser::Variant* Specialiser::find(const KernelLaunch& launch) {
  for (const auto& variant : variants_ | std::views::take(count_.load(std::memory_order_acquire))) {
    if (serves(variant->facts, launch)) return variant.get();
  }
  return nullptr;
}

/// Gives a new variant once the launches are hot.
Specialiser::Variant* Specialiser::noteMiss(const KernelLaunch& launch) {
  const uint64_t threads = launch.grid.volume() * launch.block.volume();
  if (count_ == kMostVariants || (threads < kFewestThreads && !isEager_) ||
      isNoting_.test_and_set())
    return nullptr;
  const auto clear = [](std::atomic_flag* flag) { flag->clear(); };
  const std::unique_ptr<std::atomic_flag, decltype(clear)> noting(&isNoting_);

  const LaunchFacts facts = factsOf(launch);
  if (misses_.launches++ == 0) misses_.shared = facts;
  keepShared(misses_.shared, facts);
  misses_.threads += threads;
  const bool isHot = isEager_ || threads >= kHotThreadsAtOnce ||
                     (misses_.launches >= kHotLaunches && misses_.threads >= kHotThreads);
  const size_t count = count_;
  if (!isHot || count == kMostVariants) return nullptr;

  auto variant = std::make_unique<Variant>();
  variant->facts = std::exchange(misses_, {}).shared;
  // The last one keeps only what has never changed.
  for (size_t i = 0; count + 1 == kMostVariants && i < count; ++i)
    keepShared(variant->facts, variants_[i]->facts);
  variants_[count] = std::move(variant);
  count_.store(count + 1, std::memory_order_release);
  remember();
  return variants_[count].get();
}

void Specialiser::askFor(Variant& variant, const KernelLaunch& launch) {
  const auto work = [this, &variant, threads = static_cast<uint32_t>(launch.block.volume()),
                     bytes = launch.dynamicSharedBytes] {
    Outcome outcome = Outcome::Refused;
    try {
      build(variant, threads, bytes);
      outcome = Outcome::Cached;
    } catch (const std::exception& problem) {
      log::info("not specialising ", demangle(subject_.kernel.name), ": ", problem.what());
    }
    if (variant.outcome.exchange(outcome) != outcome) remember();
  };
  if (variant.outcome == Outcome::Refused) return;
  if (isEager_ || variant.outcome == Outcome::Cached) return work();
  try {
    background_.add(work);
  } catch (const std::system_error& problem) {
    log::info("no thread to specialise ", demangle(subject_.kernel.name), ": ", problem.what());
  }
}

void Specialiser::build(Variant& variant, uint32_t threads, size_t sharedBytes) {
  abi::KernelRecord record = subject_.kernel;
  // Its blocks may wait for each other, and count on how many run at once.
  const bool mayWait = record.synchronisation == abi::Synchronisation::Divergent;
  // Told the block's size, NVIDIA's assembler would otherwise spill to fit more blocks.
  if (!mayWait && variant.facts.block.volume() != 0 && record.minBlocksPerMultiprocessor == 0) {
    record.maxThreadsPerBlock = threads;
    record.minBlocksPerMultiprocessor = 1;
  }
  const ModuleCode code(specialise(subject_.code.spirv().sliceKernels({record.name}).binary, record,
                                   variant.facts, cache_));
  auto kernel = makeTarget({code, record, subject_.device})->build(form_);
  const uint32_t largest =
      variant.facts.block.volume() != 0 ? threads : general_.info().maxWorkGroupSize;
  if (!kernel ||
      kernel->info().maxWorkGroupSize < std::min(largest, general_.info().maxWorkGroupSize) ||
      (mayWait &&
       (variant.facts.block.volume() == 0 || kernel->residentGroups(threads, sharedBytes) <
                                                 general_.residentGroups(threads, sharedBytes)))) {
    throw Error(Failure::OutOfResources, "it would run fewer threads at once");
  }
  log::info("specialised ", demangle(record.name));
  variant.kernel = std::move(kernel);
  variant.ready.store(variant.kernel.get(), std::memory_order_release);
}

void Specialiser::recall() {
  const std::string bytes = cache_.load(key_).value_or("");
  const size_t count = std::min(bytes.size() / sizeof(Entry), kMostVariants);
  for (size_t i = 0; i < count; ++i) {
    Entry entry;
    std::memcpy(&entry, bytes.data() + i * sizeof entry, sizeof entry);
    variants_[i] = std::make_unique<Variant>();
    variants_[i]->facts = entry.facts;
    variants_[i]->outcome = entry.outcome;
  }
  count_ = count;
}

void Specialiser::remember() const {
  if (isEager_) return;
  std::string bytes;
  for (const auto& variant : variants_ | std::views::take(count_.load())) {
    const Entry entry{variant->facts, variant->outcome};
    bytes.append(reinterpret_cast<const char*>(&entry), sizeof entry);
  }
  cache_.store(key_, bytes);
}

}  // namespace hipspire::core
