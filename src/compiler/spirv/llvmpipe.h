#pragma once

#include <llvm/IR/Module.h>

namespace hipspire::compiler {

/// Keeps a linked module clear of the branches that Mesa's llvmpipe gets wrong.
void avoidLlvmpipeFaults(llvm::Module& module);

}  // namespace hipspire::compiler
