#pragma once

#include <llvm/ADT/StringRef.h>

#include "abi/features.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace hipspire::compiler {

/// `exp` for `_Z15__spirv_ocl_expd` and for `llvm.exp.f64`; empty for any other function.
llvm::StringRef builtInName(const llvm::Function& function);

/// Rewrites a kernel that is linked with its device library so that it needs none of `absent`, of
/// Float64, GenericPointers, SystemScope, AtomicInstructions and SoundBranches.
void emulateFeatures(llvm::Module& module, FeatureSet absent);

}  // namespace hipspire::compiler
