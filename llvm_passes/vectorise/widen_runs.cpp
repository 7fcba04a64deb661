// Accesses to a run of memory under a mask. Without mask registers a masked instruction is dear: on
// AMD's processors a stream of them takes four times as long as plain ones. So it is a last resort.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

#include "llvm_passes/vectorise/primitives.h"
#include "llvm_passes/vectorise/widener.h"

using namespace llvm;

namespace hipspire::vectorise {
namespace {

// The first lane may be inactive, and so its address anything.
constexpr Align kUnaligned = Align::Constant<1>();

constexpr uint64_t kPageBytes = 4096;

bool isFull(const Value* mask) {
  return isa<Constant>(mask) && cast<Constant>(mask)->isAllOnesValue();
}

Value* maskOfElements(IRBuilderBase& builder, const Run& run) {
  SmallVector<int> owners(run.owners);
  const auto lanes = static_cast<int>(cast<FixedVectorType>(run.mask->getType())->getNumElements());
  std::replace(owners.begin(), owners.end(), Run::kGap, lanes);
  return builder.CreateShuffleVector(run.mask, Constant::getNullValue(run.mask->getType()), owners);
}

}  // namespace

Value* Widener::isAllSet(Value* mask) {
  if (isa<Constant>(mask)) return builder_.getInt1(isFull(mask));
  return builder_.CreateIsNull(builder_.CreateNot(bitsOf(mask)));
}

/// Only one thread touches a block's shared memory, which has margins. So it can read a whole run,
/// and put back what it does not change.
bool Widener::blendsAt(const Value* pointer) const {
  return !module_.machine.hasMaskRegisters &&
         pointer->getType()->getPointerAddressSpace() == passes::kShared;
}

bool Widener::canMask(const Instruction& access) const {
  return blendsAt(getLoadStorePointerOperand(&access)) ||
         8 * bytesOf(access) >= module_.machine.narrowestMaskedBits;
}

/// The run of a segment with no active lane may lie anywhere.
Value* Widener::startInShared(const Run& run) {
  if (isFull(run.mask) || run.mask->getType() == mask_->getType()) return run.start;
  return builder_.CreateSelect(
      builder_.CreateIsNotNull(bitsOf(run.mask)), run.start,
      loadFromBlock(builder_, warp(), offsetof(CpuBlock, shared), run.start->getType()));
}

/// Whether all its lanes are active, or it lies in one page with an element of one that is.
Value* Widener::isReadable(const Run& run, Type* elements) {
  // LLVM knows the size of a local array, and would take a longer load to be of something else.
  const bool isNoLocal = run.start->getType()->getPointerAddressSpace() == passes::kGlobal ||
                         isa<LoadInst>(getUnderlyingObject(run.start));
  if (isFull(run.mask) || !isNoLocal) return isAllSet(run.mask);
  const uint64_t bytes = vector_.getDataLayout().getTypeStoreSize(elements);
  Value* address = builder_.CreateFreeze(builder_.CreatePtrToInt(run.start, builder_.getInt64Ty()));
  Value* isInOnePage = builder_.CreateICmpULE(builder_.CreateAnd(address, kPageBytes - 1),
                                              builder_.getInt64(kPageBytes - bytes));
  // Of all lanes one is always active, or the block would have been skipped.
  if (run.mask->getType() != mask_->getType())
    isInOnePage = builder_.CreateAnd(isInOnePage, builder_.CreateIsNotNull(bitsOf(run.mask)));
  return builder_.CreateOr(isInOnePage, isAllSet(run.mask));
}

Value* Widener::loadRun(Type* element, const Run& run) {
  auto* type = FixedVectorType::get(element, run.owners.size());
  if (blendsAt(run.start)) return builder_.CreateAlignedLoad(type, startInShared(run), kUnaligned);
  const auto masked = [&]() -> Value* {
    return builder_.CreateMaskedLoad(type, run.start, kUnaligned, maskOfElements(builder_, run),
                                     Constant::getNullValue(type));
  };
  // A gap between two lanes can be read, but one after the last may be on another page.
  const size_t beyond = find_if(reverse(run.owners), [](int lane) { return lane != Run::kGap; }) -
                        run.owners.rbegin();
  if (module_.machine.hasMaskRegisters && (!isFull(run.mask) || beyond != 0)) return masked();
  const auto whole = [&]() -> Value* {
    if (beyond == 0) return builder_.CreateAlignedLoad(type, run.start, kUnaligned);
    const unsigned half = run.owners.size() / 2;
    auto* halves = FixedVectorType::get(element, half);
    Value* upper = builder_.CreateConstGEP1_64(element, run.start, half - beyond);
    SmallVector<int> places(createSequentialMask(0, half, 0));
    append_range(places, createSequentialMask(half + beyond, half - beyond, beyond));
    return builder_.CreateShuffleVector(builder_.CreateAlignedLoad(halves, run.start, kUnaligned),
                                        builder_.CreateAlignedLoad(halves, upper, kUnaligned),
                                        places);
  };
  return choose(isReadable(run, type), whole, masked);
}

void Widener::storeRun(Value* elements, const Run& run) {
  const auto whole = [&]() -> Value* {
    builder_.CreateAlignedStore(elements, run.start, kUnaligned);
    return nullptr;
  };
  const auto masked = [&]() -> Value* {
    Value* mask = maskOfElements(builder_, run);
    if (!blendsAt(run.start)) {
      builder_.CreateMaskedStore(elements, run.start, kUnaligned, mask);
      return nullptr;
    }
    Value* start = startInShared(run);
    Value* old = builder_.CreateAlignedLoad(elements->getType(), start, kUnaligned);
    builder_.CreateAlignedStore(builder_.CreateSelect(mask, elements, old), start, kUnaligned);
    return nullptr;
  };
  const bool isWorthTesting =
      !is_contained(run.owners, Run::kGap) &&
      (isFull(run.mask) || !(module_.machine.hasMaskRegisters || blendsAt(run.start)));
  choose(isWorthTesting ? isAllSet(run.mask) : builder_.getFalse(), whole, masked);
}

}  // namespace hipspire::vectorise
