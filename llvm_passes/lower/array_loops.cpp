// Asks for a short loop to be unrolled whole if its counter indexes a thread's own array, which can
// then live in registers. On a GPU that is worth far more code than LLVM's usual limit allows.

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "llvm_passes/passes.h"
#include "llvm_passes/support/ir.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

constexpr uint64_t kMaxArrayBytes = 512;
constexpr uint64_t kMaxUnrolledSize = 12000;

bool indexesArray(const Instruction& instruction, const Loop& loop, ScalarEvolution& evolution) {
  const auto* element = dyn_cast<GetElementPtrInst>(&instruction);
  const auto* array = element ? dyn_cast<AllocaInst>(getUnderlyingObject(element)) : nullptr;
  if (array == nullptr || *array->getAllocationSize(array->getDataLayout()) > kMaxArrayBytes)
    return false;
  return any_of(element->indices(), [&](Value* index) {
    return SCEVExprContains(evolution.getSCEV(index), [&](const SCEV* term) {
      return isa<SCEVAddRecExpr>(term) && cast<SCEVAddRecExpr>(term)->getLoop() == &loop;
    });
  });
}

void markLoops(Function& function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  const TargetLibraryInfoImpl noLibrary;
  TargetLibraryInfo library(noLibrary);
  AssumptionCache assumptions(function);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);
  for (Loop* loop : loops.getLoopsInPreorder()) {
    const uint64_t rounds = evolution.getSmallConstantTripCount(loop);
    if (rounds == 0 || hasUnrollTransformation(loop) != TM_Unspecified) continue;
    uint64_t size = 0;
    bool helps = false;
    for (const BasicBlock* block : loop->blocks()) {
      size += block->size();
      helps |= any_of(
          *block, [&](const Instruction& each) { return indexesArray(each, *loop, evolution); });
    }
    if (!helps || rounds * size > kMaxUnrolledSize) continue;
    LLVMContext& context = function.getContext();
    loop->setLoopID(makePostTransformationMetadata(
        context, loop->getLoopID(), {},
        MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"))));
  }
}

}  // namespace

void unrollArrayLoops(Module& module) {
  for (Function& function : module) {
    if (!function.isDeclaration()) markLoops(function);
  }
}

}  // namespace hipspire::passes
