// NVIDIA's GPUs, through the CUDA driver or OpenCL. Their warps and barriers are CUDA's own.

#include <algorithm>

#include "core/module/kernel/driver_build.h"
#include "core/module/kernel/lowering.h"
#include "support/installation.h"
#include "support/log.h"

namespace hipspire::core {
namespace {

constexpr uint32_t kAmpere = 80;

/// PTX for an older GPU holds the emulation of such an import, which is worth lowering again for.
bool isNativeFromAmpere(std::string_view import) {
  return import.starts_with("__hipspire_matrix_") || import.starts_with("__hipspire_bfloat_") ||
         import.starts_with("__hipspire_mbarrier_") || import == "__hipspire_memory_copy_async";
}

class PtxTarget : public Target {
 public:
  explicit PtxTarget(const BuildSubject& subject) : subject_(subject) {}

  KernelForm plan(Extent /*block*/, Extent /*grid*/) const override { return {}; }

  std::unique_ptr<backend::Kernel> build(const KernelForm& form) const override {
    requireFeatures(subject_);
    const std::vector modules{ptx(form)};
    const DriverBuild driver(subject_, modules);
    if (auto cached = driver.loadCached()) return cached;
    auto built = driver.compile(modules);
    driver.store(*built);
    return built;
  }

  std::optional<VariantBuilder> variantBuilder(const KernelForm& form) const override {
    static const auto& tool =
        *new std::filesystem::path(installation::prefix() / "bin/hipspire-lower");
    // A folder can be shipped without the compiler.
    static const auto& identity =
        *new std::string(std::filesystem::exists(tool) ? identityOf(tool) : "");
    if (identity.empty() || !subject_.device.loadsDriverModules() || form != KernelForm())
      return std::nullopt;
    return VariantBuilder{{tool, concat("--ptx=sm_", subject_.device.info().ptxArchitecture)},
                          identity};
  }

  std::unique_ptr<backend::Kernel> loadVariant(const std::string& code) const override {
    return subject_.device.load(code)->kernel(subject_.kernel.name);
  }

  bool passesArgumentBlockByValue() const override { return true; }

 private:
  std::string ptx(const KernelForm& form) const {
    const auto& [code, kernel, device] = subject_;
    const uint32_t architecture = device.info().ptxArchitecture;
    const format::PtxImage* embedded = code.binary().findPtx(kernel.name, architecture);
    const bool canUseEmbedded = embedded != nullptr && form.stackBytes == 0;
    const bool mayEmulate =
        canUseEmbedded && embedded->architecture < kAmpere && architecture >= kAmpere;
    if (canUseEmbedded && !mayEmulate) return embedded->text;

    const spirv::Slice slice = code.spirv().sliceKernels({kernel.name});
    if (canUseEmbedded && std::ranges::none_of(slice.imports, isNativeFromAmpere))
      return embedded->text;
    try {
      return lower(slice.binary, kernel, form, architecture, format::Cache::fromSettings());
    } catch (const std::exception& problem) {
      if (!canUseEmbedded) throw;
      log::info("using the PTX for sm_", embedded->architecture, ": ", problem.what());
      return embedded->text;
    }
  }

  const BuildSubject subject_;
};

}  // namespace

std::unique_ptr<Target> makePtxTarget(const BuildSubject& subject) {
  return std::make_unique<PtxTarget>(subject);
}

}  // namespace hipspire::core
