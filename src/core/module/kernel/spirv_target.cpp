// Drivers that compile SPIR-V: OpenCL's and Level Zero's. Chooses the form that keeps CUDA's rules
// for warps and barriers, links the device library's variants, and emulates what the device lacks.

#include <algorithm>
#include <atomic>

#include "abi/resume_point.h"
#include "core/module/kernel/driver_build.h"
#include "core/module/kernel/lowering.h"
#include "spirv/cache_hints.h"
#include "spirv/feature_link.h"
#include "support/demangle.h"
#include "support/log.h"
#include "support/settings.h"

namespace hipspire::core {
namespace {

using abi::Synchronisation;
using Kind = KernelForm::Kind;

class SpirvTarget : public Target {
 public:
  explicit SpirvTarget(const BuildSubject& subject) : subject_(subject) {}

  KernelForm plan(Extent block, Extent /*grid*/) const override {
    if (isNativeRight(block)) return {};
    return {.kind = triesSubgroups() ? Kind::Subgroups : blockFormKind(), .block = block};
  }

  KernelForm fallBack(KernelForm form) const override {
    form.kind = blockFormKind();
    return form;
  }

  std::unique_ptr<backend::Kernel> build(const KernelForm& form) const override {
    const std::optional<spirv::Slice> kernel = lowerKernel(form);
    if (!kernel) return nullptr;
    const std::string linker = settings::choice(settings::Linker);
    std::vector<std::string> modules = modulesFor(*kernel, form);
    if (device_.cachesVolatileAccesses) std::ranges::for_each(modules, spirv::uncacheVolatile);
    const DriverBuild driver(subject_, modules, linker);
    if (auto cached = driver.loadCached()) return cached;

    if (auto built =
            modules.size() == 1 ? driver.compile(modules) : linkInDriver(driver, modules, linker)) {
      driver.store(*built);
      return built;
    }
    const std::string key = format::Cache::key({"linked", join(modules, ""), kernel_.name});
    const std::optional<std::string> known = driver.cache().load(key);
    const std::string linked = known ? *known : spirv::link(modules, kernel_.name);
    auto built = driver.compile({linked});
    if (!driver.store(*built) && !known) driver.cache().store(key, linked);
    return built;
  }

  std::optional<backend::KernelInfo> infoWithoutBuild() const override {
    const Kind kind = plan({abi::kWarpSize}, {}).kind;
    if (kind == Kind::Native) return std::nullopt;
    return backend::KernelInfo{
        .maxWorkGroupSize = kind == Kind::SerialBlock ? UINT32_MAX : device_.maxWorkGroupSize};
  }

  size_t ownSharedBytes(const KernelForm& form) const override {
    if (form.kind != Kind::ParallelBlock) return 0;
    return (form.block.volume() + abi::kWarpSize - 1) / abi::kWarpSize * kParallelBytesPerWarp;
  }

 private:
  Kind blockFormKind() const {
    if (isBlockFormAsked()) return setting_ == "serial" ? Kind::SerialBlock : Kind::ParallelBlock;
    return isCpu() ? Kind::SerialBlock : Kind::ParallelBlock;
  }

  bool isBlockFormAsked() const { return setting_ == "serial" || setting_ == "parallel"; }
  bool isCpu() const { return device_.type == backend::DeviceType::Cpu; }

  /// A CPU's subgroups would be right too, but the serial form is several times as fast.
  bool prefersSubgroups() const { return setting_ == "auto" ? !isCpu() : !isBlockFormAsked(); }

  /// A driver that cannot compile a barrier in a branch cannot compile a shuffle there either.
  bool triesSubgroups() const {
    return prefersSubgroups() && features_.has(Feature::Subgroups) && !device_.breaksNestedBarriers;
  }

  /// Whether the device's own barriers and subgroups are certain to behave as CUDA's do.
  bool isNativeRight(Extent block) const {
    const Synchronisation synchronisation = kernel_.synchronisation;
    if (synchronisation == Synchronisation::None) return true;
    if (isBlockFormAsked()) return false;
    if (synchronisation == Synchronisation::NestedBarriers) return !device_.breaksNestedBarriers;
    if (synchronisation != Synchronisation::UniformWarps)
      return synchronisation != Synchronisation::Divergent;
    return prefersSubgroups() && block.volume() == block.x && block.x % abi::kWarpSize == 0;
  }

  uint32_t subgroupSizeOf(const KernelForm& form) const {
    const bool hasUniformWarps = form.kind == Kind::Native && features_.has(Feature::Subgroups) &&
                                 kernel_.synchronisation == Synchronisation::UniformWarps;
    return hasUniformWarps || form.kind == Kind::Subgroups ? abi::kWarpSize : 0;
  }

  /// Nothing if the subgroup form would not be right.
  std::optional<spirv::Slice> lowerKernel(const KernelForm& form) const {
    const spirv::Module& portable = subject_.code.spirv();
    if (form == KernelForm()) return portable.sliceKernel(kernel_.name, subgroupSizeOf(form));
    KernelForm asked = form;
    asked.warpsProgress = !isCpu() || setting_ == "subgroups";
    const std::string lowered = lower(portable.sliceKernel(kernel_.name).binary, kernel_, asked, 0,
                                      format::Cache::fromSettings());
    if (lowered.empty()) return std::nullopt;
    return spirv::Module(lowered).sliceKernel(kernel_.name, subgroupSizeOf(form));
  }

  /// The features that the kernel may use, the device lacks, and hipspire-lower can do without.
  FeatureSet featuresToEmulate(const spirv::Names& imports) const {
    FeatureSet used{Feature::GenericPointers, Feature::AtomicInstructions, Feature::SoundBranches};
    used.set(Feature::Float64, kernel_.features.has(Feature::Float64));
    used.set(Feature::SystemScope, std::ranges::any_of(imports, [](const std::string& import) {
               return import.starts_with("__hipspire_atomic_") ||
                      import.starts_with("__hipspire_thread_barrier_count") ||
                      import == "__hipspire_thread_fence";
             }));
    return used.without(features_);
  }

  /// The kernel, then the parts of the device library that it uses.
  std::vector<std::string> modulesFor(const spirv::Slice& kernel, const KernelForm& form) const {
    const FeatureSet emulated = featuresToEmulate(kernel.imports);
    FeatureSet features = features_;
    if (emulated.has(Feature::Float64)) {
      warnOfSoftwareDoubles();
      features.set(Feature::Float64);
      features.set(Feature::DoubleAtomics, false);
    } else {
      requireFeatures(subject_);
    }
    std::vector<std::string> modules = spirv::pickVariants(kernel.imports, features);
    modules.insert(modules.begin(), kernel.binary);
    if (emulated.empty()) return modules;
    log::info("emulating ", join(emulated.names(), " and "));
    const spirv::Module whole(emulate(spirv::link(modules, kernel_.name), kernel_, emulated,
                                      format::Cache::fromSettings()));
    return {whole.sliceKernel(kernel_.name, subgroupSizeOf(form)).binary};
  }

  void warnOfSoftwareDoubles() const {
    static std::atomic_flag warned;
    if (warned.test_and_set()) return;
    log::warning(device_.name, " lacks fp64, so ", demangle(kernel_.name),
                 " and other kernels with doubles compute them in software, which is slow",
                 device_.vendor.starts_with("Intel")
                     ? "; on an Arc A card NEO_FP64_EMULATION=1 leaves that to the driver"
                     : "");
  }

  /// Null where the modules are to be linked in this process.
  std::unique_ptr<backend::Kernel> linkInDriver(const DriverBuild& driver,
                                                const std::vector<std::string>& modules,
                                                const std::string& linker) const {
    if (!features_.has(Feature::MultiInputLink)) {
      log::info("linking in-process: the driver takes one module at a time");
    } else if (linker == "in-process" || (linker == "auto" && device_.prefersInProcessLink)) {
      log::info("linking in-process: ",
                linker == "auto" ? "it suits the driver" : "it was asked for");
    } else {
      try {
        log::info("linking ", modules.size(), " modules in the driver");
        return driver.compile(modules);
      } catch (const Error& problem) {
        if (problem.failure() == Failure::DeviceLost) throw;
        log::info("linking in-process: the driver's link failed: ", problem.what());
      }
    }
    return nullptr;
  }

  const BuildSubject subject_;
  const abi::KernelRecord& kernel_ = subject_.kernel;
  const backend::DeviceInfo& device_ = subject_.device.info();
  const FeatureSet features_ = usableFeatures(device_);
  const std::string setting_ = settings::choice(settings::BlockForm);
};

}  // namespace

std::unique_ptr<Target> makeSpirvTarget(const BuildSubject& subject) {
  return std::make_unique<SpirvTarget>(subject);
}

}  // namespace hipspire::core
