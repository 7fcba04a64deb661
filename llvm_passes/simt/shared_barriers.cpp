// A barrier orders all memory, and on Intel's GPUs the fence for global memory costs the most. One
// between two accesses is enough, so a barrier that only shared and private accesses part from the
// one before it, or from the kernel's start, needs none. Address spaces are SPIR-V's.

#include <llvm/IR/IntrinsicInst.h>

#include "llvm_passes/simt/passes.h"
#include "llvm_passes/support/imports.h"
#include "llvm_passes/support/ir.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

constexpr StringLiteral kSharedBarrier = "__hipspire_thread_barrier_shared";
constexpr unsigned kSpirvPrivate = 0;

bool mayAccessGlobalMemory(const Instruction& instruction) {
  if (const Value* pointer = getLoadStorePointerOperand(&instruction))
    return !is_contained<unsigned>({kShared, kSpirvPrivate},
                                   pointer->getType()->getPointerAddressSpace());
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call != nullptr && (call->onlyAccessesInaccessibleMemory() || isa<LifetimeIntrinsic>(call) ||
                          calleeName(*call) == kKeepLoopRolled)) {
    return false;
  }
  return instruction.mayReadOrWriteMemory();
}

bool followsGlobalAccess(const Instruction& barrier) {
  SmallPtrSet<const BasicBlock*, 16> seen;
  for (SmallVector<const Instruction*> pending{&barrier}; !pending.empty();) {
    const Instruction* last = pending.pop_back_val();
    const Instruction* earlier = last->getPrevNode();
    for (; earlier != nullptr && calleeName(*earlier) != kBarrier;
         earlier = earlier->getPrevNode()) {
      if (mayAccessGlobalMemory(*earlier)) return true;
    }
    if (earlier != nullptr) continue;
    for (const BasicBlock* source : predecessors(last->getParent())) {
      if (seen.insert(source).second) pending.push_back(source->getTerminator());
    }
  }
  return false;
}

void redirect(ArrayRef<CallInst*> calls, StringRef import) {
  for (CallInst* call : calls) {
    const Function& old = *call->getCalledFunction();
    FunctionCallee callee =
        call->getModule()->getOrInsertFunction(import, old.getFunctionType(), old.getAttributes());
    cast<Function>(callee.getCallee())->setCallingConv(old.getCallingConv());
    call->setCalledFunction(callee);
  }
}

}  // namespace

void narrowBarriers(Module& module) {
  SmallVector<CallInst*> barriers = callsOf(module, kBarrier);
  erase_if(barriers, [](const CallInst* barrier) {
    return !isKernel(*barrier->getFunction()) || followsGlobalAccess(*barrier);
  });
  redirect(barriers, kSharedBarrier);
}

/// Only a driver's own barriers tell the two apart.
void widenBarriers(Module& module) {
  Function* shared = module.getFunction(kSharedBarrier);
  if (shared == nullptr || !shared->isDeclaration()) return;
  redirect(callsOf(shared), kBarrier);
  shared->eraseFromParent();
}

}  // namespace hipspire::passes
