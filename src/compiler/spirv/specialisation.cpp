#include "compiler/spirv/specialisation.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/PatternMatch.h>

#include "llvm_passes/support/imports.h"
#include "llvm_passes/support/ir.h"
#include "support/error.h"

using namespace llvm;

namespace hipspire::compiler {
namespace {

/// Instructions that go on using the launch's own values.
using Unchanged = SmallPtrSet<const Value*, 16>;

/// A copy of a value that depends on nothing but arguments and sizes; null for any other.
Value* copyInvariant(Value* value, Instruction& place, unsigned depth, Unchanged& copies) {
  auto* original = dyn_cast<Instruction>(value);
  if (original == nullptr) return value;
  const StringRef callee = passes::calleeName(*original);
  const bool isPure = isa<BinaryOperator, CastInst, CmpInst, SelectInst>(original) ||
                      callee.starts_with(passes::indexImportOf("ntid")) ||
                      callee.starts_with(passes::indexImportOf("nctaid"));
  if (!isPure || depth == 0) return nullptr;
  SmallVector<Value*> operands;
  for (Value* operand : original->operand_values()) {
    operands.push_back(copyInvariant(operand, place, depth - 1, copies));
    if (operands.back() == nullptr) return nullptr;
  }
  Instruction* copy = original->clone();
  for (auto [use, operand] : zip(copy->operands(), operands)) use.set(operand);
  copy->insertBefore(&place);
  copies.insert(copy);
  return copy;
}

/// No floating-point value becomes known, since a function of it might fold to other bits.
Unchanged keepFloatsUnknown(Module& module) {
  constexpr unsigned kDeepestExpression = 6;
  Unchanged copies;
  for (CastInst* conversion : passes::collect<CastInst>(module)) {
    if (!conversion->getType()->isFloatingPointTy() || !conversion->getSrcTy()->isIntegerTy())
      continue;
    Value* copy = copyInvariant(conversion->getOperand(0), *conversion, kDeepestExpression, copies);
    if (copy == nullptr) continue;
    conversion->setOperand(0, copy);
    copies.insert(conversion);
  }
  return copies;
}

void fixSizes(Module& module, StringRef sizeRegister, StringRef indexRegister, Extent extent,
              const Unchanged& unchanged) {
  for (const auto& [axis, size] : {std::pair("x", extent.x), {"y", extent.y}, {"z", extent.z}}) {
    if (size == 0) continue;
    for (CallInst* call :
         passes::callsOf(module, (passes::indexImportOf(sizeRegister) + axis).str())) {
      if (!unchanged.contains(call))
        passes::replaceAndErase(*call, ConstantInt::get(call->getType(), size));
    }
    if (size > 1) continue;
    for (CallInst* call :
         passes::callsOf(module, (passes::indexImportOf(indexRegister) + axis).str()))
      passes::replaceAndErase(*call, ConstantInt::get(call->getType(), 0));
  }
}

/// The order of such sums depends on how loops are unrolled.
bool mayReassociate(Module& module) {
  return any_of(passes::collect(module), [](const Instruction* each) {
    return isa<FPMathOperator>(each) && each->hasAllowReassoc();
  });
}

/// A GPU gives some quotient and goes on, but LLVM drops what follows a division by a known zero.
void refuseZeroDivisors(Function& kernel) {
  for (Instruction* instruction : passes::collect(kernel)) {
    if (instruction->isIntDivRem() &&
        PatternMatch::match(instruction->getOperand(1), PatternMatch::m_Zero()))
      throw hipspire::Error(Failure::NotSupported, "with these arguments it may divide by zero");
    if (Constant* value = ConstantFoldInstruction(instruction, kernel.getDataLayout()))
      passes::replaceAndErase(*instruction, value);
  }
}

}  // namespace

void specialise(Module& module, const format::LaunchFacts& facts) {
  Function& kernel = *passes::kernelsOf(module).front();
  const bool hasValues = facts != facts.onlyAlignment();
  if (hasValues && mayReassociate(module))
    throw hipspire::Error(Failure::NotSupported, "under -ffast-math it could give other bits");
  const Unchanged unchanged = keepFloatsUnknown(module);
  fixSizes(module, "ntid", "tid", facts.block, unchanged);
  fixSizes(module, "nctaid", "ctaid", facts.grid, unchanged);
  for (auto [parameter, known] : zip(kernel.args(), facts.parameters)) {
    if (known.mask == 0) continue;
    if (parameter.getType()->isIntegerTy()) {
      parameter.replaceUsesWithIf(ConstantInt::get(parameter.getType(), known.bits),
                                  [&](Use& use) { return !unchanged.contains(use.getUser()); });
    } else if (parameter.getType()->isPointerTy()) {
      parameter.addAttr(
          Attribute::getWithAlignment(module.getContext(), Align(format::LaunchFacts::kAlignment)));
    }
  }
  if (hasValues) refuseZeroDivisors(kernel);
  for (NamedMDNode& node : make_early_inc_range(module.named_metadata())) node.eraseFromParent();
}

}  // namespace hipspire::compiler
