#include "llvm_passes/support/ir.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Local.h>

#include "llvm_passes/support/imports.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

DemotedValue findLiveness(Instruction& value, const SmallPtrSetImpl<BasicBlock*>& blocks) {
  DemotedValue result;
  SmallVector<BasicBlock*> pending;
  for (const Use& use : value.uses()) {
    auto* user = cast<Instruction>(use.getUser());
    auto* phi = dyn_cast<PHINode>(user);
    pending.push_back(phi != nullptr ? phi->getIncomingBlock(use) : user->getParent());
  }
  SmallPtrSet<BasicBlock*, 16> seen{value.getParent()};
  while (!pending.empty()) {
    BasicBlock* block = pending.pop_back_val();
    if (!seen.insert(block).second) continue;
    if (blocks.contains(block)) result.liveInto.insert(block);
    append_range(pending, predecessors(block));
  }
  return result;
}

/// Steps out of our own headers and the standard library's, which were inlined into the user's
/// code.
const DILocation* usersLocation(const DILocation* location) {
  const auto isOurs = [](StringRef file) {
    return file.contains("include/hip/") || file.contains("include/hipspire/") ||
           file.contains("include/c++/");
  };
  while (location != nullptr && location->getInlinedAt() != nullptr &&
         (location->getLine() == 0 || isOurs(location->getFilename()))) {
    location = location->getInlinedAt();
  }
  return location != nullptr && location->getLine() != 0 ? location : nullptr;
}

}  // namespace

bool isKernel(const Function& function) {
  return function.getCallingConv() == CallingConv::PTX_Kernel ||
         function.getCallingConv() == CallingConv::SPIR_KERNEL;
}

SmallVector<Function*> kernelsOf(Module& module) {
  SmallVector<Function*> kernels;
  for (Function& function : module) {
    if (isKernel(function) && !function.isDeclaration()) kernels.push_back(&function);
  }
  return kernels;
}

SmallVector<CallInst*> callsOf(Function* function) {
  SmallVector<CallInst*> calls;
  if (function == nullptr) return calls;
  for (const Use& use : function->uses()) {
    auto* call = dyn_cast<CallInst>(use.getUser());
    if (call != nullptr && call->isCallee(&use)) calls.push_back(call);
  }
  return calls;
}

SmallVector<CallInst*> callsOf(Module& module, StringRef name) {
  return callsOf(module.getFunction(name));
}

StringRef calleeName(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr ? callee->getName() : "";
}

Functions functionsReaching(Module& module, function_ref<bool(Instruction&)> matches) {
  Functions found;
  for (Function& function : module) {
    if (any_of(instructions(function), matches)) found.insert(&function);
  }
  for (size_t i = 0; i < found.size(); ++i) {
    for (CallInst* call : callsOf(found[i])) found.insert(call->getFunction());
  }
  return found;
}

Functions functionsCalledFrom(Function& root) {
  Functions found;
  found.insert(&root);
  for (size_t i = 0; i < found.size(); ++i) {
    for (CallInst* call : collect<CallInst>(*found[i])) {
      if (Function* callee = call->getCalledFunction()) found.insert(callee);
    }
  }
  return found;
}

CallInst* callNamed(IRBuilder<>& builder, const Twine& name, Type* result,
                    ArrayRef<Value*> arguments) {
  Module& module = *builder.GetInsertBlock()->getModule();
  SmallVector<Type*> types;
  for (Value* argument : arguments) types.push_back(argument->getType());
  const bool isNew = module.getFunction(name.str()) == nullptr;
  FunctionCallee callee =
      module.getOrInsertFunction(name.str(), FunctionType::get(result, types, false));
  auto* function = cast<Function>(callee.getCallee());
  if (isNew) setImportAttributes(*function);
  CallInst* call = builder.CreateCall(callee, arguments);
  call->setCallingConv(function->getCallingConv());
  // A call that can be inlined must have a location if its function has one.
  if (DISubprogram* scope = call->getFunction()->getSubprogram(); scope && !call->getDebugLoc()) {
    call->setDebugLoc(DILocation::get(module.getContext(), 0, 0, scope));
  }
  return call;
}

void emitFault(IRBuilder<>& builder, StringRef message) {
  callNamed(builder, "__hipspire_fault", builder.getVoidTy(), builder.CreateGlobalString(message));
  builder.CreateUnreachable();
}

Value* offsetBy(IRBuilder<>& builder, Value* pointer, uint64_t bytes) {
  return bytes == 0 ? pointer
                    : builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), pointer, bytes);
}

void replaceAndErase(Instruction& instruction, Value* replacement) {
  if (!instruction.use_empty()) instruction.replaceAllUsesWith(replacement);
  instruction.eraseFromParent();
}

Function* moveBody(Function& old, FunctionType* type) {
  Function* fresh = Function::Create(type, old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), fresh);
  fresh->takeName(&old);
  fresh->setCallingConv(old.getCallingConv());
  fresh->addFnAttrs(AttrBuilder(old.getContext(), old.getAttributes().getFnAttrs()));
  fresh->setSubprogram(old.getSubprogram());
  old.setSubprogram(nullptr);
  fresh->IsNewDbgInfoFormat = old.IsNewDbgInfoFormat;
  fresh->splice(fresh->begin(), &old);
  return fresh;
}

void expandConstantUsers(Constant& constant) {
  convertUsersOfConstantsToInstructions(&constant);
  constant.removeDeadConstantUsers();
}

std::vector<DemotedValue> demoteValuesLiveInto(Function& function, ArrayRef<BasicBlock*> blocks) {
  const SmallPtrSet<BasicBlock*, 16> targets(blocks.begin(), blocks.end());
  SmallVector<Instruction*> live;
  std::vector<DemotedValue> demoted;
  for (BasicBlock& block : drop_begin(function)) {
    for (Instruction& value : block) {
      DemotedValue liveness = findLiveness(value, targets);
      if (liveness.liveInto.empty()) continue;
      live.push_back(&value);
      demoted.push_back(std::move(liveness));
    }
  }
  for (auto [value, result] : zip(live, demoted)) result.slot = DemoteRegToStack(*value);
  return demoted;
}

void reportError(const Instruction& where, const Twine& message) {
  const DILocation* location = usersLocation(where.getDebugLoc().get());
  if (location == nullptr) return reportError(*where.getFunction(), message);
  where.getContext().diagnose(
      DiagnosticInfoUnsupported(*where.getFunction(), message, DebugLoc(location)));
}

void reportError(const Function& where, const Twine& message) {
  where.getContext().diagnose(DiagnosticInfoUnsupported(where, message, where.getSubprogram()));
}

std::string printed(const Type& type) {
  std::string text;
  raw_string_ostream(text) << type;
  return text;
}

}  // namespace hipspire::passes
