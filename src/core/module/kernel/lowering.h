// Runs hipspire-lower, which holds the LLVM that the runtime must not. Results are cached on disk.
#pragma once

#include <string>

#include "core/module/kernel/kernel_form.h"
#include "format/cache.h"
#include "format/fat_binary.h"
#include "format/launch_facts.h"
#include "support/process.h"

namespace hipspire::core {

/// `spirv` holds the one kernel. With an architecture the result is PTX; with zero it is SPIR-V in
/// the given form, or empty if that does not suit the kernel. Throws BuildFailed with the tool's
/// output.
std::string lower(const std::string& spirv, const abi::KernelRecord& kernel, const KernelForm& form,
                  uint32_t ptxArchitecture, const format::Cache& cache);

/// Makes a kernel that is linked with the device library do without the absent features. Throws
/// NotSupported if it cannot.
std::string emulate(const std::string& linked, const abi::KernelRecord& kernel, FeatureSet absent,
                    const format::Cache& cache);

/// The one kernel, still portable, for launches that have these facts.
format::FatBinary specialise(const std::string& spirv, const abi::KernelRecord& kernel,
                             const format::LaunchFacts& facts, const format::Cache& cache);

/// Returns a background process, which leaves a fat binary in the cache. Its driver modules are the
/// variants. `spirv` may hold other kernels too.
int startBuildingVariants(Command builder, const std::string& spirv,
                          const abi::KernelRecord& kernel, const format::LaunchFacts& facts,
                          const std::string& cacheKey);

/// For a structure among a tool's options.
std::string inHexadecimal(std::string_view bytes);

/// Changes whenever the tool or one of its libraries is rebuilt.
std::string identityOf(const std::filesystem::path& tool);

/// One PTX module with all the binary's kernels, and their constant memory.
std::string lowerToDriverModule(const format::FatBinary& binary, uint32_t ptxArchitecture,
                                const format::Cache& cache);

}  // namespace hipspire::core
