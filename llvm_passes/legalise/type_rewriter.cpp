#include "llvm_passes/legalise/type_rewriter.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace hipspire::passes {

void TypeRewriter::run(Module& module) {
  for (Function& function : module) {
    if (any_of(instructions(function), [&](Instruction& each) { return isAffected(each); }))
      run(function);
  }
}

Type* TypeRewriter::mapped(Type* type) {
  if (!type->isAggregateType()) {
    Type* standIn = standInFor(type);
    return standIn != nullptr ? standIn : type;
  }
  SmallVector<Type*> parts;
  for (Type* part : type->subtypes()) parts.push_back(mapped(part));
  if (ArrayRef(parts) == type->subtypes()) return type;
  if (type->isArrayTy()) return ArrayType::get(parts[0], type->getArrayNumElements());
  return StructType::get(type->getContext(), parts, cast<StructType>(type)->isPacked());
}

Value* TypeRewriter::mapped(Value* value) {
  Type* type = mapped(value->getType());
  if (type == value->getType()) return value;
  auto* constant = dyn_cast<Constant>(value);
  if (constant == nullptr) return values_.lookup(value);
  if (isa<UndefValue>(constant) || constant->isNullValue()) return Constant::getNullValue(type);
  if (!type->isAggregateType()) return convert(constant);

  SmallVector<Constant*> parts;
  for (unsigned i = 0; Constant* part = constant->getAggregateElement(i); ++i) {
    parts.push_back(cast<Constant>(mapped(part)));
  }
  return type->isArrayTy() ? ConstantArray::get(cast<ArrayType>(type), parts)
                           : ConstantStruct::get(cast<StructType>(type), parts);
}

Instruction* TypeRewriter::copy(Instruction& instruction) {
  Instruction* twin = builder_.Insert(instruction.clone());
  twin->mutateType(mapped(instruction.getType()));
  twin->dropUnknownNonDebugMetadata();
  if (!isa<FPMathOperator>(twin)) twin->clearSubclassOptionalData();
  if (isa<PHINode>(twin)) return twin;  // Its operands may not be rewritten yet.
  for (Use& use : twin->operands()) use.set(mapped(use.get()));
  return twin;
}

bool TypeRewriter::isAffected(Instruction& instruction) {
  const auto changes = [&](Value* value) { return mapped(value->getType()) != value->getType(); };
  return changes(&instruction) || any_of(instruction.operand_values(), changes);
}

void TypeRewriter::run(Function& function) {
  removeUnreachableBlocks(function);
  SmallVector<Instruction*> affected;
  for (BasicBlock* block : ReversePostOrderTraversal(&function)) {
    for (Instruction& instruction : *block) {
      if (isAffected(instruction)) affected.push_back(&instruction);
    }
  }
  values_.clear();
  SmallVector<PHINode*> phis;
  for (Instruction* old : affected) {
    builder_.SetInsertPoint(old);
    const bool onlyMoves =
        isa<PHINode, SelectInst, FreezeInst, InsertValueInst, ExtractValueInst>(old);
    Value* fresh = onlyMoves ? copy(*old) : rewrite(*old);
    if (fresh == nullptr) {
      Type* type =
          mapped(old->getType()) != old->getType() ? old->getType() : old->getOperand(0)->getType();
      const StringRef name = isa<CallInst>(old) ? calleeName(*old) : old->getOpcodeName();
      return reportError(*old, "'" + name + "' on the type " + printed(*type) +
                                   " is not supported in device code");
    }
    if (auto* phi = dyn_cast<PHINode>(fresh); phi && isa<PHINode>(old)) phis.push_back(phi);
    if (mapped(old->getType()) != old->getType()) {
      values_[old] = fresh;
    } else if (!old->use_empty()) {
      old->replaceAllUsesWith(fresh);
    }
  }
  for (PHINode* phi : phis) {
    for (Use& use : phi->operands()) use.set(mapped(use.get()));
  }
  for (Instruction* old : affected)
    replaceAndErase(*old, old->use_empty() ? nullptr : PoisonValue::get(old->getType()));
}

}  // namespace hipspire::passes
