#pragma once

#include "llvm_passes/support/ir.h"

namespace hipspire::passes {

/// Renumbers the address spaces of all pointers in a module whose only variables are shared ones,
/// which keep their number. Stack slots stay in space 0, with a cast where that is renumbered.
void renumberAddressSpaces(llvm::Module& module, llvm::function_ref<unsigned(unsigned)> renumber);

}  // namespace hipspire::passes
