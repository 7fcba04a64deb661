// One variable index keeps a whole object in memory, even if it only picks one of two elements of a
// member. Where each index into an object is proven to have a few values, its accesses become
// choices between fixed places, and all its members can then live in registers.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

#include "llvm_passes/frontend/passes.h"
#include "llvm_passes/support/debug_info.h"
#include "llvm_passes/support/ir.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

constexpr uint64_t kMostChoices = 4;
/// A larger object would not fit into registers.
constexpr uint64_t kMaxObjectBytes = 512;

/// `start + index * step` bytes into an object, for an index below `choices`.
struct Place {
  int64_t start = 0;
  Value* index = nullptr;
  int64_t step = 0;
  uint64_t choices = 1;
};

using Accesses = SmallVector<std::pair<Instruction*, Place>>;

std::optional<Place> advance(Place place, const GetElementPtrInst& element) {
  const DataLayout& layout = element.getDataLayout();
  const unsigned width = layout.getIndexTypeSizeInBits(element.getType());
  MapVector<Value*, APInt> variables;
  APInt constant(width, 0);
  if (!element.collectOffset(layout, width, variables, constant)) return std::nullopt;
  place.start += constant.getSExtValue();
  for (const auto& [index, step] : variables) {
    const APInt largest = APIntOps::umin(computeKnownBits(index, layout).getMaxValue(),
                                         computeConstantRange(index, false).getUnsignedMax());
    if (place.index != nullptr || largest.uge(kMostChoices) || largest.isNegative())
      return std::nullopt;
    place = {place.start, index, step.getSExtValue(), largest.getZExtValue() + 1};
  }
  return place;
}

bool staysWithin(const Place& place, Instruction& access, int64_t objectBytes) {
  const auto bytes =
      static_cast<int64_t>(access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)));
  const int64_t last = place.start + place.step * static_cast<int64_t>(place.choices - 1);
  return std::min(place.start, last) >= 0 && std::max(place.start, last) + bytes <= objectBytes;
}

/// Finds those with an index. False if the object has to stay in memory anyway.
bool findAccesses(Value& pointer, const Place& place, int64_t objectBytes, Accesses& accesses) {
  return all_of(pointer.uses(), [&](Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    if (isa<AddrSpaceCastInst>(user)) return findAccesses(*user, place, objectBytes, accesses);
    if (const auto* element = dyn_cast<GetElementPtrInst>(user)) {
      const std::optional<Place> next = advance(place, *element);
      return next && findAccesses(*user, *next, objectBytes, accesses);
    }
    if (user->isVolatile() || user->isAtomic()) return false;
    if (isa<LoadInst>(user) ||
        (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex())) {
      if (place.index != nullptr) accesses.emplace_back(user, place);
      return staysWithin(place, *user, objectBytes);
    }
    return place.index == nullptr && (user->isLifetimeStartOrEnd() || isa<MemIntrinsic>(user));
  });
}

void choose(Instruction& access, const Place& place, AllocaInst& object) {
  IRBuilder<> builder(&access);
  auto* store = dyn_cast<StoreInst>(&access);
  Value* chosen = nullptr;
  for (uint64_t i = 0; i < place.choices; ++i) {
    const uint64_t offset = place.start + place.step * i;
    const Align alignment = commonAlignment(object.getAlign(), offset);
    Value* address = offsetBy(builder, &object, offset);
    Value* held = builder.CreateAlignedLoad(getLoadStoreType(&access), address, alignment);
    Value* isMeant = builder.CreateICmpEQ(place.index, ConstantInt::get(place.index->getType(), i));
    if (store != nullptr) {
      builder.CreateAlignedStore(builder.CreateSelect(isMeant, store->getValueOperand(), held),
                                 address, alignment);
    } else {
      chosen = i == 0 ? held : builder.CreateSelect(isMeant, held, chosen);
    }
  }
  replaceAndErase(access, chosen);
}

}  // namespace

void chooseAmongElements(Module& module) {
  for (AllocaInst* object : collect<AllocaInst>(module)) {
    const std::optional<TypeSize> bytes = object->getAllocationSize(module.getDataLayout());
    Accesses accesses;
    if (object->getFunction()->hasFnAttribute(kUnoptimisedAttribute) || !bytes ||
        *bytes > kMaxObjectBytes ||
        !findAccesses(*object, {}, static_cast<int64_t>(*bytes), accesses)) {
      continue;
    }
    // An index may be what another of these accesses loads.
    SmallVector<WeakTrackingVH> indices;
    for (const auto& [access, place] : accesses) indices.emplace_back(place.index);
    for (auto [each, index] : zip(accesses, indices)) {
      each.second.index = index;
      choose(*each.first, each.second, *object);
    }
  }
}

}  // namespace hipspire::passes
