#include "llvm_passes/vectorise/magic_division.h"

#include <llvm/IR/PatternMatch.h>

#include "llvm_passes/vectorise/primitives.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace hipspire::vectorise {
namespace {

constexpr unsigned kDeepestStep = 10;

bool isHighProduct(Instruction* step) {
  return passes::calleeName(*step) == kHighProduct ||
         match(step, m_LShr(m_Mul(m_Value(), m_Value()), m_SpecificInt(32)));
}

/// Whether the result rises with the operands that are not uniform, unless it wraps round.
bool rises(Instruction& step, const Divergence& divergence, unsigned lanes) {
  switch (step.getOpcode()) {
    case Instruction::Add:
    case Instruction::Mul:
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
      return true;
    case Instruction::And:
      return match(step.getOperand(1), m_LowBitMask());
    case Instruction::LShr:
      return divergence.shape(step.getOperand(1)).isUniform(lanes);
    case Instruction::Select:
      return divergence.shape(step.getOperand(0)).isUniform(lanes);
    case Instruction::PHI:
      return !divergence.order().loops.isLoopHeader(step.getParent()) &&
             !divergence.plan(divergence.order().numbers.lookup(step.getParent())).isJoin;
    default:
      return passes::calleeName(step) == kHighProduct;
  }
}

/// Given the step as it is computed for the last lane.
Value* doesNotWrap(IRBuilder<>& builder, Instruction& last) {
  Value* operand = last.getOperand(0);
  switch (last.getOpcode()) {
    case Instruction::Add:
      return builder.CreateICmpUGE(&last, operand);
    case Instruction::Mul:
      return builder.CreateNot(builder.CreateExtractValue(
          builder.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, operand, last.getOperand(1)),
          1));
    case Instruction::Trunc:
    case Instruction::And:
      return builder.CreateICmpEQ(builder.CreateZExt(&last, operand->getType()), operand);
    default:
      return builder.getTrue();
  }
}

}  // namespace

std::optional<MagicDivision> MagicDivision::endingAt(Instruction& shift,
                                                     const Divergence& divergence, unsigned lanes) {
  MagicDivision division;
  if (shift.getOpcode() != Instruction::LShr || isa<Constant>(shift.getOperand(1)) ||
      !division.collect(&shift, divergence, lanes, 0) || none_of(division.steps_, isHighProduct)) {
    return std::nullopt;
  }
  return division;
}

bool MagicDivision::collect(Value* value, const Divergence& divergence, unsigned lanes,
                            unsigned depth) {
  const Shape shape = divergence.shape(value);
  if (shape.isUniform(lanes)) return true;
  if (shape.hasBases() && shape.span == lanes && shape.stride >= 0) {
    indices_.insert(value);
    return value->getType()->isIntegerTy();
  }
  auto* step = dyn_cast<Instruction>(value);
  if (step == nullptr || depth == kDeepestStep || !rises(*step, divergence, lanes) ||
      !all_of(step->operand_values(),
              [&](Value* operand) { return collect(operand, divergence, lanes, depth + 1); })) {
    return false;
  }
  steps_.insert(step);
  return true;
}

Instruction* MagicDivision::start(const DominatorTree& dominators) const {
  Instruction* earliest = steps_.back();
  for (Instruction* step : steps_) earliest = dominators.findNearestCommonDominator(earliest, step);
  return earliest;
}

MagicDivision::Ends MagicDivision::endsOf(Value* value, Instruction* place,
                                          const EndsOfSteps& known) const {
  IRBuilder<> builder(place);
  if (known.contains(value)) return known.at(value);
  if (!indices_.contains(value)) return {value, value, builder.getTrue()};
  Value* first = askAbout(builder, kFirstLane, value->getType(), value);
  Value* last = askAbout(builder, kLastLane, value->getType(), value);
  return {first, last,
          builder.CreateLogicalAnd(askAbout(builder, kGuessHolds, builder.getInt1Ty(), value),
                                   builder.CreateFreeze(builder.CreateICmpULE(first, last)))};
}

MagicDivision::Ends MagicDivision::endsOfPhi(PHINode& phi, const EndsOfSteps& known) const {
  IRBuilder<> builder(&phi);
  PHINode* first = builder.CreatePHI(phi.getType(), 2);
  PHINode* last = builder.CreatePHI(phi.getType(), 2);
  PHINode* rising = builder.CreatePHI(builder.getInt1Ty(), 2);
  for (auto [incoming, block] : zip_equal(phi.incoming_values(), phi.blocks())) {
    const Ends ends = endsOf(incoming, block->getTerminator(), known);
    first->addIncoming(ends.first, block);
    last->addIncoming(ends.last, block);
    rising->addIncoming(ends.rises, block);
  }
  return {first, last, rising};
}

MagicDivision::Ends MagicDivision::endsOfStep(Instruction& step, const EndsOfSteps& known) const {
  IRBuilder<> builder(&step);
  Instruction* first = step.clone();
  Instruction* last = step.clone();
  Value* rising = builder.getTrue();
  for (const Use& operand : step.operands()) {
    const Ends ends = endsOf(operand, &step, known);
    first->setOperand(operand.getOperandNo(), ends.first);
    last->setOperand(operand.getOperandNo(), ends.last);
    rising = builder.CreateLogicalAnd(rising, ends.rises);
  }
  // The two lanes need not be active.
  builder.Insert(first)->dropPoisonGeneratingAnnotations();
  builder.Insert(last)->dropPoisonGeneratingAnnotations();
  return {first, last,
          builder.CreateLogicalAnd(rising, builder.CreateFreeze(doesNotWrap(builder, *last)))};
}

MagicDivision::Guess MagicDivision::computeEnds() const {
  EndsOfSteps known;
  for (Instruction* step : steps_) {
    auto* phi = dyn_cast<PHINode>(step);
    const Ends ends = phi != nullptr ? endsOfPhi(*phi, known) : endsOfStep(*step, known);
    known[step] = ends;
  }
  const Ends ends = known.at(steps_.back());
  IRBuilder<> builder(steps_.back());
  return {ends.first, builder.CreateFreeze(builder.CreateLogicalAnd(
                          ends.rises, builder.CreateICmpEQ(ends.first, ends.last)))};
}

}  // namespace hipspire::vectorise
