#pragma once

#include <cstdint>
#include <string>

#include "spirv/module_record.h"

namespace llvm {
class Module;
}

namespace hipspire::tools {

/// One kernel's PTX, from a module that the to-nvptx pass has run on. With
/// `readsConstantMemory`, it is of use only in a bundle.
std::string compileToPtx(const llvm::Module& module, const spirv::KernelRecord& kernel,
                         uint32_t architecture, bool readsConstantMemory = false);

}  // namespace hipspire::tools
