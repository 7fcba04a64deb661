// The sine and the cosine of one angle share its reduction, which is most of the work of each.

#include <llvm/IR/Dominators.h>

#include "llvm_passes/nvptx/passes.h"
#include "llvm_passes/support/ir.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

/// `first` dominates the other call.
void join(CallInst& sine, CallInst& cosine, CallInst& first, const Twine& name) {
  BasicBlock& entry = first.getFunction()->getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  Type* type = sine.getType();
  Value* sinePlace = builder.CreateAlloca(type);
  Value* cosinePlace = builder.CreateAlloca(type);
  builder.SetInsertPoint(&first);
  callNamed(builder, name, builder.getVoidTy(), {first.getArgOperand(0), sinePlace, cosinePlace});
  Value* sineValue = builder.CreateLoad(type, sinePlace);
  Value* cosineValue = builder.CreateLoad(type, cosinePlace);
  replaceAndErase(sine, sineValue);
  replaceAndErase(cosine, cosineValue);
}

void joinPairs(Function& function, StringRef suffix) {
  const std::string sineName = ("__hipspire_math_sin" + suffix).str();
  const std::string cosineName = ("__hipspire_math_cos" + suffix).str();
  SmallVector<CallInst*> sines;
  SmallVector<CallInst*> cosines;
  for (CallInst* call : collect<CallInst>(function)) {
    if (calleeName(*call) == sineName) sines.push_back(call);
    if (calleeName(*call) == cosineName) cosines.push_back(call);
  }
  if (sines.empty() || cosines.empty()) return;
  const DominatorTree dominators(function);
  for (CallInst* sine : sines) {
    auto* cosine = find_if(cosines, [&](const CallInst* each) {
      return each->getArgOperand(0) == sine->getArgOperand(0) &&
             (dominators.dominates(sine, each) || dominators.dominates(each, sine));
    });
    if (cosine == cosines.end()) continue;
    join(*sine, **cosine, dominators.dominates(sine, *cosine) ? *sine : **cosine,
         "__nv_sincos" + suffix);
    cosines.erase(cosine);
  }
}

}  // namespace

void joinSinesAndCosines(Module& module) {
  for (Function& function : module) {
    for (const StringRef suffix : {"", "f", "pi", "pif"}) joinPairs(function, suffix);
  }
}

}  // namespace hipspire::passes
