// Calls: of intrinsics, of SLEEF, and of functions that were too large to inline.

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "llvm_passes/vectorise/primitives.h"
#include "llvm_passes/vectorise/widener.h"

using namespace llvm;

namespace hipspire::vectorise {
namespace {

/// In products of 32 bits, which vectors have.
Value* highProduct(IRBuilderBase& builder, Value* x, Value* y) {
  const auto low = [&](Value* value) { return builder.CreateAnd(value, ~uint32_t{0}); };
  const auto high = [&](Value* value) { return builder.CreateLShr(value, 32); };
  const auto multiplyAdd = [&](Value* left, Value* right, Value* carry) {
    return builder.CreateAdd(builder.CreateMul(left, right), carry);
  };
  Value* first = multiplyAdd(high(x), low(y), high(builder.CreateMul(low(x), low(y))));
  Value* second = multiplyAdd(low(x), high(y), low(first));
  return multiplyAdd(high(x), high(y), builder.CreateAdd(high(first), high(second)));
}

}  // namespace

Value* Widener::widenCall(CallInst& call) {
  Function* callee = call.getCalledFunction();
  const Intrinsic::ID id = callee->getIntrinsicID();
  if (isTriviallyVectorizable(id) || isa<WithOverflowInst>(call)) {
    SmallVector<Value*> arguments;
    for (auto [index, argument] : enumerate(call.args()))
      arguments.push_back(isVectorIntrinsicWithScalarOpAtArg(id, index) ? baseAt(argument, 0)
                                                                        : vectorOf(argument));
    return builder_.CreateIntrinsic(vectorType(call.getType()), id, arguments,
                                    isa<FPMathOperator>(call) ? &call : nullptr);
  }
  if (callee->getName() == kHighProduct)
    return highProduct(builder_, vectorOf(call.getArgOperand(0)), vectorOf(call.getArgOperand(1)));
  if (callee->getName().starts_with(kSleefPrefix)) return callSleef(call);
  if (callee->isDeclaration() || callee->hasFnAttribute(kEachLane)) return forEachLane(call);
  return callVariant(call);
}

Value* Widener::callSleef(CallInst& scalarCall) {
  const unsigned width = module_.machine.registerBits / scalarCall.getType()->getScalarSizeInBits();
  const auto [function, accuracy] =
      passes::calleeName(scalarCall).drop_front(kSleefPrefix.size()).split('_');
  // Rubbish in an inactive lane could send SLEEF down a slow path.
  const auto arguments = map_to_vector(scalarCall.args(), [&](Value* argument) {
    return blend(mask_, vectorOf(argument), splat(ConstantFP::get(argument->getType(), 1)));
  });
  SmallVector<Value*> parts;
  for (unsigned lane = 0; lane < lanes_; lane += width) {
    const auto registers =
        map_to_vector(arguments, [&](Value* all) { return segmentOf(all, lane, width); });
    CallInst* part = call(
        builder_, "Sleef_" + function + Twine(width) + "_" + accuracy + module_.machine.sleefVector,
        registers[0]->getType(), registers);
    part->getCalledFunction()->setAttributes(AttributeList().addFnAttributes(
        part->getContext(),
        AttrBuilder(part->getContext(),
                    scalarCall.getCalledFunction()->getAttributes().getFnAttrs())));
    parts.push_back(part);
  }
  return joined(parts);
}

Value* Widener::callVariant(CallInst& call) {
  Function& callee = *call.getCalledFunction();
  std::vector<bool> uniformity;
  SmallVector<Value*> arguments;
  for (Value* argument : call.args()) {
    const bool isRank = arguments.size() + 1 == call.arg_size();
    uniformity.push_back(isRank || isUniform(argument));
    arguments.push_back(uniformity.back() ? baseAt(argument, 0) : vectorOf(argument));
  }
  arguments.push_back(mask_);
  Function*& variant = module_.variants[{&callee, uniformity}];
  if (variant == nullptr) {
    const Divergence divergence(callee, lanes_, parameterShapes(uniformity, lanes_), false);
    variant = widenFunction(callee, divergence, module_, false, false);
  }
  CallInst* result = builder_.CreateCall(variant, arguments);
  return result->getType()->isVoidTy() ? nullptr : result;
}

}  // namespace hipspire::vectorise
