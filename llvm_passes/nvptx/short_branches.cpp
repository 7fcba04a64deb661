// Computes both sides of a short branch. A warp whose threads disagree runs both anyway, and pays
// for parting and meeting again. LLVM does this only where at most two values depend on the branch.

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/Local.h>

#include "llvm_passes/nvptx/passes.h"
#include "llvm_passes/support/ir.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

/// The instructions of both sides, and a choice for each value.
constexpr size_t kMostInstructions = 14;

bool isCheap(const Instruction& instruction) {
  const Type* type = instruction.getType();
  return isa<BinaryOperator, CmpInst, SelectInst, ZExtInst, SExtInst, TruncInst>(instruction) &&
         !instruction.isIntDivRem() && !type->isDoubleTy() &&
         !is_contained({Instruction::FDiv, Instruction::FRem}, instruction.getOpcode());
}

/// Where a successor of `head` goes on to, if it is only some cheap instructions; else itself.
BasicBlock* past(BasicBlock* side, const BasicBlock& head) {
  const auto* end = dyn_cast<BranchInst>(side->getTerminator());
  const bool isShort = side->getSinglePredecessor() == &head && end != nullptr &&
                       end->isUnconditional() && !end->hasMetadata(LLVMContext::MD_loop) &&
                       std::all_of(side->begin(), side->getTerminator()->getIterator(), isCheap);
  return isShort ? end->getSuccessor(0) : side;
}

void flatten(BasicBlock& head) {
  auto* branch = dyn_cast<BranchInst>(head.getTerminator());
  if (branch == nullptr || branch->isUnconditional() || all_equal(successors(branch))) return;
  BasicBlock* join = past(branch->getSuccessor(0), head);
  if (join != past(branch->getSuccessor(1), head)) return;
  SmallVector<BasicBlock*, 2> sources;
  size_t size = range_size(join->phis());
  for (BasicBlock* side : successors(branch)) {
    sources.push_back(side == join ? &head : side);
    if (side != join) size += side->size() - 1;
  }
  if (size > kMostInstructions) return;

  for (BasicBlock* side : sources) {
    if (side != &head) hoistAllInstructionsInto(&head, branch, side);
  }
  IRBuilder<> builder(branch);
  for (PHINode& value : join->phis()) {
    Value* ifTrue = value.removeIncomingValue(sources[0], /*DeletePHIIfEmpty=*/false);
    Value* ifFalse = value.removeIncomingValue(sources[1], /*DeletePHIIfEmpty=*/false);
    value.addIncoming(
        ifTrue == ifFalse ? ifTrue : builder.CreateSelect(branch->getCondition(), ifTrue, ifFalse),
        &head);
  }
  builder.CreateBr(join);
  branch->eraseFromParent();
  for (BasicBlock* side : sources) {
    if (side != &head) side->eraseFromParent();
  }
}

}  // namespace

void flattenShortBranches(Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    // Inner branches come first, and only blocks that have had their turn are erased.
    for (BasicBlock* block : to_vector(post_order(&function))) flatten(*block);
  }
}

}  // namespace hipspire::passes
