#pragma once

#include <mutex>
#include <optional>

#include "format/cache.h"
#include "format/fat_binary.h"
#include "spirv/module.h"

namespace hipspire::core {

/// A fat binary, with what the builds of its kernels share. Good for all devices.
class ModuleCode {
 public:
  explicit ModuleCode(format::FatBinary binary) : binary_(std::move(binary)) {}

  const format::FatBinary& binary() const { return binary_; }

  /// Parsed at the first call.
  const spirv::Module& spirv() const {
    const std::lock_guard lock(mutex_);
    if (!spirv_) spirv_.emplace(binary_.spirv);
    return *spirv_;
  }

  /// Stands for the code in a key of the cache.
  const std::string& digest() const {
    const std::lock_guard lock(mutex_);
    if (digest_.empty()) digest_ = format::Cache::key({binary_.spirv});
    return digest_;
  }

  /// Whether the kernel may wait in a loop for what another block, a kernel or the host writes.
  bool mayPoll(const abi::KernelRecord& kernel) const {
    constexpr std::string_view kYield = "__hipspire_thread_yield";
    if (kernel.synchronisation != abi::Synchronisation::Divergent) return false;
    // Most modules need not be parsed for it.
    std::call_once(searched_, [&] { polls_ = binary_.spirv.find(kYield) != std::string::npos; });
    return polls_ && spirv().sliceKernels({kernel.name}).imports.contains(kYield);
  }

 private:
  format::FatBinary binary_;
  mutable std::mutex mutex_;
  mutable std::optional<spirv::Module> spirv_;
  mutable std::string digest_;
  mutable std::once_flag searched_;
  mutable bool polls_ = false;
};

}  // namespace hipspire::core
