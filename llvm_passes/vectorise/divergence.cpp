#include "llvm_passes/vectorise/divergence.h"

#include "llvm_passes/vectorise/primitives.h"

using namespace llvm;

namespace hipspire::vectorise {
namespace {

/// Whether the sorted set has grown.
bool insert(SmallVectorImpl<unsigned>& set, unsigned block) {
  auto* const place = lower_bound(set, block);
  if (block == kExit || (place != set.end() && *place == block)) return false;
  set.insert(place, block);
  return true;
}

}  // namespace

bool onlyReturns(const BasicBlock& block) {
  return succ_empty(&block) && block.front().isTerminator() && block.front().getNumOperands() == 0;
}

Divergence::Divergence(Function& function, unsigned lanes, ArrayRef<Shape> parameters, bool splits)
    : lanes_(lanes), splits_(splits), order_(function), plans_(order_.blocks.size()) {
  for (auto [parameter, shape] : zip_equal(function.args(), parameters))
    shapes_[&parameter] = shape;
  while (sweep()) {
  }
}

Shape Divergence::shape(const Value* value) const {
  if (const auto* number = dyn_cast<ConstantInt>(value))
    return Shape::uniform(lanes_,
                          number->isZero() ? 64 : std::min(number->getValue().countr_zero(), 64U));
  return isa<Instruction, Argument>(value) ? shapes_.lookup(value) : Shape::uniform(lanes_);
}

unsigned Divergence::numberOf(const BasicBlock* block) const {
  return onlyReturns(*block) ? kExit : order_.numbers.lookup(block);
}

/// Whether a further one is needed.
bool Divergence::sweep() {
  arrivals_.assign(plans_.size(), {});
  for (BlockPlan& plan : plans_) plan = {.isJoin = plan.isJoin};
  bool hasChanged = false;
  for (unsigned block = 0; block < plans_.size(); ++block) {
    if (block > 0 && numberOf(order_.blocks[block]) == kExit) continue;
    for (const unsigned left : carried_.lookup(block).pending) insert(plans_[block].pending, left);
    hasChanged |= updateShapes(block);
    chooseMask(block);
    hasChanged |= followEdges(block);
  }
  return hasChanged;
}

bool Divergence::updateShapes(unsigned block) {
  bool hasChanged = false;
  for (const Instruction& instruction : *order_.blocks[block]) {
    if (instruction.getType()->isVoidTy()) continue;
    Shape result;
    if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
      result = plans_[block].isJoin ? Shape::varying() : shape(phi);
      for (const Value* incoming : phi->incoming_values()) {
        if (!isa<UndefValue>(incoming)) result = join(result, shape(incoming));
      }
      // A variable that only a later iteration sets starts as zero.
      if (result.kind == Shape::Unknown) result = shape(ConstantInt::getFalse(phi->getContext()));
    } else {
      result = shapeOf(instruction, lanes_, [&](const Value* operand) { return shape(operand); });
    }
    hasChanged |= std::exchange(shapes_[&instruction], result) != result;
  }
  return hasChanged && !order_.loops.empty();
}

void Divergence::chooseMask(unsigned block) {
  if (block == 0) return;
  BlockPlan& plan = plans_[block];
  const Arrivals& arrivals = arrivals_[block];
  const unsigned parent = order_.parents[block];
  // The blocks between the parent and this one are the subtrees of its earlier children.
  for (unsigned finished = block - 1; finished != parent; finished = order_.parents[finished]) {
    unsigned& furthest = arrivals_[order_.parents[finished]].furthest;
    furthest = std::max(furthest, arrivals_[finished].furthest);
  }
  if (carried_.lookup(block).losesLanes) {
    plan.maskOf = block;
  } else if (arrivals_[parent].furthest <= block) {
    plan.maskOf = plans_[parent].maskOf;
  } else {
    // A mask from inside a loop would not dominate the block, which may follow the loop.
    const bool isInherited =
        !arrivals.isDeferred && arrivals.masks.size() == 1 && arrivals.masks[0] <= parent;
    plan.maskOf = isInherited ? arrivals.masks[0] : block;
    plan.mayBeEmpty = arrivals.isDeferred;
  }
}

/// Sends control to the first of the pending blocks, which leaves the others pending there.
void Divergence::goOn(SmallVector<unsigned, 4> pending, Edge& edge) {
  edge.next = pending.empty() ? kExit : pending.front();
  for (const unsigned later : drop_begin(pending, pending.empty() ? 0 : 1)) {
    insert(plans_[edge.next].pending, later);
    arrivals_[later].isDeferred = true;
  }
}

bool Divergence::followEdges(unsigned block) {
  BlockPlan& plan = plans_[block];
  const Instruction* terminator = order_.blocks[block]->getTerminator();
  const auto* branch = dyn_cast<BranchInst>(terminator);
  const bool dropsLanes =
      splits_ && terminator->getPrevNode() && isMeet(*terminator->getPrevNode());
  plan.diverges =
      branch && branch->isConditional() && !shape(branch->getCondition()).isUniform(lanes_);
  Edge skip;
  if (plan.mayBeEmpty || branch == nullptr) goOn(plan.pending, skip);
  if (dropsLanes || branch == nullptr) arrivals_[block].furthest = kExit;

  bool hasChanged = false;
  SmallVector<unsigned, 4> pending = plan.pending;
  for (const BasicBlock* successor : successors(terminator)) {
    Edge& edge = plan.edges.emplace_back(Edge{.target = numberOf(successor)});
    if (edge.target <= block) {
      edge.next = edge.target;
      Carried& carried = carried_[edge.target];
      for (const unsigned left : pending) hasChanged |= insert(carried.pending, left);
      const bool losesLanes = plan.maskOf != plans_[edge.target].maskOf;
      hasChanged |= losesLanes && !std::exchange(carried.losesLanes, true);
      continue;
    }
    arrivals_[block].furthest = std::max(arrivals_[block].furthest, edge.target);
    if (!plan.diverges) pending = plan.pending;
    if (edge.target != kExit) {
      edge.blends = !insert(pending, edge.target);
      plans_[edge.target].isJoin |= edge.blends;
      arrivals_[edge.target].isDeferred |= plan.diverges || dropsLanes || edge.blends;
      insert(arrivals_[edge.target].masks, plan.maskOf);
    }
    if (!plan.diverges || plan.edges.size() == 2) goOn(pending, edge);
  }
  return hasChanged;
}

bool masksActiveLanes(const Instruction& meet) {
  const auto* mask = dyn_cast<Instruction>(meet.getOperand(1));
  return mask != nullptr && passes::calleeName(*mask) == kGroup &&
         mask->getParent() == meet.getParent();
}

bool Divergence::needsSplits() const {
  for (auto [block, plan] : zip_equal(order_.blocks, plans_)) {
    for (const Instruction& meet : make_filter_range(*block, isMeet)) {
      if (kindOf(meet) == kCpuMeeting || masksActiveLanes(meet)) continue;
      if (!plan.pending.empty() || !shape(meet.getOperand(1)).isUniform(lanes_)) return true;
    }
  }
  return false;
}

}  // namespace hipspire::vectorise
