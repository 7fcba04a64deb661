// LLVM writes an `int` index that comes from 64-bit arithmetic as a shift up and a shift down, with
// the additions in between. No stride survives that, so it becomes an extension again.

#include <llvm/IR/PatternMatch.h>

#include "llvm_passes/vectorise/passes.h"
#include "llvm_passes/vectorise/primitives.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace hipspire::vectorise {
namespace {

constexpr unsigned kHalf = 32;
constexpr unsigned kDeepestSum = 4;

/// The upper half of a value whose lower half is zero; null if that is not plain to see.
Value* upperHalf(IRBuilder<>& builder, Value* value, unsigned depth = 0) {
  Type* word = builder.getInt32Ty();
  Value* first = nullptr;
  Value* second = nullptr;
  const APInt* number = nullptr;
  if (match(value, m_APInt(number)) && number->countr_zero() >= kHalf)
    return builder.getInt(number->extractBits(kHalf, kHalf));
  if (match(value, m_Shl(m_Value(first), m_APInt(number))) && number->uge(kHalf) &&
      number->ult(uint64_t{2} * kHalf)) {
    Value* low = builder.CreateTrunc(first, word);
    return *number == kHalf ? low : builder.CreateShl(low, number->getZExtValue() - kHalf);
  }
  if (depth == kDeepestSum || !match(value, m_Add(m_Value(first), m_Value(second)))) return nullptr;
  first = upperHalf(builder, first, depth + 1);
  second = first != nullptr ? upperHalf(builder, second, depth + 1) : nullptr;
  return second != nullptr ? builder.CreateAdd(first, second) : nullptr;
}

}  // namespace

void narrowIndices(Function& function) {
  for (BinaryOperator* shift : passes::collect<BinaryOperator>(function)) {
    const APInt* amount = nullptr;
    if (!shift->getType()->isIntegerTy(2 * kHalf) ||
        !match(shift, m_AShr(m_Value(), m_APInt(amount))) || amount->ugt(kHalf)) {
      continue;
    }
    IRBuilder<> builder(shift);
    Value* index = upperHalf(builder, shift->getOperand(0));
    if (index == nullptr) continue;
    // A shorter shift down has the element's size in it.
    index = builder.CreateSExt(index, shift->getType());
    if (*amount != kHalf) index = builder.CreateShl(index, kHalf - amount->getZExtValue());
    passes::replaceAndErase(*shift, index);
  }
}

}  // namespace hipspire::vectorise
