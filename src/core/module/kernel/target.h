// A target knows how to plan, key, build and bind a kernel for one kind of device. The rest of the
// core asks it, and tests for no code format or device type.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "backend/backend.h"
#include "core/module/kernel/kernel_form.h"
#include "core/module/kernel/module_code.h"
#include "support/process.h"

namespace hipspire::core {

/// One kernel of a module, and the device to build it for. All three outlive the target.
struct BuildSubject {
  const ModuleCode& code;
  const abi::KernelRecord& kernel;
  backend::Device& device;
};

/// A tool that builds variants of a kernel for a launch's facts, and leaves them in the cache.
struct VariantBuilder {
  Command command;       ///< with the options that name the device and the form
  std::string identity;  ///< of the tool
  /// How long the kernel must have run. Where the tool takes no processor from it, that is zero.
  std::chrono::microseconds patience{};
};

/// Safe for any number of threads.
class Target {
 public:
  virtual ~Target() = default;

  /// The form for a launch of this shape. It is on the launch path.
  virtual KernelForm plan(Extent block, Extent grid) const = 0;
  /// A form that serves the same launch and more, for a kernel that has many forms already.
  virtual KernelForm generalise(const KernelForm& form) const { return form; }

  /// Finds the form in the cache, or builds it. Throws BuildFailed or NotSupported. Null if a
  /// closer look shows that the form does not suit the kernel; the one from `fallBack` then does.
  virtual std::unique_ptr<backend::Kernel> build(const KernelForm& form) const = 0;
  virtual KernelForm fallBack(KernelForm form) const { return form; }
  /// What a form takes of a block's shared memory for itself.
  virtual size_t ownSharedBytes(const KernelForm& /*form*/) const { return 0; }

  /// None if this form is not tuned.
  virtual std::optional<VariantBuilder> variantBuilder(const KernelForm& /*form*/) const {
    return std::nullopt;
  }
  virtual std::unique_ptr<backend::Kernel> loadVariant(const std::string& /*code*/) const {
    return nullptr;
  }

  /// Whether the whole argument block is one parameter, and not the address of a copy.
  virtual bool passesArgumentBlockByValue() const { return false; }
  /// Set where each block shape has its own build, and the answer depends on none of them. One
  /// such block is certain to run on each compute unit.
  virtual std::optional<backend::KernelInfo> infoWithoutBuild() const { return std::nullopt; }
};

/// The target of the subject's device.
std::unique_ptr<Target> makeTarget(const BuildSubject& subject);

std::unique_ptr<Target> makeSpirvTarget(const BuildSubject& subject);
std::unique_ptr<Target> makePtxTarget(const BuildSubject& subject);
std::unique_ptr<Target> makeCpuTarget(const BuildSubject& subject);

/// The device's features, less those that HIPSPIRE_MASK_FEATURES names.
FeatureSet usableFeatures(const backend::DeviceInfo& device);

/// Throws NotSupported, naming those that the kernel needs and the device lacks.
void requireFeatures(const BuildSubject& subject);

}  // namespace hipspire::core
