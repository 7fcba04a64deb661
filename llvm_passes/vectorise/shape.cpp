#include "llvm_passes/vectorise/shape.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>

#include "llvm_passes/vectorise/primitives.h"

using namespace llvm;

namespace hipspire::vectorise {
namespace {

constexpr unsigned kAllZeros = 64;
constexpr int64_t kLargestStride = 1 << 24;
/// With more segments, their scalars cost more than one vector.
constexpr unsigned kMostSegments = 4;
/// A likely value's lanes are computed anew for each use.
constexpr unsigned kHighestCost = 24;

constexpr unsigned kDeepestAddress = 10;

bool isCounter(const Value* value) {
  if (const auto* extension = dyn_cast<CastInst>(value)) value = extension->getOperand(0);
  return isa<PHINode>(value) && value->getType()->isIntegerTy();
}

unsigned zerosOf(uint64_t number) { return std::countr_zero(number); }

/// An index into shared or local memory is far from wrapping round in each lane that uses it.
bool indexesSmallArray(const Instruction& extension) {
  return extension.getOperand(0)->getType()->isIntegerTy(32) &&
         all_of(extension.users(), [](const User* user) {
           const auto* address = dyn_cast<GetElementPtrInst>(user);
           return address != nullptr && (address->getAddressSpace() == passes::kShared ||
                                         isa<AllocaInst>(getUnderlyingObject(address)));
         });
}

/// For an index times a tensor's stride: the stride with which the access that follows is dense.
/// Zero if there is none, or if a loop's counter is added, as in `row * width + column`.
int64_t denseFactor(const Instruction& product) {
  const DataLayout& layout = product.getDataLayout();
  uint64_t scale = 0;
  const Value* value = &product;
  for (unsigned depth = 0; depth < kDeepestAddress && !value->use_empty(); ++depth) {
    const auto* user = cast<Instruction>(*value->user_begin());
    if (getLoadStorePointerOperand(user) == value && scale != 0) {
      const uint64_t bytes =
          layout.getTypeStoreSize(getLoadStoreType(const_cast<Instruction*>(user)));
      return bytes % scale == 0 ? static_cast<int64_t>(bytes / scale) : 0;
    }
    if (const auto* address = dyn_cast<GetElementPtrInst>(user)) {
      if (address->getPointerOperand() != value)
        scale = layout.getTypeAllocSize(address->getSourceElementType());
    } else if (!isa<CastInst>(user) && user->getOpcode() != Instruction::Add) {
      return 0;
    }
    if (any_of(user->operand_values(), isCounter)) return 0;
    value = user;
  }
  return 0;
}

class Rules {
 public:
  Rules(const Instruction& instruction, unsigned lanes, ArrayRef<Shape> operands)
      : instruction_(instruction), lanes_(lanes), result_(Shape::uniform(lanes)) {
    for (const Shape& operand : operands) {
      result_.kind = std::max(result_.kind, operand.kind);
      result_.span = std::min(result_.span, operand.span);
      result_.cost += operand.cost;
    }
    for (const Shape& operand : operands) operands_.push_back(operand.withSpan(result_.span));
  }

  Shape run() {
    const bool isFlat = all_of(operands_, [](const Shape& each) { return each.stride == 0; });
    if (isFlat) result_.zeros = zerosOfResult();
    if (isFlat && result_.isUniform(lanes_)) return result_;
    // Only integers and pointers are worth following, since only they lead to addresses.
    if (!instruction_.getType()->isIntOrPtrTy() || (!isFlat && !followStride()))
      return Shape::varying();
    if (result_.check != Shape::None) result_.kind = Shape::Likely;
    if (result_.kind == Shape::Likely) ++result_.cost;
    const unsigned bits = instruction_.getDataLayout().getTypeSizeInBits(instruction_.getType());
    const int64_t reach = std::abs(result_.stride) * result_.span;
    if (std::abs(result_.stride) > kLargestStride || result_.cost > kHighestCost ||
        (reach != 0 && !isIntN(bits, reach))) {
      return Shape::varying();
    }
    return result_;
  }

 private:
  const ConstantInt* constant(unsigned operand) const {
    const auto* number = dyn_cast<ConstantInt>(instruction_.getOperand(operand));
    return number != nullptr && number->getBitWidth() <= 64 ? number : nullptr;
  }

  unsigned zerosOfResult() const {
    const auto zeros = [&](unsigned operand) { return operands_[operand].zeros; };
    switch (instruction_.getOpcode()) {
      case Instruction::Add:
      case Instruction::Sub:
      case Instruction::Or:
      case Instruction::Xor:
        return std::min(zeros(0), zeros(1));
      case Instruction::And:
        return std::max(zeros(0), zeros(1));
      case Instruction::Mul:
        return std::min(zeros(0) + zeros(1), kAllZeros);
      case Instruction::Shl:
        return std::min<uint64_t>(zeros(0) + (constant(1) ? constant(1)->getZExtValue() : 0),
                                  kAllZeros);
      case Instruction::Select:
        return std::min(zeros(1), zeros(2));
      case Instruction::Trunc:
      case Instruction::ZExt:
      case Instruction::SExt:
      case Instruction::Freeze:
        return zeros(0);
      default:
        return 0;
    }
  }

  /// For an instruction of which some operand has a stride. False if the result has none.
  bool followStride() {
    switch (instruction_.getOpcode()) {
      case Instruction::Add:
        return linear(operands_[0].stride + operands_[1].stride);
      case Instruction::Sub:
        return linear(operands_[0].stride - operands_[1].stride);
      case Instruction::Mul:
        if (constant(1) == nullptr) {
          const int64_t factor = denseFactor(instruction_);
          return factor != 0 && likely(stridedOperand() * factor);
        }
        return isInt<32>(constant(1)->getSExtValue()) &&
               linear(operands_[0].stride * constant(1)->getSExtValue());
      case Instruction::Shl:
        return constant(1) && constant(1)->getZExtValue() < 31 &&
               linear(operands_[0].stride << constant(1)->getZExtValue());
      case Instruction::Or:
        if (cast<PossiblyDisjointInst>(instruction_).isDisjoint())
          return linear(operands_[0].stride + operands_[1].stride);
        [[fallthrough]];
      case Instruction::And:
      case Instruction::Xor:
        return bitwise();
      case Instruction::LShr:
      case Instruction::AShr:
      case Instruction::UDiv:
      case Instruction::SDiv:
      case Instruction::URem:
      case Instruction::SRem:
        return division();
      case Instruction::ZExt:
      case Instruction::SExt:
        return extension();
      case Instruction::Trunc:
      case Instruction::Freeze:
      case Instruction::PtrToInt:
      case Instruction::IntToPtr:
      case Instruction::AddrSpaceCast:
        result_.stride = operands_[0].stride;
        result_.zeros = zerosOfResult();
        return !isa<IntToPtrInst>(instruction_) ||
               instruction_.getOperand(0)->getType()->isIntegerTy(64);
      case Instruction::GetElementPtr:
        return address();
      case Instruction::ICmp:
        return comparison();
      case Instruction::Select:
        return selection();
      default:
        return isa<MinMaxIntrinsic>(instruction_) && likely(stridedOperand());
    }
  }

  bool linear(int64_t stride) {
    result_.stride = stride;
    result_.zeros = zerosOfResult();
    const bool isOr = instruction_.getOpcode() == Instruction::Or;
    result_.widensSigned =
        (isOr || instruction_.hasNoSignedWrap()) &&
        all_of(operands_, [](const Shape& each) { return each.neverWraps() || each.widensSigned; });
    result_.widensUnsigned = (isOr || instruction_.hasNoUnsignedWrap()) &&
                             (constant(1) == nullptr || !constant(1)->isNegative()) &&
                             all_of(operands_, [](const Shape& each) {
                               return each.neverWraps() || each.widensUnsigned;
                             });
    return true;
  }

  /// The stride of the one of two operands that has one, if it rises; else zero.
  int64_t stridedOperand() const {
    return operands_[0].stride * operands_[1].stride == 0
               ? std::max<int64_t>(operands_[0].stride + operands_[1].stride, 0)
               : 0;
  }

  bool likely(int64_t stride, Shape::Check check = Shape::Ends) {
    result_.stride = stride;
    result_.check = check;
    return stridedOperand() != 0;
  }

  /// Finds the longest segments in which an operand is aligned, and `holds` for the bits in which
  /// its lanes differ.
  bool alignedWhere(unsigned operand, function_ref<bool(uint64_t laneBits)> holds) {
    for (unsigned span = result_.span; span > 1 && span * kMostSegments >= lanes_; span /= 2) {
      const Shape shorter = operands_[operand].withSpan(span);
      if (shorter.isAligned() && holds((span - 1) * shorter.stride)) {
        result_.span = span;
        operands_[operand] = shorter;
        return true;
      }
    }
    return false;
  }

  bool bitwise() {
    if (stridedOperand() == 0) return false;
    const unsigned strided = operands_[0].stride != 0 ? 0 : 1;
    const ConstantInt* known = constant(1 - strided);
    const bool isAnd = instruction_.getOpcode() == Instruction::And;
    const unsigned zeros = operands_[1 - strided].zeros;
    const uint64_t mayBeSet = known ? known->getZExtValue() : maskTrailingZeros<uint64_t>(zeros);
    bool keeps = false;
    if (alignedWhere(strided, [&](uint64_t laneBits) {
          const bool isClear = (mayBeSet & laneBits) == 0;
          keeps = isAnd ? known != nullptr && (mayBeSet & laneBits) == laneBits : isClear;
          return keeps || isClear;
        })) {
      result_.stride = keeps ? operands_[strided].stride : 0;
      result_.zeros = zerosOfResult();
      return true;
    }
    const int64_t stride = stridedOperand();
    // The partner in a butterfly.
    if (!isAnd)
      return known == nullptr && operands_[strided].isAligned() && likely(stride, Shape::Disjoint);
    // An index that wraps round at a power of two.
    return (!known || (isMask_64(mayBeSet) && isWorthGuessing(mayBeSet))) && likely(stride);
  }

  /// Whether most segments lie between two multiples of the period.
  bool isWorthGuessing(uint64_t period) const {
    return period >= uint64_t{2} * result_.span * stridedOperand();
  }

  bool division() {
    if (operands_[1].stride != 0) return false;
    const unsigned opcode = instruction_.getOpcode();
    const bool isRemainder = opcode == Instruction::URem || opcode == Instruction::SRem;
    const int64_t stride = operands_[0].stride;
    if (constant(1) == nullptr) return likely(isRemainder ? stride : 0);
    const uint64_t amount = constant(1)->getZExtValue();
    const uint64_t divisor = instruction_.isShift() ? uint64_t{1} << amount % 64 : amount;
    const auto isMultiple = [&](uint64_t laneBits) {
      return divisor % PowerOf2Ceil(laneBits + 1) == 0;
    };
    if (opcode != Instruction::SDiv && opcode != Instruction::SRem && divisor != 0) {
      if (instruction_.isShift() && stride % divisor == 0 && operands_[0].isAligned()) {
        result_.stride = stride >> amount;
        result_.zeros = operands_[0].zeros - amount;
        return true;
      }
      if (alignedWhere(0, isMultiple)) {
        result_.stride = isRemainder ? stride : 0;
        result_.zeros = isRemainder ? std::min(operands_[0].zeros, zerosOf(divisor)) : 0;
        return true;
      }
    }
    return isWorthGuessing(divisor) && likely(isRemainder ? stride : 0);
  }

  bool extension() {
    const Shape& narrow = operands_[0];
    result_.stride = narrow.stride;
    result_.zeros = narrow.zeros;
    const bool isExact =
        narrow.neverWraps() || indexesSmallArray(instruction_) ||
        (extendsWithSign(instruction_, narrow) ? narrow.widensSigned : narrow.widensUnsigned);
    if (!isExact) result_.check = Shape::Ends;
    return true;
  }

  bool address() {
    result_.stride = operands_[0].stride;
    unsigned operand = 1;
    for (auto index = gep_type_begin(instruction_); index != gep_type_end(instruction_); ++index) {
      const int64_t stride = operands_[operand++].stride;
      if (stride == 0) continue;
      const uint64_t size = index.getSequentialElementStride(instruction_.getDataLayout());
      if (!index.getOperand()->getType()->isIntegerTy(64) || size > kLargestStride) return false;
      result_.stride += stride * static_cast<int64_t>(size);
    }
    return true;
  }

  bool comparison() {
    const auto& compare = cast<ICmpInst>(instruction_);
    if (stridedOperand() == 0 || !compare.getOperand(0)->getType()->isIntegerTy()) return false;
    if (compare.isEquality()) return likely(0, Shape::Excludes);
    // As `threadIdx.x < 64`: the lanes lie on one side of a limit that is aligned as they are.
    const unsigned strided = operands_[0].stride != 0 ? 0 : 1;
    const auto predicate = strided == 0 ? compare.getPredicate() : compare.getSwappedPredicate();
    const ConstantInt* known = constant(1 - strided);
    const unsigned zeros = ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate)
                               ? operands_[1 - strided].zeros
                           : known != nullptr ? zerosOf(known->getZExtValue() + 1)
                                              : 0;
    return alignedWhere(strided, [&](uint64_t laneBits) { return Log2_64(laneBits) < zeros; }) ||
           likely(0);
  }

  bool selection() {
    const int64_t first = operands_[1].stride;
    const int64_t second = operands_[2].stride;
    result_.stride = first != 0 ? first : second;
    result_.zeros = zerosOfResult();
    if (first != second) result_.check = Shape::Selects;
    return first == second || first == 0 || second == 0;
  }

  const Instruction& instruction_;
  const unsigned lanes_;
  SmallVector<Shape, 4> operands_;
  Shape result_;
};

/// Whether the result follows from the operands alone.
bool isPure(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr ? call->doesNotAccessMemory() : !instruction.mayReadOrWriteMemory();
}

}  // namespace

Shape Shape::withSpan(unsigned shorter) const {
  Shape result = *this;
  if (shorter < span && stride != 0) result.zeros = std::min(zeros, zerosOf(shorter * stride));
  result.span = shorter;
  return result;
}

bool Shape::isAligned() const {
  return stride > 0 && isPowerOf2_64(stride) && zeros >= Log2_64(span * stride);
}

Shape join(Shape first, Shape second) {
  if (first.kind == Shape::Unknown) std::swap(first, second);
  if (first.kind == Shape::Unknown) return first;
  if (second.kind == Shape::Unknown) second = first;
  if (!first.hasBases() || !second.hasBases() || first.stride != second.stride)
    return Shape::varying();
  const unsigned span = std::min(first.span, second.span);
  return {.kind = std::max(first.kind, second.kind),
          .span = span,
          .stride = first.stride,
          .zeros = std::min(first.withSpan(span).zeros, second.withSpan(span).zeros)};
}

bool extendsWithSign(const Instruction& extension, const Shape& operand) {
  if (isa<SExtInst>(extension)) return true;
  if (operand.neverWraps() || operand.widensUnsigned) return false;
  return extension.hasNonNeg() || indexesSmallArray(extension);
}

Shape shapeOf(const Instruction& instruction, unsigned lanes,
              function_ref<Shape(const Value*)> shapeOfOperand) {
  if (const auto* local = dyn_cast<AllocaInst>(&instruction)) {
    if (local->hasMetadata(kInterleaved)) return Shape::uniform(lanes);
    const uint64_t bytes = *local->getAllocationSize(instruction.getDataLayout());
    return {.kind = Shape::Strided,
            .span = lanes,
            .stride = static_cast<int64_t>(alignTo(bytes, local->getAlign()))};
  }
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    const Shape address = shapeOfOperand(load->getPointerOperand());
    const bool isFlat =
        address.kind == Shape::Strided && address.stride == 0 &&
        (address.span == lanes || (load->isSimple() && load->getType()->isIntOrPtrTy()));
    return isFlat ? Shape::uniform(address.span) : Shape::varying();
  }
  const StringRef name = passes::calleeName(instruction);
  if (name == kVotes || name == kGroup || name == kCount || name == "llvm.readcyclecounter")
    return Shape::uniform(lanes);
  if (isQuestion(instruction)) {
    const Shape likely = shapeOfOperand(instruction.getOperand(0));
    if (!name.starts_with(kAsGuessed) || !likely.hasBases()) return Shape::uniform(lanes);
    return {.kind = Shape::Strided, .span = likely.span, .stride = likely.stride};
  }
  if (name == kOfferOf) {
    return shapeOfOperand(instruction.getOperand(1)).isUniform(lanes) ? Shape::uniform(lanes)
                                                                      : Shape::varying();
  }
  if (!isPure(instruction)) return Shape::varying();

  SmallVector<Shape, 4> operands;
  for (const Value* operand : instruction.operand_values()) {
    operands.push_back(shapeOfOperand(operand));
    if (!operands.back().hasBases()) return Shape::varying();
  }
  return Rules(instruction, lanes, operands).run();
}

}  // namespace hipspire::vectorise
