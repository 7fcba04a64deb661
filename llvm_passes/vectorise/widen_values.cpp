// The two forms of a value, scalar bases and a vector of lanes, and the instructions that compute.

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "llvm_passes/vectorise/primitives.h"
#include "llvm_passes/vectorise/widener.h"

using namespace llvm;

namespace hipspire::vectorise {
namespace {

unsigned partCount(const Type* aggregate) {
  return aggregate->isStructTy() ? aggregate->getStructNumElements()
                                 : aggregate->getArrayNumElements();
}

Value* offsetBy(IRBuilderBase& builder, Value* value, Constant* offset) {
  return value->getType()->isPtrOrPtrVectorTy() ? builder.CreatePtrAdd(value, offset)
                                                : builder.CreateAdd(value, offset);
}

Type* offsetTypeOf(Type* type) {
  return type->isPointerTy() ? Type::getInt64Ty(type->getContext()) : type;
}

}  // namespace

Type* Widener::vectorType(Type* type) const {
  if (type->isVoidTy()) return type;
  if (!type->isAggregateType()) return FixedVectorType::get(type, lanes_);
  if (type->isArrayTy())
    return ArrayType::get(vectorType(type->getArrayElementType()), partCount(type));
  return StructType::get(type->getContext(), map_to_vector(type->subtypes(), [&](Type* part) {
                           return vectorType(part);
                         }));
}

Value* Widener::splat(Value* scalar) {
  if (!scalar->getType()->isAggregateType()) return builder_.CreateVectorSplat(lanes_, scalar);
  Value* result = PoisonValue::get(vectorType(scalar->getType()));
  for (unsigned part = 0; part < partCount(scalar->getType()); ++part)
    result =
        builder_.CreateInsertValue(result, splat(builder_.CreateExtractValue(scalar, part)), part);
  return result;
}

Value* Widener::blend(Value* mask, Value* chosen, Value* other) {
  if (!chosen->getType()->isAggregateType()) return builder_.CreateSelect(mask, chosen, other);
  for (unsigned part = 0; part < partCount(chosen->getType()); ++part) {
    Value* blended = blend(mask, builder_.CreateExtractValue(chosen, part),
                           builder_.CreateExtractValue(other, part));
    other = builder_.CreateInsertValue(other, blended, part);
  }
  return other;
}

Value* Widener::bitsOf(Value* mask) {
  const unsigned lanes = cast<FixedVectorType>(mask->getType())->getNumElements();
  return builder_.CreateBitCast(mask, builder_.getIntNTy(lanes));
}

Value* Widener::maskOfBits(Value* bits) {
  return builder_.CreateBitCast(bits, vectorType(builder_.getInt1Ty()));
}

Value* Widener::baseAt(Value* value, unsigned lane) {
  if (!isa<Instruction, Argument>(value)) return value;
  const Shape known = shape(value);
  Value* base = values_[value].bases[lane / known.span];
  const int64_t offset = lane % known.span * known.stride;
  if (offset == 0) return base;
  return offsetBy(builder_, base, ConstantInt::getSigned(offsetTypeOf(base->getType()), offset));
}

Value* Widener::guardOf(Value* value) {
  return shape(value).kind == Shape::Likely ? values_[value].guard : builder_.getTrue();
}

Value* Widener::vectorOfBases(ArrayRef<Value*> bases, int64_t stride) {
  if (bases.size() == 1 && stride == 0) return splat(bases[0]);
  const unsigned span = lanes_ / bases.size();
  if (bases[0]->getType()->isIntegerTy(1)) {
    // LLVM would insert the lanes of a mask one by one.
    Value* bits = builder_.getIntN(lanes_, 0);
    for (auto [segment, base] : enumerate(bases)) {
      Value* own = builder_.getInt(APInt::getBitsSet(lanes_, segment * span, (segment + 1) * span));
      bits = builder_.CreateOr(bits, builder_.CreateSelect(builder_.CreateFreeze(base), own,
                                                           builder_.getIntN(lanes_, 0)));
    }
    return maskOfBits(bits);
  }
  SmallVector<Constant*> offsets;
  for (unsigned lane = 0; stride != 0 && lane < span; ++lane)
    offsets.push_back(ConstantInt::getSigned(offsetTypeOf(bases[0]->getType()), lane * stride));
  SmallVector<Value*> segments;
  for (Value* base : bases) {
    // A gather is quickest with a scalar pointer and a vector of offsets.
    Value* start = base->getType()->isPointerTy() && stride != 0
                       ? base
                       : builder_.CreateVectorSplat(span, base);
    segments.push_back(stride == 0 ? start
                                   : offsetBy(builder_, start, ConstantVector::get(offsets)));
  }
  return joined(segments);
}

/// The lanes of a strided or likely value are computed where they are needed. Mostly that is only
/// on the path for a guard that failed.
Value* Widener::vectorOf(Value* value) {
  if (!isa<Instruction, Argument>(value)) return splat(value);
  const Wide wide = values_[value];
  if (wide.vector != nullptr) return wide.vector;
  if (shape(value).kind == Shape::Likely) return widenOperation(*cast<Instruction>(value));
  return vectorOfBases(wide.bases, shape(value).stride);
}

Value* Widener::cloneWith(Instruction& instruction, ArrayRef<Value*> operands) {
  Instruction* copy = builder_.Insert(instruction.clone());
  for (auto [use, operand] : zip_equal(copy->operands(), operands)) use = operand;
  return copy;
}

/// Computes the instruction for one lane, which need not be active.
Value* Widener::evaluateAt(Instruction& instruction, unsigned lane) {
  const auto operands = map_to_vector(instruction.operand_values(),
                                      [&](Value* operand) { return baseAt(operand, lane); });
  if (all_of(instruction.operand_values(), [&](Value* operand) { return isUniform(operand); }))
    return cloneWith(instruction, operands);
  if (const auto* disjoint = dyn_cast<PossiblyDisjointInst>(&instruction);
      disjoint != nullptr && disjoint->isDisjoint()) {
    return builder_.CreateAdd(operands[0], operands[1]);
  }
  if (isa<ZExtInst, SExtInst>(instruction) && shape(&instruction).check == Shape::None) {
    Value* narrow = instruction.getOperand(0);
    return extendedBaseAt(narrow, lane, instruction.getType(),
                          extendsWithSign(instruction, shape(narrow)));
  }
  auto* copy = cast<Instruction>(cloneWith(instruction, operands));
  copy->dropPoisonGeneratingAnnotations();
  Value* simpler = simplifyInstruction(copy, vector_.getDataLayout());
  return simpler != nullptr ? simpler : copy;
}

/// No active lane overflows, but the first of a segment may. So its arithmetic is redone in the
/// wider type.
Value* Widener::extendedBaseAt(Value* value, unsigned lane, Type* type, bool isSigned) {
  const Shape narrow = shape(value);
  if (narrow.neverWraps() || !(isSigned ? narrow.widensSigned : narrow.widensUnsigned))
    return builder_.CreateIntCast(baseAt(value, lane), type, isSigned);
  const auto* operation = cast<BinaryOperator>(value);
  Value* left = extendedBaseAt(operation->getOperand(0), lane, type, isSigned);
  Value* right = extendedBaseAt(operation->getOperand(1), lane, type, isSigned);
  const bool isOr = operation->getOpcode() == Instruction::Or;
  return builder_.CreateBinOp(isOr ? Instruction::Add : operation->getOpcode(), left, right);
}

/// Whether the segment that starts at this lane has the shape that is likely.
Value* Widener::checkSegment(Instruction& instruction, unsigned lane, Value* base) {
  const Shape result = shape(&instruction);
  if (result.check == Shape::Selects) {
    Value* condition = baseAt(instruction.getOperand(0), lane);
    return shape(instruction.getOperand(1)).stride != 0 ? condition : builder_.CreateNot(condition);
  }
  const unsigned lastLane = lane + result.span - 1;
  const unsigned strided = shape(instruction.getOperand(0)).stride != 0 ? 0 : 1;
  Value* first = baseAt(instruction.getOperand(strided), lane);
  Value* last = baseAt(instruction.getOperand(strided), lastLane);
  if (result.check == Shape::Disjoint) {
    return builder_.CreateIsNull(builder_.CreateAnd(
        baseAt(instruction.getOperand(1 - strided), lane), builder_.CreateXor(first, last)));
  }
  if (result.check == Shape::Excludes) {
    return builder_.CreateICmpUGT(
        builder_.CreateSub(baseAt(instruction.getOperand(1 - strided), lane), first),
        builder_.CreateSub(last, first));
  }
  if (isa<CastInst>(instruction)) {
    if (result.stride < 0) std::swap(first, last);
    return isa<SExtInst>(instruction) ? builder_.CreateICmpSLE(first, last)
                                      : builder_.CreateICmpULE(first, last);
  }
  Value* holds = builder_.CreateICmpEQ(
      builder_.CreateSub(evaluateAt(instruction, lastLane), base),
      ConstantInt::getSigned(base->getType(), (result.span - 1) * result.stride));
  if (instruction.getOpcode() == Instruction::And) {
    Value* bits = baseAt(instruction.getOperand(1 - strided), lane);
    Value* above = builder_.CreateAdd(bits, ConstantInt::get(bits->getType(), 1));
    return builder_.CreateAnd(holds, builder_.CreateIsNull(builder_.CreateAnd(bits, above)));
  }
  // The operand must not wrap round, in the sense in which the instruction is monotonic.
  const auto* compare = dyn_cast<ICmpInst>(&instruction);
  const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction);
  const bool isSigned = (compare != nullptr && compare->isSigned()) ||
                        (extreme != nullptr && extreme->isSigned()) ||
                        is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr},
                                     instruction.getOpcode());
  return builder_.CreateAnd(
      holds, isSigned ? builder_.CreateICmpSLE(first, last) : builder_.CreateICmpULE(first, last));
}

void Widener::widenStrided(Instruction& instruction) {
  const Shape result = shape(&instruction);
  Wide wide;
  for (unsigned lane = 0; lane < lanes_; lane += result.span) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    wide.bases.push_back(load != nullptr ? loadOnce(*load, lane) : evaluateAt(instruction, lane));
  }
  if (result.kind == Shape::Likely) {
    wide.guard = builder_.getTrue();
    for (Value* operand : instruction.operand_values())
      wide.guard = builder_.CreateLogicalAnd(wide.guard, guardOf(operand));
    for (unsigned lane = 0; result.check != Shape::None && lane < lanes_; lane += result.span) {
      Value* holds = checkSegment(instruction, lane, wide.bases[lane / result.span]);
      wide.guard = builder_.CreateLogicalAnd(wide.guard, builder_.CreateFreeze(holds));
    }
    // This is too long to repeat for each use.
    if (instruction.isIntDivRem()) {
      wide.vector = choose(
          wide.guard, [&] { return vectorOfBases(wide.bases, result.stride); },
          [&] { return widenOperation(instruction); });
    }
  }
  values_[&instruction] = std::move(wide);
}

void Widener::answer(CallInst& question) {
  const StringRef name = passes::calleeName(question);
  Value* integer = question.getArgOperand(0);
  SmallVector<Value*, 2> bases;
  if (!shape(integer).hasBases()) {
    // The two copies of a loop's body may have cost it its shape. The guess never holds then.
    bases = {Constant::getNullValue(question.getType())};
  } else if (name.starts_with(kGuessHolds)) {
    bases = {guardOf(integer)};
  } else if (name.starts_with(kLastLane)) {
    bases = {baseAt(integer, lanes_ - 1)};
  } else {
    for (unsigned lane = 0; lane < lanes_; lane += shape(&question).span)
      bases.push_back(baseAt(integer, lane));
  }
  values_[&question].bases = bases;
}

/// For an instruction with no effect but its result, which is computed in the inactive lanes too.
Value* Widener::widenOperation(Instruction& instruction) {
  if (auto* call = dyn_cast<CallInst>(&instruction)) return widenCall(*call);
  SmallVector<Value*> operands;
  for (const Use& operand : instruction.operands()) {
    const bool takesScalar = isa<GetElementPtrInst>(instruction) ||
                             (isa<SelectInst>(instruction) && operand.getOperandNo() == 0);
    operands.push_back(takesScalar && isUniform(operand) ? baseAt(operand, 0) : vectorOf(operand));
  }
  if (isa<SelectInst>(instruction)) return blend(operands[0], operands[1], operands[2]);
  auto* copy = cast<Instruction>(cloneWith(instruction, operands));
  copy->mutateType(vectorType(instruction.getType()));
  // The reasons for these need not hold in an inactive lane.
  copy->dropPoisonGeneratingAnnotations();
  // It would make poison of all lanes for a divisor that is zero in one.
  if (copy->isIntDivRem()) return copy;
  Value* simpler = simplifyInstruction(copy, vector_.getDataLayout());
  return simpler != nullptr ? simpler : copy;
}

void Widener::widen(Instruction& instruction) {
  Value* result = nullptr;
  auto* call = dyn_cast<CallInst>(&instruction);
  if (isa<LifetimeIntrinsic, AssumeInst, NoAliasScopeDeclInst>(instruction)) return;
  if (auto* local = dyn_cast<AllocaInst>(&instruction)) {
    const int64_t stride = shape(local).stride;
    AllocaInst* all =
        makeVariable(stride == 0 ? local->getAllocatedType()
                                 : ArrayType::get(builder_.getInt8Ty(), stride * lanes_));
    all->setAlignment(local->getAlign());
    values_[local].bases = {all};
    return;
  }
  if (isQuestion(instruction)) return answer(*call);
  if (call != nullptr) result = widenPrimitive(*call);
  if (result != nullptr) {
    if (isUniform(call)) {
      values_[call].bases = {result};
      return;
    }
  } else if (shape(&instruction).hasBases()) {
    return widenStrided(instruction);
  } else if (isa<LoadInst, StoreInst>(instruction)) {
    if (widenInGroup(instruction)) return;
    result = widenAccess(instruction);
  } else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    result = widenAtomic(*update);
  } else if (isa<AtomicCmpXchgInst>(instruction)) {
    result = forEachLane(instruction);
  } else if (isa<FenceInst>(instruction)) {
    cloneWith(instruction, {});
  } else {
    result = widenOperation(instruction);
  }
  values_[&instruction].vector = result;
}

}  // namespace hipspire::vectorise
