#pragma once

namespace llvm {
class Module;
}

namespace hipspire::passes {

#define PASS(name, function) void function(llvm::Module& module);
#include "llvm_passes/passes.def"
#undef PASS

}  // namespace hipspire::passes
