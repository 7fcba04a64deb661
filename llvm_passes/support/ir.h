// What several passes need to know about, or do to, a module.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace hipspire::passes {

/// The front end's address spaces. Global and shared have the same numbers in SPIR-V.
enum AddressSpace : unsigned { kGeneric = 0, kGlobal = 1, kShared = 3, kConstant = 4, kLocal = 5 };
enum SpirvAddressSpace : unsigned { kSpirvGeneric = 4 };

using Functions = llvm::SetVector<llvm::Function*>;

bool isKernel(const llvm::Function& function);

/// A snapshot, so that the caller can change what it visits.
template <typename Kind = llvm::Instruction>
llvm::SmallVector<Kind*> collect(llvm::Function& function) {
  llvm::SmallVector<Kind*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  }
  return found;
}

template <typename Kind = llvm::Instruction>
llvm::SmallVector<Kind*> collect(llvm::Module& module) {
  llvm::SmallVector<Kind*> found;
  for (llvm::Function& function : module) found.append(collect<Kind>(function));
  return found;
}

llvm::SmallVector<llvm::Function*> kernelsOf(llvm::Module& module);
llvm::SmallVector<llvm::CallInst*> callsOf(llvm::Function* function);
llvm::SmallVector<llvm::CallInst*> callsOf(llvm::Module& module, llvm::StringRef name);

/// The name of the function that an instruction calls directly; empty if it does not.
llvm::StringRef calleeName(const llvm::Instruction& instruction);

/// The functions that hold a matching instruction, and all that call those, however indirectly.
Functions functionsReaching(llvm::Module& module,
                            llvm::function_ref<bool(llvm::Instruction&)> matches);

/// `root` and all that it calls, however indirectly.
Functions functionsCalledFrom(llvm::Function& root);

/// Calls a function by name, declaring it if need be.
llvm::CallInst* callNamed(llvm::IRBuilder<>& builder, const llvm::Twine& name, llvm::Type* result,
                          llvm::ArrayRef<llvm::Value*> arguments = {});

/// Ends the thread with an error that the host reports.
void emitFault(llvm::IRBuilder<>& builder, llvm::StringRef message);

llvm::Value* offsetBy(llvm::IRBuilder<>& builder, llvm::Value* pointer, uint64_t bytes);

/// `replacement` may be null for an instruction that nothing uses.
void replaceAndErase(llvm::Instruction& instruction, llvm::Value* replacement);

/// Moves a function's name, body and own attributes to a new function of another type. The caller
/// sees to the parameters and to the calls, and erases the old one.
llvm::Function* moveBody(llvm::Function& old, llvm::FunctionType* type);

/// Leaves only instructions as the users of a constant within functions.
void expandConstantUsers(llvm::Constant& constant);

struct DemotedValue {
  llvm::AllocaInst* slot = nullptr;
  llvm::SmallPtrSet<llvm::BasicBlock*, 4> liveInto;  ///< of the blocks that were asked about
};

/// Keeps in stack slots each value that is live on entry to one of the blocks, which have no phis.
/// The values of the entry block are left alone.
std::vector<DemotedValue> demoteValuesLiveInto(llvm::Function& function,
                                               llvm::ArrayRef<llvm::BasicBlock*> blocks);

/// An error at the user's line. The passes that follow are skipped.
void reportError(const llvm::Instruction& where, const llvm::Twine& message);
void reportError(const llvm::Function& where, const llvm::Twine& message);

std::string printed(const llvm::Type& type);

}  // namespace hipspire::passes
