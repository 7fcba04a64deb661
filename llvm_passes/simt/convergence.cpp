// A subgroup runs one side of a divergent branch after the other, and its lanes are sure to be
// together again only where all ways have joined. CUDA's lanes can wait for each other anywhere. So
// each branch that splits a warp is asked whether one side can wait for the other.

#include "llvm_passes/simt/convergence.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "abi/module_record.h"
#include "llvm_passes/analysis/divergence.h"
#include "llvm_passes/simt/exits_first.h"
#include "llvm_passes/simt/implicit_synchronisation.h"
#include "llvm_passes/support/imports.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace hipspire::passes {
namespace {

using Instructions = SmallPtrSet<const Instruction*, 8>;

constexpr StringLiteral kBallot = "__hipspire_warp_ballot";

StringRef nameOf(const Value* value) {
  return isa<Instruction>(value) ? calleeName(*cast<Instruction>(value)) : "";
}

bool isBarrier(const Instruction& instruction) {
  return is_contained({kBarrier, kBarrierCount}, calleeName(instruction));
}

bool meetsLanes(const Instruction& instruction) {
  return isWarpImport(calleeName(instruction)) || calleeName(instruction) == kLockstep;
}

/// The lanes that an operation waits for; null if it takes those that happen to be there.
const Value* awaitedBy(const Instruction& instruction) {
  if (!isWarpImport(calleeName(instruction)) || calleeName(instruction) == kActiveMask)
    return nullptr;
  // The matrix operations are for the whole warp, and have no mask.
  if (!calleeName(instruction).starts_with("__hipspire_warp_")) return &instruction;
  const Value* mask = instruction.getOperand(0);
  const bool isActive = nameOf(mask) == kActiveMask &&
                        cast<Instruction>(mask)->getParent() == instruction.getParent();
  return isActive ? nullptr : mask;
}

/// Whether lanes that come to a warp operation together have one mask, which so names them all. It
/// is a constant, or a loop narrows it by `mask = __ballot_sync(mask, ...)`.
bool hasCommonMask(const Instruction& instruction) {
  const Value* mask = awaitedBy(instruction);
  const auto* narrowed = dyn_cast_or_null<PHINode>(mask);
  if (narrowed == nullptr) return isa_and_nonnull<Constant>(mask);
  return calleeName(instruction) == kBallot && narrowed->getNumIncomingValues() == 2 &&
         is_contained(narrowed->incoming_values(), &instruction) &&
         any_of(narrowed->incoming_values(), IsaPred<Constant>);
}

/// Whether all lanes that are active at a warp operation get one result.
bool isSameForLanes(const Value& value) {
  StringRef name = nameOf(&value);
  if (name == kActiveMask || name == kBarrierCount) return true;
  if (!name.consume_front("__hipspire_warp_")) return false;
  const auto& call = cast<CallInst>(value);
  if (awaitedBy(call) != nullptr && !hasCommonMask(call)) return false;
  if (name == "shuffle") {
    return isa<Constant>(call.getOperand(2)) &&
           match(call.getOperand(3), m_SpecificInt(abi::kWarpSize));
  }
  return name == "ballot" || name == "any" || name == "all" || name.starts_with("reduce_");
}

bool computesFromOperands(const CallInst& call) {
  const StringRef name = calleeName(call);
  const auto isOf = [&](StringRef group) {
    return name.starts_with(("__hipspire_" + group).str());
  };
  return call.doesNotAccessMemory() || isIndexImport(name) || name.contains("__spirv_ocl_") ||
         any_of(ArrayRef<StringRef>{"math_", "bits_", "integer_", "edge_", "exact_", "half_",
                                    "rounding_"},
                isOf);
}

/// Whatever is unknown differs. A plain load from one address gives all threads one value, or the
/// program has a race.
bool differs(const Value& value, const Functions& indexed, bool withinWarp) {
  const auto* instruction = dyn_cast<Instruction>(&value);
  if (instruction == nullptr) return false;
  const auto* call = dyn_cast<CallInst>(instruction);
  if (call == nullptr)
    return isa<AllocaInst>(instruction) || instruction->isAtomic() || instruction->isVolatile();
  const StringRef name = calleeName(*call);
  if (name == "__block_warp") return !withinWarp;
  if (name == kBarrierCount || (withinWarp && isSameForLanes(value))) return false;
  return name == "__block_lane" || isWarpImport(name) ||
         indexed.contains(call->getCalledFunction()) || !computesFromOperands(*call);
}

/// Whether another lane could be polling for this.
bool publishes(const Instruction& instruction) {
  const StringRef name = calleeName(instruction);
  if (const auto* store = dyn_cast<StoreInst>(&instruction))
    return !isPrivate(store->getPointerOperand());
  if (!isa<CallInst>(instruction) || isa<LifetimeIntrinsic>(instruction)) return false;
  return !is_contained({kFence, kYield, kSleep, kKeepLoopRolled}, name) &&
         !name.starts_with("__hipspire_atomic_load_") && !meetsLanes(instruction) &&
         !computesFromOperands(cast<CallInst>(instruction));
}

bool yields(const Instruction& instruction) { return calleeName(instruction) == kYield; }

using Test = function_ref<bool(const Instruction&)>;

/// What matches, of all that can run from `start` on before `end` and before what holds a lane.
Instructions findFrom(const BasicBlock* start, const BasicBlock* end, Test matches,
                      Test holds = isBarrier) {
  Instructions found;
  SmallPtrSet<const BasicBlock*, 16> seen{end};
  for (SmallVector<const BasicBlock*> pending{start}; !pending.empty();) {
    const BasicBlock* block = pending.pop_back_val();
    if (!seen.insert(block).second) continue;
    const auto barrier = find_if(*block, holds);
    for (const Instruction& instruction : make_range(block->begin(), barrier)) {
      if (matches(instruction)) found.insert(&instruction);
    }
    if (barrier == block->end()) append_range(pending, successors(block));
  }
  return found;
}

class Branches {
 public:
  explicit Branches(Function& kernel) : before_(kernel), after_(kernel), loops_(before_) {}

  StringRef obstacleAt(const BasicBlock& block, Convergence& result) const {
    if (hasOneLane(block)) return {};
    const BasicBlock* join = after_.getNode(&block)->getIDom()->getBlock();
    const SmallSetVector<const BasicBlock*, 2> sides(succ_begin(&block), succ_end(&block));
    for (const BasicBlock* side : sides) {
      const Instructions meetings = findFrom(side, join, meetsLanes);
      const bool waits = any_of(meetings, [&](const Instruction* meeting) {
        const Value* mask = awaitedBy(*meeting);
        return mask != nullptr && !namesSide(mask, block, side);
      });
      const bool polls = !findFrom(side, join, yields).empty();
      for (const BasicBlock* other : sides) {
        if (other == side || (meetings.empty() && !polls)) continue;
        const auto reaches = [&](const BasicBlock* end, auto test) {
          return !findFrom(other, end, test).empty();
        };
        if (reaches(join, [&](auto& each) { return meetings.contains(&each); }))
          return "lanes come to a warp operation by ways that have not joined";
        if (waits && reaches(nullptr, [](auto& each) { return awaitedBy(each) != nullptr; }))
          return "a warp operation may wait for lanes that took another branch";
        if (!polls || !publishesAlone(block, other)) continue;
        if (!canLeaveFirst(block, side, other))
          return "a lane may poll for what another lane of its warp writes";
        result.starvingLoops.insert(loops_.getLoopFor(&block)->getHeader());
      }
    }
    return {};
  }

 private:
  /// Whether CUDA lets the lanes on one side of a branch publish before the others have caught up.
  bool publishesAlone(const BasicBlock& block, const BasicBlock* side) const {
    const auto waitsForOthers = [&](const Instruction& each) {
      return isBarrier(each) || (hasCommonMask(each) && after_.dominates(each.getParent(), &block));
    };
    return !findFrom(side, nullptr, publishes, waitsForOthers).empty();
  }

  /// Whether the branch leaves a loop, and those who stay end their round without polling.
  bool canLeaveFirst(const BasicBlock& block, const BasicBlock* staying,
                     const BasicBlock* leaving) const {
    const Loop* loop = loops_.getLoopFor(&block);
    if (loop == nullptr || !loop->contains(staying) || loop->contains(leaving)) return false;
    const auto pollsWithinRound = [&](const Instruction& each) {
      return yields(each) && loops_.getLoopFor(each.getParent()) != loop;
    };
    // All lanes must come to a barrier in the loop in the same round.
    return none_of(loop->blocks(),
                   [](const BasicBlock* each) { return any_of(*each, isBarrier); }) &&
           findFrom(staying, loop->getHeader(), pollsWithinRound).empty() &&
           continuationOf(*loop).has_value();
  }

  /// Whether a mask is the ballot of the very condition that leads to this side.
  static bool namesSide(const Value* mask, const BasicBlock& block, const BasicBlock* side) {
    const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch == nullptr || side != branch->getSuccessor(0) || nameOf(mask) != kBallot)
      return false;
    const Value* condition = branch->getCondition();
    const Value* vote = cast<CallInst>(mask)->getOperand(1);
    return match(vote, m_ZExt(m_Specific(condition))) ||
           match(vote, m_Select(m_Specific(condition), m_One(), m_Zero()));
  }

  /// Whether a test such as `threadIdx.x == 0` lets at most one lane of a warp in.
  bool hasOneLane(const BasicBlock& block) const {
    for (const DomTreeNode* node = before_.getNode(&block); node; node = node->getIDom()) {
      const BasicBlock* source = node->getBlock()->getSinglePredecessor();
      const auto* branch = source ? dyn_cast<BranchInst>(source->getTerminator()) : nullptr;
      if (branch == nullptr || !branch->isConditional()) continue;
      const auto* test = dyn_cast<ICmpInst>(branch->getCondition());
      if (test == nullptr || !test->isEquality() || !isa<Constant>(test->getOperand(1))) continue;
      const unsigned whenEqual = test->getPredicate() == ICmpInst::ICMP_EQ ? 0 : 1;
      if (branch->getSuccessor(whenEqual) == node->getBlock() &&
          splitAtLane(test->getOperand(0), nullptr).first != nullptr) {
        return true;
      }
    }
    return false;
  }

  DominatorTree before_;
  PostDominatorTree after_;
  LoopInfo loops_;
};

}  // namespace

Convergence analyseConvergence(Function& kernel) {
  const Functions indexed = functionsReaching(*kernel.getParent(), [](Instruction& call) {
    return calleeName(call).starts_with("__block_");
  });
  const Divergence inBlock(
      kernel, [&](const Value& value) { return differs(value, indexed, false); },
      [](const Value& value) { return nameOf(&value) == kBarrierCount; });
  const Divergence inWarp(
      kernel, [&](const Value& value) { return differs(value, indexed, true); }, isSameForLanes);

  Convergence result;
  for (const Instruction& point : make_filter_range(instructions(kernel), isSynchronisation)) {
    if (isBarrier(point)) {
      if (inBlock.guards(point.getParent())) return {"some threads may not reach a barrier"};
    } else if (yields(point)) {
      result.hasPollingLoop = true;
    } else if (meetsLanes(point)) {
      result.splitsWarps |= inWarp.guards(point.getParent());
    } else {
      return {"it has a barrier for a part of the block"};
    }
  }
  const Branches branches(kernel);
  for (const BasicBlock& block : kernel) {
    if (result.obstacle.empty() && inWarp.steers(&block))
      result.obstacle = branches.obstacleAt(block, result);
  }
  return result;
}

}  // namespace hipspire::passes
