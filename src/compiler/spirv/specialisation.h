#pragma once

#include "format/launch_facts.h"

namespace llvm {
class Module;
}

namespace hipspire::compiler {

/// Rewrites the one portable kernel for launches that have these facts. It stays portable, keeps
/// its parameters, and gives the same bits.
void specialise(llvm::Module& module, const format::LaunchFacts& facts);

}  // namespace hipspire::compiler
