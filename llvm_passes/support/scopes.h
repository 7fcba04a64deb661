// The threads for which an atomic or a fence holds.
#pragma once

#include <llvm/IR/Instruction.h>
#include <llvm/IR/LLVMContext.h>

namespace hipspire::passes {

/// As bitcode/imports.h numbers them.
enum class AtomicScope : uint32_t { Block = 0, Device = 1, System = 2 };

llvm::SyncScope::ID syncScope(llvm::LLVMContext& context, AtomicScope scope);
AtomicScope scopeOf(const llvm::Instruction& atomic);

}  // namespace hipspire::passes
