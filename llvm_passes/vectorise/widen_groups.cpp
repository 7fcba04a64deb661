// An array of structures, as float4 is: each member is a strided access, but the members of one
// structure together cover its memory. They become one wide access and shuffles.

#include <llvm/Analysis/VectorUtils.h>

#include "llvm_passes/vectorise/widener.h"

using namespace llvm;

namespace hipspire::vectorise {
namespace {

constexpr int64_t kMostMembers = 8;
constexpr unsigned kFurthestMember = 64;

std::pair<const Value*, int64_t> structureAndOffset(const Instruction& access) {
  APInt offset(64, 0);
  const Value* structure = getLoadStorePointerOperand(&access)->stripAndAccumulateConstantOffsets(
      access.getDataLayout(), offset, true);
  return {structure, offset.getSExtValue()};
}

/// The accesses from `first` on that fill `stride` bytes, by address. None if there is a gap.
SmallVector<Instruction*> membersFrom(Instruction& first, int64_t stride) {
  Type* type = getLoadStoreType(&first);
  const auto bytes = static_cast<int64_t>(first.getDataLayout().getTypeStoreSize(type));
  const auto count = static_cast<size_t>(stride / bytes);
  std::map<int64_t, Instruction*> found;
  Instruction* next = &first;
  for (unsigned seen = 0; next != nullptr && found.size() < count && seen < kFurthestMember;
       next = next->getNextNode(), ++seen) {
    if (next->getOpcode() == first.getOpcode() && !next->isVolatile() && !next->isAtomic() &&
        getLoadStoreType(next) == type &&
        structureAndOffset(*next).first == structureAndOffset(first).first &&
        found.emplace(structureAndOffset(*next).second, next).second) {
      continue;
    }
    if (isa<LoadInst>(first) ? next->mayWriteToMemory() : next->mayReadOrWriteMemory()) break;
  }
  SmallVector<Instruction*> members;
  for (const auto& [offset, member] : found) {
    if (offset != found.begin()->first + static_cast<int64_t>(members.size()) * bytes) return {};
    members.push_back(member);
  }
  return members.size() == count ? members : SmallVector<Instruction*>();
}

}  // namespace

bool Widener::widenInGroup(Instruction& access) {
  Value* pointer = getLoadStorePointerOperand(&access);
  const Shape address = shape(pointer);
  const int64_t bytes = bytesOf(access);
  if (!groups_.contains(&access)) {
    if (address.kind != Shape::Strided || bytes == 0 || !canMask(access) ||
        address.stride <= bytes || address.stride > kMostMembers * bytes ||
        address.stride % bytes != 0) {
      return false;
    }
    const SmallVector<Instruction*> members = membersFrom(access, address.stride);
    for (Instruction* member : members) groups_[member] = members;
    if (members.empty()) return false;
  }
  // Loads happen at the first member, and stores at the last.
  const SmallVector<Instruction*> members = groups_[&access];
  const bool isLoad = isa<LoadInst>(access);
  if (any_of(members, [&](Instruction* other) {
        return isLoad ? other->comesBefore(&access) : access.comesBefore(other);
      }))
    return true;

  const unsigned count = members.size();
  Type* type = getLoadStoreType(&access);
  const auto owners = createReplicatedMask(count, address.span);
  SmallVector<SmallVector<Value*>> loaded(count);
  for (unsigned lane = 0; lane < lanes_; lane += address.span) {
    Value* start = builder_.CreateConstGEP1_64(type, baseAt(pointer, lane),
                                               members.begin() - find(members, &access));
    const Run run{start, segmentOf(mask_, lane, address.span), owners};
    if (isLoad) {
      Value* all = loadRun(type, run);
      for (unsigned member = 0; member < count; ++member)
        loaded[member].push_back(
            builder_.CreateShuffleVector(all, createStrideMask(member, count, address.span)));
      continue;
    }
    SmallVector<Value*> stored;
    for (Instruction* member : members)
      stored.push_back(segmentOf(vectorOf(member->getOperand(0)), lane, address.span));
    storeRun(
        builder_.CreateShuffleVector(joined(stored), createInterleaveMask(address.span, count)),
        run);
  }
  for (unsigned member = 0; isLoad && member < count; ++member)
    values_[members[member]].vector = joined(loaded[member]);
  return true;
}

}  // namespace hipspire::vectorise
