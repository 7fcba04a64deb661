// The optimiser prefers to shift a bit down and compute with it. NVIDIA's GPUs turn a masked word
// into predicates in one instruction, for several bits at once, so this pass goes back to tests.

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

#include "llvm_passes/nvptx/passes.h"
#include "llvm_passes/support/ir.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace hipspire::passes {
namespace {

/// The code generator would make a shift of a plain `and`.
Value* testBit(Value* word, uint64_t bit, IRBuilder<>& builder) {
  Type* type = builder.getInt32Ty();
  auto* mask = InlineAsm::get(FunctionType::get(type, {type, type}, false), "and.b32 $0, $1, $2;",
                              "=r,r,n", false);
  CallInst* masked = builder.CreateCall(mask, {word, builder.getInt32(1U << bit)});
  masked->setDoesNotAccessMemory();
  masked->setDoesNotThrow();
  masked->addFnAttr(Attribute::WillReturn);
  return builder.CreateIsNotNull(masked);
}

Value* testLowestBit(Value* value, IRBuilder<>& builder) {
  Value* word = nullptr;
  uint64_t shift = 0;
  const bool isShifted = match(value, m_LShr(m_Value(word), m_ConstantInt(shift))) && shift < 32;
  return isShifted ? testBit(word, shift, builder) : testBit(value, 0, builder);
}

/// Filling each byte or halfword with its highest bit is one permutation.
Value* spreadSigns(Instruction& instruction, IRBuilder<>& builder) {
  for (const auto [bits, selector] : {std::pair(8U, 0xba98U), {16U, 0xbb99U}}) {
    const uint32_t lane = (1U << bits) - 1;
    Value* word = nullptr;
    const auto signs =
        m_And(m_LShr(m_Value(word), m_SpecificInt(bits - 1)), m_SpecificInt(~0U / lane));
    if (match(&instruction, m_Mul(signs, m_SpecificInt(lane))))
      return builder.CreateIntrinsic(Intrinsic::nvvm_prmt, {},
                                     {word, word, builder.getInt32(selector)});
  }
  return nullptr;
}

Value* asTest(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  if (Value* spread = spreadSigns(instruction, builder)) return spread;
  Value* word = nullptr;
  Value* other = nullptr;
  const auto lowestBit = m_And(m_Value(word), m_One());
  if (instruction.getType()->isIntegerTy(1) && match(&instruction, m_Trunc(m_Value(word))))
    return testLowestBit(word, builder);
  if (match(&instruction, m_c_Xor(m_Add(lowestBit, m_AllOnes()), m_Value(other))))
    return builder.CreateSelect(testLowestBit(word, builder), other, builder.CreateNot(other));
  ICmpInst::Predicate predicate{};
  const APInt* mask = nullptr;
  if (match(&instruction, m_ICmp(predicate, m_And(m_Value(word), m_Power2(mask)), m_Zero())) &&
      ICmpInst::isEquality(predicate)) {
    Value* isSet =
        mask->isOne() ? testLowestBit(word, builder) : testBit(word, mask->logBase2(), builder);
    return predicate == ICmpInst::ICMP_NE ? isSet : builder.CreateNot(isSet);
  }
  return nullptr;
}

/// The code generator would test the bits for an infinity, which takes one instruction more.
void keepComparison(Instruction& instruction) {
  Value* number = nullptr;
  FCmpInst::Predicate predicate{};
  if (match(&instruction, m_FCmp(predicate, m_FAbs(m_Value(number)), m_Inf())) &&
      number->getType()->isFloatTy()) {
    instruction.setOperand(
        0, IRBuilder<>(&instruction).CreateIntrinsic(Intrinsic::nvvm_fabs_f, {}, {number}));
  }
}

}  // namespace

void restoreBitTests(Module& module) {
  for (Instruction* instruction : collect(module)) {
    keepComparison(*instruction);
    if (instruction->getNumOperands() == 0 ||
        !instruction->getOperand(0)->getType()->isIntegerTy(32))
      continue;
    if (Value* test = asTest(*instruction)) replaceAndErase(*instruction, test);
  }
}

}  // namespace hipspire::passes
