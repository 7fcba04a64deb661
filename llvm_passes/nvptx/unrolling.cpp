// Says how far to unroll loops for an NVIDIA GPU, where that is worth far more code than LLVM's
// usual limits allow: a thread's own arrays can then live in registers, and its loads wait
// together.

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "llvm_passes/nvptx/passes.h"
#include "llvm_passes/support/ir.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

constexpr uint64_t kMaxArrayBytes = 512;
constexpr uint64_t kMaxUnrolledSize = 12000;
constexpr size_t kMaxOverlappedSize = 64;
constexpr size_t kMaxShortSize = 100;
constexpr size_t kPartialSize = 384;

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

size_t sizeOf(const Loop& loop) {
  size_t size = 0;
  for (const BasicBlock* block : loop.blocks()) size += block->size();
  return size;
}

bool holds(const Loop& loop, function_ref<bool(const Instruction&)> test) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) { return any_of(*block, test); });
}

bool readsGlobalMemory(const Instruction& instruction) {
  const auto* load = dyn_cast<LoadInst>(&instruction);
  return load != nullptr && load->getPointerAddressSpace() == kGlobal;
}

bool isCall(const Instruction& instruction) {
  return isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction);
}

bool dividesByVariable(const Instruction& instruction) {
  return instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1));
}

/// Whether the next round's loads cannot start before this instruction.
bool holdsUpLoads(const Instruction& instruction) {
  if (const auto* store = dyn_cast<StoreInst>(&instruction); store && store->isSimple()) {
    const Value* object = getUnderlyingObject(store->getPointerOperand());
    return store->getPointerAddressSpace() != kShared && !isIdentifiedObject(object);
  }
  return instruction.mayHaveSideEffects() || isCall(instruction);
}

/// Zero to leave it to LLVM.
unsigned roundsToOverlap(const Loop& loop, uint64_t rounds) {
  const size_t size = sizeOf(loop);
  if (!loop.isInnermost() || !holds(loop, readsGlobalMemory)) return 0;
  // The assembler goes on from four, with versions for long and for short runs.
  if (rounds == 0) return size <= kMaxShortSize && !holds(loop, isCall) ? 4 : 0;
  if (size > kMaxOverlappedSize || holds(loop, holdsUpLoads)) return 0;
  const auto count = static_cast<unsigned>(std::min<size_t>(bit_floor(kPartialSize / size), 32));
  return rounds > 2 * count ? count : 0;
}

void ask(Loop& loop, ArrayRef<MDNode*> properties) {
  loop.setLoopID(makePostTransformationMetadata(loop.getHeader()->getContext(), loop.getLoopID(),
                                                {}, properties));
}

void markLoops(Function& function) {
  LLVMContext& context = function.getContext();
  const auto property = [&](StringRef name, Metadata* value = nullptr) {
    Metadata* key = MDString::get(context, ("llvm.loop.unroll." + name).str());
    return value != nullptr ? MDNode::get(context, {key, value}) : MDNode::get(context, key);
  };
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  const TargetLibraryInfoImpl noLibrary;
  TargetLibraryInfo library(noLibrary);
  AssumptionCache assumptions(function);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);
  for (Loop* loop : loops.getLoopsInPreorder()) {
    if (hasUnrollTransformation(loop) != TM_Unspecified) continue;
    // C++ promises it, SPIR-V forgets it, and counting the rounds of a variable step needs it.
    if (!loop->hasNoExitBlocks())
      ask(*loop, MDNode::get(context, MDString::get(context, "llvm.loop.mustprogress")));
    const uint64_t rounds = evolution.getSmallConstantTripCount(loop);
    const auto helps = [&](const Instruction& each) {
      return indexesArray(each, *loop, evolution);
    };
    if (rounds != 0 && rounds * sizeOf(*loop) <= kMaxUnrolledSize && holds(*loop, helps)) {
      ask(*loop, property("full"));
    } else if (rounds == 0 && holds(*loop, dividesByVariable)) {
      // It has little to gain, and a warp whose counts differ would run the rest and a whole turn.
      ask(*loop, property("runtime.disable"));
    } else if (const unsigned count = roundsToOverlap(*loop, rounds);
               count != 0 && evolution.hasLoopInvariantBackedgeTakenCount(loop)) {
      // Without a follow-up, LLVM would forbid the assembler to unroll further.
      ask(*loop, {property("count", ConstantAsMetadata::get(
                                        ConstantInt::get(Type::getInt32Ty(context), count))),
                  property("followup_unrolled", property("runtime.disable"))});
    }
  }
}

}  // namespace

void chooseUnrolling(Module& module) {
  for (Function& function : module) {
    if (!function.isDeclaration()) markLoops(function);
  }
}

}  // namespace hipspire::passes
