#include "compiler/plugin/host_passes.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

using namespace llvm;

namespace hipspire::plugin {
namespace {

/// The compiler computes with its own long double, so the program's must be the same.
bool isOurLongDouble(const Value* value) {
  return isa<ConstantFP>(value) &&
         value->getType()->getFPMantissaWidth() == std::numeric_limits<long double>::digits;
}

long double valueOf(const Value* constant) {
  const APInt bits = cast<ConstantFP>(constant)->getValue().bitcastToAPInt();
  long double value = 0;
  std::memcpy(&value, bits.getRawData(), bits.getBitWidth() / 8);
  return value;
}

Constant* constantOf(long double value, Type* type) {
  std::array<uint64_t, 2> words{};
  std::memcpy(words.data(), &value, sizeof(value));
  return ConstantFP::get(
      type, APFloat(type->getFltSemantics(), APInt(type->getScalarSizeInBits(), words)));
}

/// NaN for a call that stays.
long double evaluate(const CallInst& call) {
  constexpr long double kUnknown = std::numeric_limits<long double>::quiet_NaN();
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || call.isNoBuiltin() || call.isStrictFP() ||
      call.arg_empty() || !all_of(call.args(), isOurLongDouble) ||
      call.getType() != call.getArgOperand(0)->getType()) {
    return kUnknown;
  }
  StringRef name = callee->getName();
  if (name.consume_front("llvm.")) {
    name = name.split('.').first;
  } else if (!name.consume_back("l")) {
    return kUnknown;
  }
  const long double x = valueOf(call.getArgOperand(0));
  if (call.arg_size() == 2 && name == "pow") return powl(x, valueOf(call.getArgOperand(1)));
  auto* function = StringSwitch<long double (*)(long double)>(name)
                       .Case("log", logl)
                       .Case("log2", log2l)
                       .Case("log10", log10l)
                       .Case("exp", expl)
                       .Case("exp2", exp2l)
                       .Case("sqrt", sqrtl)
                       .Case("sin", sinl)
                       .Case("cos", cosl)
                       .Case("acos", acosl)
                       .Case("atan", atanl)
                       .Default(nullptr);
  return function != nullptr ? function(x) : kUnknown;
}

struct FoldLongDoubleCalls : PassInfoMixin<FoldLongDoubleCalls> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& /*analyses*/) {
    bool hasFolded = false;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (call == nullptr || !call->getType()->isFloatingPointTy()) continue;
      const long double result = evaluate(*call);
      // Any other result may come with a change of errno.
      if (!std::isnormal(result)) continue;
      call->replaceAllUsesWith(constantOf(result, call->getType()));
      call->eraseFromParent();
      hasFolded = true;
    }
    return hasFolded ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
  }
};

struct VisitRegisteredKernels : PassInfoMixin<VisitRegisteredKernels> {
  PreservedAnalyses run(Module& module, ModuleAnalysisManager& /*analyses*/) const {
    for (const StringRef registration : {"__hipRegisterFunction", "__cudaRegisterFunction"}) {
      const Function* function = module.getFunction(registration);
      if (function == nullptr) continue;
      for (const User* user : function->users()) {
        const auto* call = dyn_cast<CallInst>(user);
        if (StringRef name; call != nullptr && getConstantStringInfo(call->getArgOperand(2), name))
          visit(name);
      }
    }
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }

  std::function<void(std::string_view)> visit;
};

struct RedirectKernelCalls : PassInfoMixin<RedirectKernelCalls> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager& /*analyses*/) {
    const Function* registration = module.getFunction("__hipRegisterFunction");
    if (registration == nullptr) return PreservedAnalyses::all();
    DenseMap<const Type*, SmallVector<GlobalVariable*>> handles;
    for (const User* call : registration->users()) {
      auto* handle = dyn_cast<GlobalVariable>(call->getOperand(1));
      if (handle == nullptr || !handle->hasInitializer() || !isPassedOn(*handle)) continue;
      if (const auto* stub = dyn_cast<Function>(handle->getInitializer()))
        handles[stub->getFunctionType()].push_back(handle);
    }
    if (handles.empty()) return PreservedAnalyses::all();
    for (Function& function : module) {
      for (Instruction& instruction : instructions(function)) {
        auto* call = dyn_cast<CallBase>(&instruction);
        if (call != nullptr && call->isIndirectCall())
          redirect(*call, handles.lookup(call->getFunctionType()));
      }
    }
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  /// Whether code of this file can come to hold it as a function pointer.
  static bool isPassedOn(const GlobalVariable& handle) {
    return any_of(handle.users(), [](const User* user) {
      const auto* call = dyn_cast<CallBase>(user);
      const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      return callee == nullptr ? !isa<LoadInst>(user) : !callee->isDeclaration();
    });
  }

  static void redirect(CallBase& call, ArrayRef<GlobalVariable*> handles) {
    IRBuilder<> builder(&call);
    Value* callee = call.getCalledOperand();
    for (GlobalVariable* handle : handles) {
      call.setCalledOperand(builder.CreateSelect(
          builder.CreateICmpEQ(callee, handle), handle->getInitializer(), call.getCalledOperand()));
    }
  }
};

}  // namespace

void redirectKernelCalls(PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager& passes, OptimizationLevel) { passes.addPass(RedirectKernelCalls()); });
}

void foldLongDoubleCalls(PassBuilder& builder) {
  builder.registerPeepholeEPCallback([](FunctionPassManager& passes, OptimizationLevel) {
    passes.addPass(FoldLongDoubleCalls());
  });
}

void visitRegisteredKernels(PassBuilder& builder,
                            const std::function<void(std::string_view)>& visit) {
  builder.registerPipelineStartEPCallback([visit](ModulePassManager& passes, OptimizationLevel) {
    passes.addPass(VisitRegisteredKernels{{}, visit});
  });
}

}  // namespace hipspire::plugin
