// Loads, stores and atomics. Strided addresses make plain vector accesses; only the rest gather.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include "llvm_passes/vectorise/passes.h"
#include "llvm_passes/vectorise/primitives.h"
#include "llvm_passes/vectorise/widener.h"

using namespace llvm;

namespace hipspire::vectorise {
namespace {

/// Up to this many elements from one lane to the next, a wide access and a shuffle beat a gather.
constexpr int64_t kLargestStep = 4;
constexpr int64_t kCacheLineBytes = 64;
constexpr size_t kMostPrefetches = 8;

Type* typeOf(const Instruction& access) {
  return isa<LoadInst>(access) ? access.getType() : access.getOperand(0)->getType();
}

/// What leaves memory as it is. Null for an operation that lanes cannot combine among themselves.
Constant* identityOf(const AtomicRMWInst& update) {
  Type* type = update.getType();
  const unsigned bits = type->getScalarSizeInBits();
  switch (update.getOperation()) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Or:
    case AtomicRMWInst::Xor:
    case AtomicRMWInst::UMax:
      return Constant::getNullValue(type);
    case AtomicRMWInst::And:
    case AtomicRMWInst::UMin:
      return Constant::getAllOnesValue(type);
    case AtomicRMWInst::Max:
      return ConstantInt::get(type, APInt::getSignedMinValue(bits));
    case AtomicRMWInst::Min:
      return ConstantInt::get(type, APInt::getSignedMaxValue(bits));
    case AtomicRMWInst::FAdd:
      return ConstantFP::getNegativeZero(type);
    default:
      return nullptr;
  }
}

Value* combine(IRBuilderBase& builder, const AtomicRMWInst& update, Value* lanes) {
  switch (update.getOperation()) {
    case AtomicRMWInst::Add:
      return builder.CreateAddReduce(lanes);
    case AtomicRMWInst::And:
      return builder.CreateAndReduce(lanes);
    case AtomicRMWInst::Or:
      return builder.CreateOrReduce(lanes);
    case AtomicRMWInst::Xor:
      return builder.CreateXorReduce(lanes);
    case AtomicRMWInst::Max:
    case AtomicRMWInst::UMax:
      return builder.CreateIntMaxReduce(lanes, update.getOperation() == AtomicRMWInst::Max);
    case AtomicRMWInst::Min:
    case AtomicRMWInst::UMin:
      return builder.CreateIntMinReduce(lanes, update.getOperation() == AtomicRMWInst::Min);
    default:
      CallInst* sum = builder.CreateFAddReduce(identityOf(update), lanes);
      sum->setHasAllowReassoc(true);  // atomics come in any order
      return sum;
  }
}

/// For an index into a small array: a value and a constant, whose sum is the index's lower half.
std::pair<Value*, int64_t> withoutSmallAddend(Value* index) {
  using namespace PatternMatch;
  Value* rest = nullptr;
  const APInt* addend = nullptr;
  if (match(index, m_ZExtOrSExt(m_AddLike(m_Value(rest), m_APInt(addend)))) &&
      addend->getBitWidth() == 32 && addend->isSignedIntN(16)) {
    return {rest, addend->getSExtValue()};
  }
  return {index, 0};
}

/// LLVM would widen the indices of a plain address, and hoist them far from the gather.
Value* elementsAt(IRBuilderBase& builder, Value* start, Value* indices, uint64_t scale) {
  Type* type = indices->getType()->getWithNewType(start->getType());
  CallInst* addresses = callPure(builder, kElements + passes::printed(*type), type,
                                 {start, indices, builder.getInt64(scale)});
  addresses->getCalledFunction()->setConvergent();
  return addresses;
}

}  // namespace

int64_t Widener::bytesOf(const Instruction& access) {
  const uint64_t bits = access.getDataLayout().getTypeSizeInBits(typeOf(access));
  const bool isElement = !typeOf(access)->isAggregateType() && isPowerOf2_64(bits) && bits <= 64;
  return isElement ? static_cast<int64_t>(bits / 8) : 0;
}

Value* Widener::joined(ArrayRef<Value*> segments) {
  return segments.size() == 1 ? segments[0] : concatenateVectors(builder_, segments);
}

/// Asks for what the same access will need next: in the next round of a grid-stride loop, or else a
/// little further along its row.
void Widener::prefetch(Instruction& access) {
  Value* pointer = getLoadStorePointerOperand(&access);
  const Shape address = shape(pointer);
  const Loop* loop = order_.loops.getLoopFor(access.getParent());
  const bool isWorthIt =
      loop != nullptr ? any_of(*loop->getLoopLatch(), isStep) : module_.hasShortRows;
  if (!isWorthIt || address.stride <= 0 ||
      pointer->getType()->getPointerAddressSpace() != passes::kGlobal ||
      prefetched_.size() >= kMostPrefetches ||
      !prefetched_.insert(pointer->stripInBoundsConstantOffsets()).second) {
    return;
  }
  const auto word = [&](size_t member) {
    return builder_.CreateZExt(loadFromBlock(builder_, warp(), member, builder_.getInt32Ty()),
                               builder_.getInt64Ty());
  };
  Value* blocks = loop != nullptr ? word(offsetof(CpuBlock, gridSize)) : builder_.getInt64(2);
  Value* distance = builder_.CreateMul(builder_.CreateMul(blocks, word(offsetof(CpuBlock, size))),
                                       builder_.getInt64(address.stride));
  // The second level can wait for more lines at once.
  Value* locality = builder_.getInt32(loop != nullptr ? 2 : 3);
  for (unsigned lane = 0; lane < lanes_; lane += address.span) {
    Value* ahead = builder_.CreatePtrAdd(baseAt(pointer, lane), distance);
    for (int64_t offset = 0; offset < address.span * address.stride; offset += kCacheLineBytes) {
      builder_.CreateIntrinsic(Intrinsic::prefetch, ahead->getType(),
                               {builder_.CreatePtrAdd(ahead, builder_.getInt64(offset)),
                                builder_.getInt32(0), locality, builder_.getInt32(1)});
    }
  }
}

Value* Widener::segmentOf(Value* vector, unsigned lane, unsigned span) {
  return builder_.CreateShuffleVector(vector, createSequentialMask(lane, span, 0));
}

/// Loads for the segment that starts at this lane, whose lanes all have one address.
Value* Widener::loadOnce(LoadInst& load, unsigned lane) {
  Value* address = baseAt(load.getPointerOperand(), lane);
  const unsigned span = shape(load.getPointerOperand()).span;
  if (span < lanes_) {
    // A segment with no active lane may have any address.
    Value* harmless = builder_.CreateAddrSpaceCast(warp(), address->getType());
    address = builder_.CreateSelect(builder_.CreateIsNotNull(bitsOf(segmentOf(mask_, lane, span))),
                                    address, harmless);
  }
  auto* copy = cast<LoadInst>(cloneWith(load, {address}));
  if (span < lanes_) {
    copy->setAlignment(Align(1));
    copy->dropUnknownNonDebugMetadata();
  }
  return copy;
}

bool Widener::isDense(const Instruction& access) const {
  const Shape address = shape(getLoadStorePointerOperand(&access));
  const int64_t bytes = bytesOf(access);
  if (!address.hasBases() || bytes == 0 || address.stride % bytes != 0) return false;
  const int64_t step = address.stride / bytes;
  if (step == 0) return isa<LoadInst>(access);
  return step == 1 || step == -1 || (canMask(access) && step > 0 && step <= kLargestStep);
}

bool Widener::isMaskedInPlace(const Instruction& access) const {
  const Shape address = shape(getLoadStorePointerOperand(&access));
  return module_.machine.hasMaskRegisters && !access.isAtomic() && address.kind == Shape::Strided &&
         address.stride != 0 && isDense(access);
}

/// `stored` is null for a load, and the result for a store.
Value* Widener::accessSegment(Instruction& access, Value* start, Value* mask, Value* stored) {
  const Shape address = shape(getLoadStorePointerOperand(&access));
  const int64_t step = address.stride / bytesOf(access);
  // For each element of the memory from the lowest address on, its lane; and the other way round.
  SmallVector<int> lanes(address.span * std::abs(step), Run::kGap);
  SmallVector<int> elements;
  for (int lane = 0; lane < static_cast<int>(address.span); ++lane) {
    elements.push_back(static_cast<int>(step > 0 ? lane * step : address.span - 1 - lane));
    lanes[elements.back()] = lane;
  }
  if (step < 0)
    start = builder_.CreateConstGEP1_64(typeOf(access), start, 1 - int64_t{address.span});
  const Run run{start, mask, lanes};
  if (stored == nullptr)
    return builder_.CreateShuffleVector(loadRun(typeOf(access), run), elements);
  storeRun(builder_.CreateShuffleVector(stored, lanes), run);
  return nullptr;
}

Value* Widener::accessSegments(Instruction& access, Value* mask) {
  Value* pointer = getLoadStorePointerOperand(&access);
  const Shape address = shape(pointer);
  Value* stored = isa<StoreInst>(access) ? vectorOf(access.getOperand(0)) : nullptr;
  SmallVector<Value*> parts;
  for (unsigned lane = 0; lane < lanes_; lane += address.span) {
    parts.push_back(
        address.stride == 0
            ? loadOnce(cast<LoadInst>(access), lane)
            : accessSegment(access, baseAt(pointer, lane), segmentOf(mask, lane, address.span),
                            stored != nullptr ? segmentOf(stored, lane, address.span) : nullptr));
  }
  prefetch(access);
  if (stored != nullptr) return nullptr;
  if (address.stride == 0) return vectorOfBases(parts, 0);
  return joined(parts);
}

/// A gather takes twice as many offsets of 32 bits as it does pointers.
Value* Widener::narrowAddresses(Value* pointer) {
  MapVector<Value*, APInt> terms;
  APInt constant(64, 0);
  Value* base = pointer;
  for (auto* step = dyn_cast<GEPOperator>(base); step != nullptr && !isUniform(base);
       step = dyn_cast<GEPOperator>(base)) {
    step->collectOffset(vector_.getDataLayout(), 64, terms, constant);
    base = step->getPointerOperand();
  }
  if (!isUniform(base)) return vectorOf(pointer);
  const bool isSmallArray = base->getType()->getPointerAddressSpace() == passes::kShared ||
                            isa<AllocaInst>(getUnderlyingObject(base));
  Value* start = builder_.CreatePtrAdd(baseAt(base, 0), builder_.getInt(constant));
  for (const auto& [index, scale] : terms) {
    if (!index->getType()->isIntegerTy(64)) return vectorOf(pointer);
    if (isUniform(index))
      start = builder_.CreatePtrAdd(start,
                                    builder_.CreateMul(baseAt(index, 0), builder_.getInt(scale)));
  }
  terms.remove_if([&](const auto& term) { return isUniform(term.first); });
  Type* words = vectorType(builder_.getInt32Ty());
  if (isSmallArray) {
    Value* offsets = Constant::getNullValue(words);
    for (const auto& [index, scale] : terms) {
      // Neighbours then share one vector of offsets.
      const auto [common, distance] = withoutSmallAddend(index);
      start = builder_.CreatePtrAdd(start, builder_.getInt(scale * distance));
      offsets = builder_.CreateAdd(
          offsets, builder_.CreateMul(builder_.CreateZExtOrTrunc(vectorOf(common), words),
                                      splat(builder_.getInt(scale.trunc(32)))));
    }
    return elementsAt(builder_, start, offsets, 1);
  }
  const auto* index = terms.size() == 1 ? dyn_cast<CastInst>(terms.front().first) : nullptr;
  if (!isa_and_present<ZExtInst, SExtInst>(index) || !index->getSrcTy()->isIntegerTy(32) ||
      !terms.front().second.isStrictlyPositive()) {
    return vectorOf(pointer);
  }
  const uint64_t scale = terms.front().second.getZExtValue();
  Value* indices = vectorOf(index->getOperand(0));
  if (isa<SExtInst>(index) || index->hasNonNeg())
    return elementsAt(builder_, start, indices, scale);
  // Offsets have a sign, so an unsigned one counts from the middle of its range.
  constexpr uint64_t kMiddle = uint64_t{1} << 31;
  return elementsAt(builder_, builder_.CreatePtrAdd(start, builder_.getInt64(kMiddle * scale)),
                    builder_.CreateXor(indices, kMiddle), scale);
}

void lowerElements(Module& module) {
  for (CallInst* addresses : passes::collect<CallInst>(module)) {
    if (!passes::calleeName(*addresses).starts_with(kElements)) continue;
    IRBuilder<> builder(addresses);
    Type* element = ArrayType::get(builder.getInt8Ty(),
                                   cast<ConstantInt>(addresses->getArgOperand(2))->getZExtValue());
    passes::replaceAndErase(
        *addresses, builder.CreateGEP(element, builder.CreateFreeze(addresses->getArgOperand(0)),
                                      addresses->getArgOperand(1)));
  }
}

Value* Widener::accessScattered(Instruction& access) {
  const int64_t bytes = bytesOf(access);
  const Align alignment = getLoadStoreAlignment(&access);
  const bool isStore = isa<StoreInst>(access);
  if (isStore ? !module_.machine.scatters || bytes < 4
              : !module_.machine.gathers || bytes == 0 || (bytes < 4 && alignment < bytes)) {
    return forEachLane(access);
  }
  Value* addresses = narrowAddresses(getLoadStorePointerOperand(&access));
  if (isStore) {
    builder_.CreateMaskedScatter(vectorOf(access.getOperand(0)), addresses, alignment, mask_);
    return nullptr;
  }
  Type* type = vectorType(access.getType());
  if (bytes >= 4)
    return builder_.CreateMaskedGather(type, addresses, alignment, mask_,
                                       Constant::getNullValue(type));

  // There is no gather of less than a word, so this reads the aligned word around each element.
  Type* words = vectorType(builder_.getInt32Ty());
  Value* numbers = builder_.CreatePtrToInt(addresses, vectorType(builder_.getInt64Ty()));
  Value* aligned =
      builder_.CreateIntToPtr(builder_.CreateAnd(numbers, ~uint64_t{3}), addresses->getType());
  Value* loaded =
      builder_.CreateMaskedGather(words, aligned, Align(4), mask_, Constant::getNullValue(words));
  Value* shift = builder_.CreateShl(builder_.CreateAnd(builder_.CreateTrunc(numbers, words), 3), 3);
  return builder_.CreateBitCast(builder_.CreateTrunc(builder_.CreateLShr(loaded, shift),
                                                     vectorType(builder_.getIntNTy(8 * bytes))),
                                type);
}

Value* Widener::widenAccess(Instruction& access) {
  Value* pointer = getLoadStorePointerOperand(&access);
  if (isUniform(pointer) && (isUniform(access.getOperand(0)) || bytesOf(access) != 0)) {
    // Only a store gets here. The last active lane's value stays.
    Value* value = access.getOperand(0);
    Value* stored = isUniform(value) ? baseAt(value, 0) : nullptr;
    if (stored == nullptr) {
      Value* above =
          builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, bitsOf(mask_), builder_.getTrue());
      stored =
          builder_.CreateExtractElement(vectorOf(value), builder_.CreateXor(above, lanes_ - 1));
    }
    cloneWith(access, {stored, baseAt(pointer, 0)});
    return nullptr;
  }
  if (access.isAtomic()) return forEachLane(access);

  // A masked access cannot be volatile, so fences keep it in its place.
  const auto keepOrder = [&] {
    if (access.isVolatile())
      builder_.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  };
  keepOrder();
  Value* guard = isDense(access) ? guardOf(pointer) : builder_.getFalse();
  Value* mask = mask_;
  if (shape(pointer).stride != 0 && !canMask(access)) {
    mask = ConstantInt::getTrue(mask_->getType());
    guard = builder_.CreateAnd(guard, isAllSet(mask_));
  }
  Value* result = choose(
      guard, [&] { return accessSegments(access, mask); }, [&] { return accessScattered(access); });
  keepOrder();
  return result;
}

/// As when a block adds its histogram to the grid's.
bool Widener::addsToNeighbours(const AtomicRMWInst& update) const {
  const Shape address = shape(update.getPointerOperand());
  return is_contained({AtomicRMWInst::Add, AtomicRMWInst::FAdd}, update.getOperation()) &&
         update.use_empty() && update.getType()->getPrimitiveSizeInBits() == 32 &&
         update.getPointerAddressSpace() == passes::kGlobal && address.hasBases() &&
         address.stride == 4 && address.span == lanes_ && module_.machine.gathers;
}

/// A locked instruction costs the same for 16 bytes as for 4.
Value* Widener::addInQuads(AtomicRMWInst& update) {
  constexpr unsigned kQuad = 4;
  constexpr Align kAlignment = Align::Constant<16>();
  Value* start = baseAt(update.getPointerOperand(), 0);
  Value* terms = vectorOf(update.getValOperand());
  Value* misalignment = builder_.CreateAnd(builder_.CreatePtrToInt(start, builder_.getInt64Ty()),
                                           kAlignment.value() - 1);
  Value* fits = builder_.CreateAnd(
      {guardOf(update.getPointerOperand()), builder_.CreateIsNull(misalignment), isAllSet(mask_)});
  const auto inQuads = [&]() -> Value* {
    Type* bits = builder_.getInt128Ty();
    for (unsigned lane = 0; lane < lanes_; lane += kQuad) {
      Value* address = builder_.CreateConstGEP1_64(update.getType(), start, lane);
      Value* part = segmentOf(terms, lane, kQuad);
      BasicBlock* again = appendBlock();
      BasicBlock* done = appendBlock();
      builder_.CreateBr(again);
      builder_.SetInsertPoint(again);
      Value* old = builder_.CreateAlignedLoad(part->getType(), address, kAlignment, true);
      Value* sum = update.isFloatingPointOperation() ? builder_.CreateFAdd(old, part)
                                                     : builder_.CreateAdd(old, part);
      Value* swap = builder_.CreateAtomicCmpXchg(address, builder_.CreateBitCast(old, bits),
                                                 builder_.CreateBitCast(sum, bits), kAlignment,
                                                 update.getOrdering(), AtomicOrdering::Monotonic);
      builder_.CreateCondBr(builder_.CreateExtractValue(swap, 1), done, again);
      builder_.SetInsertPoint(done);
    }
    return nullptr;
  };
  return choose(fits, inQuads, [&]() -> Value* {
    forEachLane(update);
    return nullptr;
  });
}

/// Lanes that update one address make a single atomic, where their results allow that.
Value* Widener::widenAtomic(AtomicRMWInst& update) {
  Value* value = update.getValOperand();
  Constant* identity = identityOf(update);
  const bool counts = update.getOperation() == AtomicRMWInst::Add && isUniform(value);
  if (addsToNeighbours(update)) return addInQuads(update);
  if (!isUniform(update.getPointerOperand()) || identity == nullptr ||
      !(update.use_empty() || counts))
    return forEachLane(update);
  Value* address = baseAt(update.getPointerOperand(), 0);
  if (!counts) {
    cloneWith(update,
              {address, combine(builder_, update, blend(mask_, vectorOf(value), splat(identity)))});
    return nullptr;
  }
  const auto times = [&](Value* bits, Value* amount) {
    Value* lanes = builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, bits);
    return builder_.CreateMul(builder_.CreateZExtOrTrunc(lanes, amount->getType()), amount);
  };
  Value* active = builder_.CreateZExt(bitsOf(mask_), builder_.getInt32Ty());
  Value* old = cloneWith(update, {address, times(active, baseAt(value, 0))});
  SmallVector<uint32_t> earlier;
  for (unsigned lane = 0; lane < lanes_; ++lane) earlier.push_back((1U << lane) - 1);
  Value* before =
      builder_.CreateAnd(splat(active), ConstantDataVector::get(update.getContext(), earlier));
  return builder_.CreateAdd(splat(old), times(before, vectorOf(value)));
}

}  // namespace hipspire::vectorise
