#include "llvm_passes/support/scopes.h"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace hipspire::passes {

SyncScope::ID syncScope(LLVMContext& context, AtomicScope scope) {
  if (scope == AtomicScope::Block) return context.getOrInsertSyncScopeID("block");
  if (scope == AtomicScope::Device) return context.getOrInsertSyncScopeID("device");
  return SyncScope::System;
}

AtomicScope scopeOf(const Instruction& atomic) {
  const SyncScope::ID id = getAtomicSyncScopeID(&atomic).value_or(SyncScope::System);
  if (id == SyncScope::SingleThread) return AtomicScope::Block;
  for (const AtomicScope scope : {AtomicScope::Block, AtomicScope::Device}) {
    if (id == syncScope(atomic.getContext(), scope)) return scope;
  }
  return AtomicScope::System;
}

}  // namespace hipspire::passes
