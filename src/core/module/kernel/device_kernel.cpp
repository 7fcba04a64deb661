#include "core/module/kernel/device_kernel.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "core/base/host_span.h"
#include "core/module/kernel/specialiser.h"
#include "core/module/kernel/target.h"
#include "core/module/kernel/tuner.h"
#include "support/demangle.h"
#include "support/log.h"
#include "support/settings.h"

namespace hipspire::core {
namespace {

using abi::ParameterRecord;
using backend::Argument;
using Kind = KernelForm::Kind;

constexpr uint32_t kMaxBlockSize = 1024;
/// A kernel with this many forms gets general ones from then on.
constexpr uint32_t kFewForms = 3;
constexpr std::array<std::byte, abi::kGridStateBytes> kFreshGridState{};

/// One form of the kernel. The list of them only grows, so launches read it without a lock.
struct Built {
  ~Built() {
    if (tuner) tuner->close();
  }

  KernelForm planned;
  KernelForm form;
  uint32_t olderCount = 0;
  std::unique_ptr<backend::Kernel> kernel;
  uint32_t maxWorkGroupSize = 0;
  LaunchResources::StallReport stall;
  std::unique_ptr<Specialiser> specialiser;  ///< often null
  std::shared_ptr<Tuner> tuner;              ///< often null
  std::unique_ptr<Built> older;
};

Extent workGroupOf(const KernelForm& form, Extent block) {
  if (form.kind == Kind::SerialBlock) return {};
  return form.kind == Kind::Native ? block : Extent{static_cast<uint32_t>(block.volume())};
}

std::shared_ptr<void> both(std::shared_ptr<void> first, std::shared_ptr<void> second) {
  if (!first || !second) return std::move(first ? first : second);
  return std::make_shared<std::array<std::shared_ptr<void>, 2>>(
      std::array{std::move(first), std::move(second)});
}

const char* describe(Kind kind) {
  if (kind == Kind::Subgroups) return " in the subgroup form";
  if (kind == Kind::SerialBlock) return " in the serial block form";
  return kind == Kind::ParallelBlock ? " in the parallel block form" : "";
}

}  // namespace

std::shared_ptr<const ModuleCode> loadModuleCode(format::FatBinary binary) {
  return std::make_shared<ModuleCode>(std::move(binary));
}

const format::FatBinary& binaryOf(const ModuleCode& code) { return code.binary(); }

class DeviceKernel::Builds {
 public:
  Builds(std::shared_ptr<const ModuleCode> code, const abi::KernelRecord& record,
         LaunchResources& resources, std::shared_ptr<backend::DriverModule> driverModule)
      : record(record),
        resources(resources),
        constants(driverModule && record.readsConstants()
                      ? driverModule->variable(abi::kConstantsSymbol).data()
                      : nullptr),
        target(makeTarget({*code, record, resources.device()})),
        holdsUpLoading(resources.device().loadsDriverModules() && code->mayPoll(record)),
        code_(std::move(code)),
        driverModule_(std::move(driverModule)) {}

  const Built& forLaunch(Extent block, Extent grid) {
    KernelForm form = target->plan(block, grid);
    if (record.usesStack && resources.stackBytes() > abi::kDefaultStackBytes)
      form.stackBytes = resources.stackBytes();
    if (const Built* built = find(form)) return *built;
    const Built* newest = newest_.load(std::memory_order_acquire);
    if (newest != nullptr && newest->olderCount + 1 >= kFewForms) form = target->generalise(form);
    if (const Built* built = find(form)) return *built;

    const std::lock_guard lock(mutex_);
    if (const Built* built = find(form)) return *built;
    auto built = build(form);
    built->olderCount = all_ ? all_->olderCount + 1 : 0;
    built->older = std::move(all_);
    all_ = std::move(built);
    newest_.store(all_.get(), std::memory_order_release);
    return *all_;
  }

  /// For questions about the kernel that come without a block.
  const Built& any() {
    const Built* built = newest_.load(std::memory_order_acquire);
    return built != nullptr ? *built : forLaunch({abi::kWarpSize}, {});
  }

  /// A graph may run at any time from now on.
  void holdUpLoadingForGood() {
    const std::lock_guard lock(mutex_);
    pollingToken_ = resources.pollingToken();
  }

  void requireSharedRoom(const KernelForm& form, size_t dynamicBytes) const {
    const size_t own = target->ownSharedBytes(form);
    if (own == 0 || record.staticSharedBytes + dynamicBytes + own <= device.localMemoryBytes)
      return;
    throw Error(Failure::OutOfResources, demangle(record.name), " needs ",
                record.staticSharedBytes + dynamicBytes, " bytes of shared memory, and ", own,
                " more to run ", form.block.volume(), " threads", describe(form.kind), "; ",
                device.name, " has ", device.localMemoryBytes);
  }

  const abi::KernelRecord& record;
  LaunchResources& resources;
  const backend::DeviceInfo& device = resources.device().info();
  void* const constants;  ///< null if they lie in the module's data segment
  const std::unique_ptr<const Target> target;
  const bool holdsUpLoading;  ///< no variant may be loaded while it runs

 private:
  const Built* find(const KernelForm& form) const {
    const Built* built = newest_.load(std::memory_order_acquire);
    while (built != nullptr && built->planned != form) built = built->older.get();
    return built;
  }

  void addVariants(Built& built) const {
    const BuildSubject subject{*code_, record, resources.device()};
    if (settings::flag(settings::Specialise, false)) {
      built.specialiser = std::make_unique<Specialiser>(subject, built.form, *built.kernel);
    } else if (settings::flag(settings::Specialise, true)) {
      built.tuner = Tuner::make({subject, *target, *built.kernel, resources}, built.form);
    }
  }

  std::unique_ptr<Built> build(const KernelForm& form) {
    const std::string name = demangle(record.name);
    const std::string title = "build " + name;
    const trace::HostSpan span("build", title.c_str());
    try {
      auto built = std::make_unique<Built>();
      built->planned = built->form = form;
      const auto attempt = [&] {
        log::info("building ", name, " for ", device.name, describe(built->form.kind));
        requireSharedRoom(built->form, 0);
        if (driverModule_ && form == KernelForm())
          built->kernel = driverModule_->kernel(record.name);
        if (!built->kernel) built->kernel = target->build(built->form);
      };
      attempt();
      if (!built->kernel) {
        built->form = target->fallBack(form);
        attempt();
      }
      built->maxWorkGroupSize = built->kernel->info().maxWorkGroupSize;
      if (built->form.isBlockForm()) built->stall = resources.watchForStall(name);
      // Another build could not reach the driver module's constant memory.
      if (constants == nullptr) addVariants(*built);
      return built;
    } catch (const Error& problem) {
      throw Error(problem.failure(), "cannot build kernel ", name, " for ", device.name, ": ",
                  problem.what());
    }
  }

  const std::shared_ptr<const ModuleCode> code_;
  const std::shared_ptr<backend::DriverModule> driverModule_;
  std::mutex mutex_;
  std::shared_ptr<void> pollingToken_;
  std::unique_ptr<Built> all_;
  std::atomic<const Built*> newest_ = nullptr;
};

DeviceKernel::DeviceKernel(std::shared_ptr<const ModuleCode> code, const abi::KernelRecord& record,
                           LaunchResources& resources,
                           std::shared_ptr<backend::DriverModule> driverModule)
    : builds_(
          std::make_unique<Builds>(std::move(code), record, resources, std::move(driverModule))) {}

DeviceKernel::~DeviceKernel() = default;

void DeviceKernel::prepare(Extent block, Extent grid) { builds_->forLaunch(block, grid); }

std::shared_ptr<void> DeviceKernel::launch(backend::Queue& queue, const KernelLaunch& launch) {
  const Built& built = builds_->forLaunch(launch.block, launch.grid);
  const Extent workGroup = workGroupOf(built.form, launch.block);
  if (workGroup.volume() > built.maxWorkGroupSize) {
    throw Error(Failure::OutOfResources, "kernel ", demangle(builds_->record.name), " on ",
                builds_->device.name, " allows ", built.maxWorkGroupSize,
                " threads in a block, not ", workGroup.volume());
  }

  if (built.form.isBlockForm()) builds_->requireSharedRoom(built.form, launch.dynamicSharedBytes);

  // Left uninitialised, since clearing it would cost more than the rest of this function.
  union Arguments {
    Arguments() {}
    Argument at[abi::kMaxParameters + 2];
  } arguments;
  size_t count = 0;
  const auto add = [&](Argument::Kind kind, const void* data, size_t size = sizeof(void*)) {
    std::construct_at(&arguments.at[count++], Argument{kind, data, size});
  };
  if (built.form.isBlockForm()) {
    add(Argument::Kind::Pointer, &built.stall.address);
    add(Argument::Kind::Value, &built.stall.number, sizeof built.stall.number);
  }

  std::shared_ptr<void> block;
  std::shared_ptr<void> gridState;
  void* blockAddress = nullptr;
  void* gridStateAddress = nullptr;
  for (const ParameterRecord& parameter : builds_->record.parameters) {
    const std::byte* slice = launch.arguments.data() + parameter.offset;
    switch (parameter.kind) {
      case ParameterRecord::Kind::Value:
        add(Argument::Kind::Value, slice, parameter.size);
        break;
      case ParameterRecord::Kind::Pointer:
        add(Argument::Kind::Pointer, slice);
        break;
      case ParameterRecord::Kind::ArgumentBlock:
        if (builds_->target->passesArgumentBlockByValue()) {
          add(Argument::Kind::Value, slice, builds_->record.argumentBytes);
          break;
        }
        block = builds_->resources.stage(queue, launch.arguments);
        blockAddress = block.get();
        add(Argument::Kind::Pointer, &blockAddress);
        break;
      case ParameterRecord::Kind::ModuleData:
        add(Argument::Kind::Pointer, parameter.isConstant && builds_->constants != nullptr
                                         ? &builds_->constants
                                         : &launch.moduleData);
        break;
      case ParameterRecord::Kind::GridState:
        if (launch.cooperative) gridState = builds_->resources.stage(queue, kFreshGridState);
        gridStateAddress = gridState.get();
        add(Argument::Kind::Pointer, &gridStateAddress);
        break;
      case ParameterRecord::Kind::DynamicShared:
        add(Argument::Kind::Local, nullptr, launch.dynamicSharedBytes);
        break;
    }
  }
  const backend::Launch bound{launch.grid, workGroup, {arguments.at, count}, launch.cooperative};
  std::shared_ptr<void> needed = both(std::move(block), std::move(gridState));
  if (built.tuner) {
    needed = both(std::move(needed), built.tuner->launch(queue, launch, bound));
  } else {
    queue.launch(built.specialiser ? built.specialiser->pick(launch) : *built.kernel, bound);
  }
  if (!builds_->holdsUpLoading) return needed;
  if (!launch.isInGraph) return both(std::move(needed), builds_->resources.pollingToken());
  builds_->holdUpLoadingForGood();
  return needed;
}

backend::KernelInfo DeviceKernel::info() {
  const std::optional<backend::KernelInfo> known = builds_->target->infoWithoutBuild();
  backend::KernelInfo info = known ? *known : builds_->any().kernel->info();
  const uint32_t bound = builds_->record.maxThreadsPerBlock;
  info.maxWorkGroupSize =
      std::min({info.maxWorkGroupSize, kMaxBlockSize, bound != 0 ? bound : kMaxBlockSize});
  return info;
}

size_t DeviceKernel::reservedSharedBytes() {
  const uint32_t bound = builds_->record.maxThreadsPerBlock;
  const Target& target = *builds_->target;
  const KernelForm form = target.plan({bound != 0 ? bound : kMaxBlockSize}, {});
  return form.kind == Kind::Native ? 0 : target.ownSharedBytes(target.fallBack(form));
}

uint32_t DeviceKernel::residentBlocks(uint32_t blockSize, size_t dynamicSharedBytes) {
  if (builds_->target->infoWithoutBuild()) return 1;
  return builds_->any().kernel->residentGroups(blockSize, dynamicSharedBytes);
}

}  // namespace hipspire::core
