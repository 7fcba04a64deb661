// A subgroup holds the lanes that have left a loop until the last one has. If those that stay poll
// for what the others write next, as with a lock, that never happens. So what follows the loop is
// copied into it, and lanes are held only at the next barrier, where they would wait in any case:
//
//     pending = ballot(true);
//     do {
//       if (pending has this lane) { one round; if (it leaves) continuation(); }
//       pending = ballot(it goes round again);
//     } while (pending != 0);
//
// The ballots also keep a driver from moving the continuation out again.

#include "llvm_passes/simt/exits_first.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "llvm_passes/simt/implicit_synchronisation.h"
#include "llvm_passes/support/imports.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

bool endsContinuation(const Instruction& instruction) {
  return isa<ReturnInst, UnreachableInst>(instruction) || isSynchronisation(instruction);
}

/// Blocks can then be copied and rewired freely.
void keepValuesOnStack(Function& kernel) {
  for (PHINode* phi : collect<PHINode>(kernel)) DemotePHIToStack(phi);
  for (Instruction* value : collect(kernel)) {
    if (!value->getParent()->isEntryBlock() && value->isUsedOutsideOfBlock(value->getParent()))
      DemoteRegToStack(*value);
  }
}

Value* ballot(IRBuilder<>& builder, Value* predicate) {
  CallInst* call = callNamed(builder, "__hipspire_warp_subgroup_ballot", builder.getInt32Ty(),
                             {builder.CreateZExt(predicate, builder.getInt32Ty())});
  call->setCallingConv(CallingConv::SPIR_FUNC);
  call->getCalledFunction()->setCallingConv(CallingConv::SPIR_FUNC);
  call->getCalledFunction()->setConvergent();
  return call;
}

}  // namespace

std::optional<Continuation> continuationOf(const Loop& loop) {
  Continuation found;
  SmallVector<BasicBlock*> pending;
  for (loop.getExitBlocks(pending); !pending.empty();) {
    BasicBlock* block = pending.pop_back_val();
    if (loop.contains(block)) return std::nullopt;
    const auto end = find_if(*block, endsContinuation);
    if (end == block->end()) {
      if (found.blocks.insert(block)) append_range(pending, successors(block));
    } else if (found.end == nullptr || found.end == &*end) {
      found.end = &*end;
    } else {
      return std::nullopt;
    }
  }
  if (found.end == nullptr) return std::nullopt;
  if (!isa<ReturnInst>(found.end) &&
      !is_contained({kBarrier, kBarrierCount}, calleeName(*found.end))) {
    return std::nullopt;
  }
  return found;
}

void runExitsFirst(BasicBlock& header) {
  Function& kernel = *header.getParent();
  const LoopInfo loops{DominatorTree(kernel)};
  const Loop& loop = *loops.getLoopFor(&header);
  std::optional<Continuation> continuation = continuationOf(loop);
  if (!continuation) report_fatal_error("a polling loop has lost its continuation");
  continuation->blocks.insert(continuation->end->getParent());
  BasicBlock* after = continuation->end->getParent()->splitBasicBlock(continuation->end);
  keepValuesOnStack(kernel);

  const auto add = [&](StringRef name) {
    return BasicBlock::Create(kernel.getContext(), name, &kernel);
  };
  BasicBlock* enter = add("enter");
  BasicBlock* round = add("round");
  BasicBlock* again = add("again");
  BasicBlock* done = add("done");
  BasicBlock* latch = add("latch");
  for (BasicBlock* source : SmallVector<BasicBlock*>(predecessors(&header)))
    source->getTerminator()->replaceSuccessorWith(&header, loop.contains(source) ? again : enter);

  ValueToValueMapTy copies;
  SmallVector<BasicBlock*> copied;
  for (BasicBlock* block : continuation->blocks)
    copies[block] = copied.emplace_back(CloneBasicBlock(block, copies, "", &kernel));
  copies[after] = done;
  remapInstructionsInBlocks(copied, copies);
  remapInstructionsInBlocks(loop.getBlocks(), copies);

  IRBuilder<> builder(enter);
  Value* entering = ballot(builder, builder.getTrue());
  Value* lane = callNamed(builder, "__block_lane", builder.getInt32Ty());
  Value* ownBit = builder.CreateShl(builder.getInt32(1), lane);
  builder.CreateBr(round);

  builder.SetInsertPoint(round);
  PHINode* pending = builder.CreatePHI(builder.getInt32Ty(), 2);
  builder.CreateCondBr(builder.CreateIsNotNull(builder.CreateAnd(pending, ownBit)), &header, done);

  builder.SetInsertPoint(latch);
  PHINode* stays = builder.CreatePHI(builder.getInt1Ty(), 2);
  for (BasicBlock* source : {again, done}) {
    BranchInst::Create(latch, source);
    stays->addIncoming(builder.getInt1(source == again), source);
  }
  Value* staying = ballot(builder, stays);
  builder.CreateCondBr(builder.CreateIsNotNull(staying), round, after);
  pending->addIncoming(entering, enter);
  pending->addIncoming(staying, latch);
  removeUnreachableBlocks(kernel);
}

}  // namespace hipspire::passes
