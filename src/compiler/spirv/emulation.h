#pragma once

#include <llvm/IR/IRBuilder.h>

#include "abi/features.h"

namespace hipspire::compiler {

/// `exp` for `_Z15__spirv_ocl_expd` and for `llvm.exp.f64`; empty for any other function.
llvm::StringRef builtInName(const llvm::Function& function);

/// Rewrites a kernel that is linked with its device library so that it needs none of `absent`, of
/// Float64, GenericPointers, SystemScope, AtomicInstructions and SoundBranches.
void emulateFeatures(llvm::Module& module, FeatureSet absent);

/// Calls a function with SPIR-V's convention, declaring it if need be.
llvm::CallInst* callBuiltIn(llvm::IRBuilder<>& builder, const llvm::Twine& name, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments);

}  // namespace hipspire::compiler
