#include "compiler/spirv/specialisation.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/spirv/flat_block.h"
#include "llvm_passes/support/imports.h"
#include "llvm_passes/support/ir.h"
#include "support/error.h"

using namespace llvm;

namespace hipspire::compiler {
namespace {

void fixSizes(Module& module, StringRef sizeRegister, StringRef indexRegister, Extent extent) {
  for (const auto& [axis, size] : {std::pair("x", extent.x), {"y", extent.y}, {"z", extent.z}}) {
    if (size != 0) replaceCalls(module, (passes::indexImportOf(sizeRegister) + axis).str(), size);
    if (size == 1) replaceCalls(module, (passes::indexImportOf(indexRegister) + axis).str(), 0);
  }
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
  Function& kernel = onlyKernelOf(module);
  fixSizes(module, "ntid", "tid", facts.block);
  fixSizes(module, "nctaid", "ctaid", facts.grid);
  for (auto [parameter, known] : zip(kernel.args(), facts.parameters)) {
    if (known.mask == 0) continue;
    // A floating-point value stays unknown, since a function of it might fold to other bits.
    if (parameter.getType()->isIntegerTy()) {
      parameter.replaceAllUsesWith(ConstantInt::get(parameter.getType(), known.bits));
    } else if (parameter.getType()->isPointerTy()) {
      parameter.addAttr(
          Attribute::getWithAlignment(module.getContext(), Align(format::LaunchFacts::kAlignment)));
    }
  }
  refuseZeroDivisors(kernel);
  for (NamedMDNode& node : make_early_inc_range(module.named_metadata())) node.eraseFromParent();
}

}  // namespace hipspire::compiler
