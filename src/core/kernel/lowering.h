// Runs hipspire-lower, which holds the LLVM that the runtime must not. Results are cached on disk.
#pragma once

#include <string>

#include "core/kernel/kernel_form.h"
#include "spirv/cache.h"
#include "spirv/module_record.h"

namespace hipspire::core {

/// `spirv` holds the one kernel. With an architecture the result is PTX; with zero it is SPIR-V in
/// the given form. Throws BuildFailed with the tool's output.
std::string lower(const std::string& spirv, const spirv::KernelRecord& kernel,
                  const KernelForm& form, uint32_t ptxArchitecture, const spirv::Cache& cache);

}  // namespace hipspire::core
