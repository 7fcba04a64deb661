// A __restrict__ parameter loses noalias where other threads' writes may have to be seen. One that
// is only read gets it back.

#include "llvm_passes/frontend/passes.h"
#include "llvm_passes/support/ir.h"
#include "llvm_passes/support/records.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

/// The optimiser gives up on a pointer whose alignment is tested, since that makes a number of it.
bool isOnlyReadOrTested(const Argument& parameter) {
  SetVector<const Value*> derived;
  derived.insert(&parameter);
  for (size_t i = 0; i < derived.size(); ++i) {
    for (const User* user : derived[i]->users()) {
      const auto* load = dyn_cast<LoadInst>(user);
      if (isa<ICmpInst>(user) || (load != nullptr && load->isSimple())) continue;
      if (!isa<GetElementPtrInst, CastInst, BinaryOperator, PHINode, SelectInst>(user))
        return false;
      derived.insert(user);
    }
  }
  return true;
}

}  // namespace

void restoreNoAlias(Module& module) {
  for (Function* kernel : kernelsOf(module)) {
    for (Argument& parameter : kernel->args()) {
      if (!parameter.hasNoAliasAttr() &&
          !kernel->getAttributes().hasParamAttr(parameter.getArgNo(), kRestrictAttribute)) {
        continue;
      }
      if (!parameter.onlyReadsMemory() && !parameter.hasAttribute(Attribute::WriteOnly) &&
          isOnlyReadOrTested(parameter)) {
        parameter.addAttr(Attribute::ReadOnly);
      }
      if (parameter.onlyReadsMemory()) parameter.addAttr(Attribute::NoAlias);
    }
  }
}

}  // namespace hipspire::passes
