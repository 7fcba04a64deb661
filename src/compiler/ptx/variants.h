#pragma once

#include <vector>

#include "format/fat_binary.h"
#include "format/launch_facts.h"

namespace llvm {
class Module;
}

namespace hipspire::compiler {

/// Machine code of the one portable kernel for launches that have these facts, in each way
/// that is worth timing. All give the general kernel's bits. There is none without ptxas.
std::vector<format::ModuleImage> assembleVariants(const llvm::Module& module,
                                                  const abi::KernelRecord& kernel,
                                                  const format::LaunchFacts& facts,
                                                  uint32_t architecture);

}  // namespace hipspire::compiler
