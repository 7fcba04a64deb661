#include "core/module/kernel/tuner.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/module/kernel/driver_build.h"
#include "core/module/kernel/known_facts.h"
#include "core/module/kernel/lowering.h"
#include "support/background_processes.h"
#include "support/demangle.h"
#include "support/log.h"

namespace hipspire::core {
namespace {

using namespace std::chrono_literals;

/// A case is opened after a few launches with some threads, or after one with very many.
constexpr uint64_t kFewLaunches = 4;
constexpr uint64_t kSomeThreads = 1 << 14;
constexpr uint64_t kVeryManyThreads = 1 << 22;
/// A smaller launch takes no longer than it takes to start.
constexpr uint64_t kFewestThreads = 256;
/// A variant that spills more is not worth a trial.
constexpr size_t kMostSpilledBytes = 128;
constexpr size_t kMostCases = 8;
constexpr auto kTimeBetweenLooks = 20ms;

uint64_t threadsOf(const KernelLaunch& launch) {
  return launch.grid.volume() * launch.block.volume();
}

std::string serialise(const abi::KernelRecord& kernel) {
  format::FatBinary binary;
  binary.record.kernels = {kernel};
  return binary.serialise();
}

template <typename Plain>
std::string_view bytesOf(const Plain& value) {
  static_assert(std::is_trivially_copyable_v<Plain>);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

std::shared_ptr<Tuner> Tuner::make(const Subject& subject, const KernelForm& form) {
  std::optional<VariantBuilder> builder = subject.target.variantBuilder(form);
  if (!builder || subject.code.binary().isUnoptimised || dumpsCode()) return nullptr;
  format::Cache cache = format::Cache::fromSettings();
  if (!cache.isOn()) return nullptr;
  return std::make_shared<Tuner>(subject, std::move(*builder), std::move(cache));
}

Tuner::Tuner(const Subject& subject, VariantBuilder builder, format::Cache cache)
    : subject_(subject),
      builder_(std::move(builder)),
      cache_(std::move(cache)),
      key_(format::Cache::key({"tuning", subject.code.digest(), serialise(subject.kernel),
                               subject.device.info().name, subject.device.info().driverVersion,
                               quoted(builder_.command), builder_.identity})) {
  const std::string bytes = cache_.load(key_).value_or("");
  const size_t count = bytes.size() / sizeof(Findings);
  // Forgetting the oldest leaves room for other sizes than the earlier runs had.
  for (size_t i = count - std::min(count, kMostCases - 1); i < count; ++i) {
    Findings findings;
    std::memcpy(&findings, bytes.data() + i * sizeof findings, sizeof findings);
    static_cast<Findings&>(cases_.emplace_back()) = findings;
  }
}

std::shared_ptr<void> Tuner::launch(backend::Queue& queue, const KernelLaunch& launch,
                                    const backend::Launch& bound) {
  std::unique_lock lock(mutex_);
  if (!timings_.empty() && !launch.isInGraph) collectTimes();
  // How many blocks of a cooperative launch fit at once was promised for the general kernel.
  Case* found = launch.cooperative ? nullptr : caseOf(launch);
  backend::Kernel* kernel = &subject_.general;
  std::optional<size_t> timed;
  if (found != nullptr) {
    if (found->isHot && !found->isLoaded) lookForVariants(*found);
    timed = buildToTime(*found, launch);
    if (const auto& variant = found->variants[timed.value_or(found->trial.best())])
      kernel = variant.get();
    if (timed) ++found->underWay[*timed];
  }
  lock.unlock();
  if (!timed) {
    queue.launch(*kernel, bound);
    return nullptr;
  }

  Timing timing{found, *timed, queue.record(true), nullptr};
  queue.launch(*kernel, bound);
  timing.end = queue.record(true);
  lock.lock();
  timings_.push_back(timing);
  lock.unlock();
  return {this, [self = weak_from_this(), start = timing.start, end = timing.end](Tuner*) {
            const std::shared_ptr<Tuner> tuner = self.lock();
            if (!tuner) return;
            // Its holder may be loading, and so wait for a gate that this thread opens.
            const std::unique_lock attempt(tuner->mutex_, std::try_to_lock);
            if (attempt) tuner->collectTimes();
          }};
}

void Tuner::close() {
  const std::lock_guard lock(mutex_);
  timings_.clear();
  cases_.clear();
}

/// Opens a new one once there are enough launches that have none.
Tuner::Case* Tuner::caseOf(const KernelLaunch& launch) {
  // Limits on registers need the block's size, so a case without it only serves meanwhile.
  Case* forAnyBlock = nullptr;
  for (Case& each : cases_) {
    if (!holdFor(each.facts, subject_.kernel, launch)) continue;
    if (each.facts.block == launch.block) return &each;
    if (forAnyBlock == nullptr) forAnyBlock = &each;
  }
  const uint64_t threads = threadsOf(launch);
  if (threads < kFewestThreads || cases_.size() == kMostCases) return forAnyBlock;
  if (forAnyBlock != nullptr && misses_.shared.block != launch.block) misses_ = {};
  const format::LaunchFacts facts = factsOf(subject_.kernel, launch);
  misses_.shared = misses_.launches++ == 0 ? facts : sharedBy(misses_.shared, facts);
  misses_.threads += threads;
  // If the size alone counted again, a counter among the arguments would use up the cases.
  const bool isEnoughAtOnce = threads >= kVeryManyThreads && cases_.empty();
  if (!isEnoughAtOnce && (misses_.launches < kFewLaunches || misses_.threads < kSomeThreads))
    return forAnyBlock;

  Case& opened = cases_.emplace_back();
  opened.facts = std::exchange(misses_, {}).shared;
  opened.timedThreads = threads;
  opened.isHot = builder_.patience == 0us;
  // The last one keeps only what has never changed.
  if (cases_.size() == kMostCases) {
    for (const Case& each : cases_) opened.facts = sharedBy(opened.facts, each.facts);
  }
  if (opened.isHot) remember();
  return &opened;
}

std::optional<size_t> Tuner::buildToTime(Case& found, const KernelLaunch& launch) {
  if (launch.isInGraph) return std::nullopt;
  if (found.isHot) {
    const bool isComparable = found.isLoaded && threadsOf(launch) == found.timedThreads;
    return isComparable ? found.trial.next(found.underWay) : std::nullopt;
  }
  // Ever rarer samples of the general kernel tell when it has run for long enough.
  const std::chrono::duration<float, std::micro> spent(found.latestMicroseconds *
                                                       static_cast<float>(found.launches));
  if (spent < builder_.patience)
    return std::has_single_bit(++found.launches) ? std::optional(0) : std::nullopt;
  found.isHot = true;
  found.timedThreads = threadsOf(launch);
  remember();
  lookForVariants(found);
  return std::nullopt;
}

void Tuner::lookForVariants(Case& wanted) {
  if (wanted.trial.isOver() && wanted.trial.best() == 0) {
    wanted.isLoaded = true;
    return;
  }
  // Loading waits for the device, where a kernel may be polling for what this thread does next.
  if (subject_.resources.mayBePolling()) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < wanted.nextLook) return;
  wanted.nextLook = now + kTimeBetweenLooks;
  if (wanted.builder && !background::hasEnded(*wanted.builder)) return;
  try {
    const std::string key = format::Cache::key({key_, bytesOf(wanted.facts)});
    if (const std::optional<std::string> variants = cache_.load(key))
      return load(wanted, *variants);
    if (wanted.builder) throw Error(Failure::BuildFailed, builder_.command[0], " failed");
    if (!background::hasRoom()) return;
    wanted.builder = startBuildingVariants(builder_.command, subject_.code.binary().spirv,
                                           subject_.kernel, wanted.facts, key);
    log::info("building variants of ", demangle(subject_.kernel.name), " in the background");
  } catch (const Error& problem) {
    log::info("not tuning ", demangle(subject_.kernel.name), ": ", problem.what());
    for (size_t build = 1; build < Trial::kBuilds; ++build) wanted.trial.drop(build);
  }
}

void Tuner::load(Case& wanted, const std::string& variants) {
  const format::FatBinary binary = format::FatBinary::parse(variants);
  const bool wasOver = wanted.trial.isOver();
  for (size_t build = 1; build < Trial::kBuilds; ++build) {
    if (wanted.trial.isDropped(build) || (wasOver && build != wanted.trial.best())) continue;
    std::unique_ptr<backend::Kernel> kernel;
    if (build <= binary.driverModules.size())
      kernel = subject_.target.loadVariant(binary.driverModules[build - 1].code);
    if (kernel && canServe(*kernel, wanted)) {
      wanted.variants[build] = std::move(kernel);
    } else {
      wanted.trial.drop(build);
    }
  }
  wanted.isLoaded = true;
  if (wasOver)
    log::info("using variant ", wanted.trial.best(), " of ", demangle(subject_.kernel.name));
  if (!wasOver && wanted.trial.isOver()) remember();
}

bool Tuner::canServe(backend::Kernel& variant, const Case& wanted) const {
  const backend::KernelInfo info = variant.info();
  const backend::KernelInfo general = subject_.general.info();
  const auto threads = static_cast<uint32_t>(wanted.facts.block.volume());
  if (info.maxWorkGroupSize < (threads != 0 ? threads : general.maxWorkGroupSize) ||
      info.privateBytes > general.privateBytes + kMostSpilledBytes) {
    return false;
  }
  // Blocks that wait for each other count on how many run at once, with any shared memory.
  return !subject_.code.mayPoll(subject_.kernel) ||
         (threads != 0 &&
          variant.residentGroups(threads, 0) >= subject_.general.residentGroups(threads, 0));
}

void Tuner::collectTimes() noexcept {
  try {
    size_t done = 0;
    bool isNews = false;
    for (; done < timings_.size() && timings_[done].end->isComplete(); ++done) {
      const auto& [owner, build, start, end] = timings_[done];
      --owner->underWay[build];
      owner->latestMicroseconds = static_cast<float>(end->nanosecondsSince(*start) / 1000);
      if (!owner->isLoaded) continue;
      isNews = true;
      owner->trial.note(build, owner->latestMicroseconds);
      if (!owner->trial.isOver() || owner->underWay != Trial::Counts{}) continue;
      log::info("variant ", owner->trial.best(), " of ", demangle(subject_.kernel.name),
                " is the fastest: ", owner->trial.describe());
    }
    timings_.erase(timings_.begin(), timings_.begin() + static_cast<ptrdiff_t>(done));
    if (isNews && timings_.empty()) remember();
  } catch (const std::exception&) {
    // The stream reports a kernel's fault.
    timings_.clear();
  }
}

void Tuner::remember() const {
  std::string bytes;
  for (const Case& each : cases_) {
    if (each.isHot) bytes += bytesOf<Findings>(each);
  }
  cache_.store(key_, bytes);
}

}  // namespace hipspire::core
