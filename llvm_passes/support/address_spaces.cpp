#include "llvm_passes/support/address_spaces.h"

#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace hipspire::passes {
namespace {

class Renumbering : public ValueMapTypeRemapper {
 public:
  explicit Renumbering(function_ref<unsigned(unsigned)> renumber) : renumber_(renumber) {}

  Type* remapType(Type* type) override {
    if (Type* known = known_.lookup(type)) return known;
    Type* result = rebuild(type);
    return known_[type] = result;
  }

 private:
  Type* rebuild(Type* type) {
    if (type->isPointerTy())
      return PointerType::get(type->getContext(), renumber_(type->getPointerAddressSpace()));
    SmallVector<Type*> parts;
    for (Type* part : type->subtypes()) parts.push_back(remapType(part));
    if (ArrayRef(parts) == type->subtypes()) return type;
    if (type->isFunctionTy())
      return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), type->isFunctionVarArg());
    if (type->isArrayTy()) return ArrayType::get(parts[0], type->getArrayNumElements());
    return StructType::get(type->getContext(), parts, cast<StructType>(type)->isPacked());
  }

  function_ref<unsigned(unsigned)> renumber_;
  DenseMap<Type*, Type*> known_;
};

void mendPointers(Function& function) {
  for (AllocaInst* slot : collect<AllocaInst>(function)) {
    Type* renumbered = slot->getType();
    if (renumbered->getPointerAddressSpace() == 0) continue;
    slot->mutateType(PointerType::get(function.getContext(), 0));
    auto* cast = new AddrSpaceCastInst(slot, renumbered, "",
                                       function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    slot->moveBefore(function.getEntryBlock(), function.getEntryBlock().begin());
    slot->replaceUsesWithIf(cast, [&](const Use& use) { return use.getUser() != cast; });
  }
  for (AddrSpaceCastInst* cast : collect<AddrSpaceCastInst>(function)) {
    if (cast->getSrcTy() == cast->getDestTy()) replaceAndErase(*cast, cast->getOperand(0));
  }
}

}  // namespace

void renumberAddressSpaces(Module& module, function_ref<unsigned(unsigned)> renumber) {
  Renumbering types(renumber);
  ValueToValueMapTy values;
  SmallVector<Function*> replaced;
  for (Function& function : module) {
    if (types.remapType(function.getFunctionType()) != function.getFunctionType())
      replaced.push_back(&function);
  }
  for (Function* old : replaced) {
    Function* fresh = moveBody(*old, cast<FunctionType>(types.remapType(old->getFunctionType())));
    fresh->setAttributes(old->getAttributes());
    values[old] = fresh;
    for (auto [before, after] : zip(old->args(), fresh->args())) values[&before] = &after;
  }
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      RemapInstruction(&instruction, values, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges,
                       &types);
    }
    mendPointers(function);
  }
  values.clear();
  for (Function* old : replaced) old->eraseFromParent();
}

}  // namespace hipspire::passes
