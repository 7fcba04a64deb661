#pragma once

#include <cstdint>
#include <string>

#include "spirv/module_record.h"

namespace llvm {
class Module;
}

namespace hipspire::tools {

/// One kernel's PTX, from a module that the to-nvptx pass has run on.
std::string compileToPtx(const llvm::Module& module, const spirv::KernelRecord& kernel,
                         uint32_t architecture);

}  // namespace hipspire::tools
