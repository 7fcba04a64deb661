// Where C++ leaves a result open, programs rely on NVIDIA's, and x86 gives another.

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

#include "llvm_passes/support/ir.h"
#include "llvm_passes/vectorise/passes.h"

using namespace llvm;

namespace hipspire::vectorise {
namespace {

void clamp(Instruction& shift) {
  IRBuilder<> builder(shift.getNextNode());
  Value* amount = shift.getOperand(1);
  Constant* largest = ConstantInt::get(shift.getType(), shift.getType()->getScalarSizeInBits() - 1);
  shift.dropPoisonGeneratingFlags();
  if (shift.getOpcode() == Instruction::AShr) {
    builder.SetInsertPoint(&shift);
    shift.setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umin, amount, largest));
    return;
  }
  Value* clamped = builder.CreateSelect(builder.CreateICmpULE(amount, largest), &shift,
                                        Constant::getNullValue(shift.getType()));
  shift.replaceUsesWithIf(clamped, [&](const Use& use) { return use.getUser() != clamped; });
}

/// LLVM's saturating intrinsics would be computed a lane at a time.
void saturate(Instruction& conversion) {
  IRBuilder<> builder(&conversion);
  Value* real = conversion.getOperand(0);
  // A narrower result is the low part of a word's.
  const unsigned bits = std::max(conversion.getType()->getScalarSizeInBits(), 32U);
  const bool isSigned = isa<FPToSIInst>(conversion);
  const auto number = [&](const APInt& value) { return builder.getInt(value); };
  const double limit = std::ldexp(1.0, static_cast<int>(isSigned ? bits - 1 : bits));
  Value* result = isSigned ? builder.CreateFPToSI(real, builder.getIntNTy(bits))
                           : builder.CreateFPToUI(real, builder.getIntNTy(bits));
  result = builder.CreateSelect(
      builder.CreateFCmpOGE(real, ConstantFP::get(real->getType(), limit)),
      number(isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)), result);
  const APInt lowest = isSigned ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
  result = builder.CreateSelect(
      builder.CreateFCmpUGT(real, ConstantFP::get(real->getType(), isSigned ? -limit : 0)), result,
      number(lowest));
  const bool nanIsZero = bits == 32 && real->getType()->isFloatTy();
  result = builder.CreateSelect(
      builder.CreateFCmpUNO(real, real),
      number(nanIsZero ? APInt::getZero(bits) : APInt::getSignedMinValue(bits)), result);
  passes::replaceAndErase(conversion, builder.CreateTrunc(result, conversion.getType()));
}

/// Applies an instruction of AVX-512 to each register of the operands.
Value* applyToRegisters(IRBuilder<>& builder, Intrinsic::ID instruction, ArrayRef<Value*> operands,
                        std::optional<unsigned> mode = std::nullopt) {
  constexpr unsigned kCurrentRounding = 4;
  auto* type = cast<FixedVectorType>(operands[0]->getType());
  const unsigned width = 512 / type->getScalarSizeInBits();
  SmallVector<Value*> parts;
  for (unsigned lane = 0; lane < type->getNumElements(); lane += width) {
    SmallVector<Value*> arguments;
    for (Value* operand : operands)
      arguments.push_back(
          builder.CreateShuffleVector(operand, createSequentialMask(lane, width, 0)));
    if (mode) arguments.push_back(builder.getInt32(*mode));
    arguments.append({Constant::getNullValue(arguments[0]->getType()),
                      builder.getInt(APInt::getAllOnes(width))});
    if (mode) arguments.push_back(builder.getInt32(kCurrentRounding));
    parts.push_back(builder.CreateIntrinsic(instruction, {}, arguments));
  }
  return parts.size() == 1 ? parts[0] : concatenateVectors(builder, parts);
}

bool fillsAvx512(const Type* type, const Machine& machine) {
  return machine.registerBits == 512 && type->getPrimitiveSizeInBits() >= 512;
}

/// Whether it may be the inverse of a square root that need not be exact.
bool isLooseInverse(Instruction* instruction) {
  using namespace PatternMatch;
  Instruction* divisor = nullptr;
  return match(instruction, m_FDiv(m_FPOne(), m_Instruction(divisor))) &&
         instruction->hasAllowReciprocal() && instruction->getType()->isFloatTy() &&
         passes::calleeName(*divisor).contains("sqrt");
}

/// An estimate of 14 bits and a step of Newton's method are within CUDA's 2 ulp.
void estimateInverseRoot(BinaryOperator& quotient, const Machine& machine) {
  using namespace PatternMatch;
  Type* type = quotient.getType();
  Value* x = nullptr;
  if (!fillsAvx512(type, machine) || !type->getScalarType()->isFloatTy() ||
      !match(&quotient, m_FDiv(m_FPOne(), m_Sqrt(m_Value(x))))) {
    return;
  }
  IRBuilder<> builder(&quotient);
  const auto fma = [&](Value* a, Value* b, Value* c) {
    return builder.CreateIntrinsic(type, Intrinsic::fma, {a, b, c});
  };
  Value* estimate = applyToRegisters(builder, Intrinsic::x86_avx512_rsqrt14_ps_512, x);
  Value* error =
      fma(builder.CreateFNeg(builder.CreateFMul(x, estimate)), estimate, ConstantFP::get(type, 1));
  Value* refined = fma(builder.CreateFMul(estimate, ConstantFP::get(type, 0.5)), error, estimate);
  // For zero and infinity the estimate is exact, and the step makes a NaN.
  passes::replaceAndErase(
      quotient, builder.CreateSelect(builder.CreateFCmpORD(error, error), refined, estimate));
}

void orderZeros(IntrinsicInst& extreme, const Machine& machine) {
  using namespace PatternMatch;
  IRBuilder<> builder(&extreme);
  Type* type = extreme.getType();
  const bool isMinimum = extreme.getIntrinsicID() == Intrinsic::minnum;
  Value* x = extreme.getArgOperand(0);
  Value* y = extreme.getArgOperand(1);
  if (fillsAvx512(type, machine)) {
    // This instruction treats NaNs and zeros as NVIDIA's does.
    constexpr unsigned kSignOfResult = 4;
    const Intrinsic::ID range = type->getScalarType()->isFloatTy()
                                    ? Intrinsic::x86_avx512_mask_range_ps_512
                                    : Intrinsic::x86_avx512_mask_range_pd_512;
    return passes::replaceAndErase(
        extreme, applyToRegisters(builder, range, {x, y}, kSignOfResult | (isMinimum ? 0 : 1)));
  }
  if (match(y, m_NonZeroFP())) return;
  Type* bits = type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits()));
  Value* ofEqual =
      builder.CreateBinOp(isMinimum ? Instruction::Or : Instruction::And,
                          builder.CreateBitCast(x, bits), builder.CreateBitCast(y, bits));
  passes::replaceAndErase(extreme, builder.CreateSelect(builder.CreateFCmpOEQ(x, y),
                                                        builder.CreateBitCast(ofEqual, type),
                                                        builder.Insert(extreme.clone())));
}

}  // namespace

void selectFloatInstructions(Module& module, const Machine& machine) {
  for (BinaryOperator* quotient : passes::collect<BinaryOperator>(module)) {
    if (quotient->getOpcode() == Instruction::FDiv && quotient->hasAllowReciprocal())
      estimateInverseRoot(*quotient, machine);
  }
  for (IntrinsicInst* call : passes::collect<IntrinsicInst>(module)) {
    if (is_contained({Intrinsic::minnum, Intrinsic::maxnum}, call->getIntrinsicID()))
      orderZeros(*call, machine);
  }
}

void convertHalvesInHardware(Module& module) {
  IRBuilder<> builder(module.getContext());
  const auto redefine = [&](StringRef name, function_ref<Value*(Value*)> convert) {
    Function* function = module.getFunction(name);
    if (function == nullptr) return;
    function->deleteBody();
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
    builder.CreateRet(convert(function->getArg(0)));
  };
  redefine("__hipspire_half_to_float", [&](Value* bits) {
    return builder.CreateFPExt(builder.CreateBitCast(bits, builder.getHalfTy()),
                               builder.getFloatTy());
  });
  redefine("__hipspire_half_from_float", [&](Value* real) {
    constexpr uint16_t kOnlyNan = 0x7fff;
    Value* nearest = builder.CreateFPTrunc(real, builder.getHalfTy());
    return builder.CreateSelect(builder.CreateFCmpUNO(real, real), builder.getInt16(kOnlyNan),
                                builder.CreateBitCast(nearest, builder.getInt16Ty()));
  });
}

bool estimatesInverseRoots(Module& module, const Machine& machine) {
  return machine.registerBits == 512 && any_of(passes::collect(module), isLooseInverse);
}

void followNvidiaArithmetic(Module& module) {
  for (Instruction* instruction : passes::collect(module)) {
    // LLVM would share reciprocals or not, as the code around it happens to be.
    if (instruction->getOpcode() == Instruction::FDiv && !isLooseInverse(instruction))
      instruction->setHasAllowReciprocal(false);
    if (instruction->getType()->isVectorTy()) continue;
    if (instruction->isShift() && !isa<ConstantInt>(instruction->getOperand(1)))
      clamp(*instruction);
    if (isa<FPToSIInst, FPToUIInst>(instruction)) saturate(*instruction);
  }
}

}  // namespace hipspire::vectorise
