#include "compiler/spirv/emulation.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/llvm_support.h"
#include "compiler/spirv/llvmpipe.h"
#include "compiler/spirv/pocl_cuda.h"
#include "llvm_passes/support/ir.h"
#include "support/error.h"
#include "support/installation.h"

using namespace llvm;

namespace hipspire::compiler {
namespace {

constexpr const char* kTidy =
    "always-inline,globaldce,function(sroa,instsimplify,simplifycfg,early-cse,instsimplify,adce),"
    "globaldce";

bool holdsDouble(const Type* type) {
  return type->isDoubleTy() || any_of(type->subtypes(), holdsDouble);
}

/// A pointer's space is known only where it was made, and a double can cross a call only alone.
bool mustBeInlined(const Function& function, bool emulatesDoubles) {
  const auto isAggregate = [](const Type* type) {
    return type->isAggregateType() && holdsDouble(type);
  };
  const auto isCopied = [](const Argument& each) { return each.getPointeeInMemoryValueType(); };
  if (emulatesDoubles && (any_of(function.getFunctionType()->subtypes(), isAggregate) ||
                          any_of(function.args(), isCopied))) {
    return true;
  }
  return !function.hasFnAttribute(Attribute::NoInline) &&
         any_of(function.args(),
                [](const Argument& each) { return each.getType()->isPointerTy(); });
}

void internaliseAndTidy(Module& module, bool emulatesDoubles) {
  for (Function& function : module) {
    if (function.isDeclaration() || passes::isKernel(function)) continue;
    function.setLinkage(GlobalValue::InternalLinkage);
    if (!mustBeInlined(function, emulatesDoubles)) continue;
    function.removeFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::AlwaysInline);
    for (CallInst* call : passes::callsOf(&function)) call->removeFnAttr(Attribute::NoInline);
  }
  runPasses(module, kTidy);
}

void callSoftBuiltIn(CallInst& call, StringRef name) {
  IRBuilder<> builder(&call);
  const auto soft = [&](StringRef function, Type* result, ArrayRef<Value*> arguments) {
    return callBuiltIn(builder, "__soft_" + function, result, arguments);
  };
  SmallVector<Value*> arguments(call.args());
  if (name == "frexp") {
    Value* exponent = arguments.pop_back_val();
    builder.CreateStore(soft("exponent", builder.getInt32Ty(), arguments), exponent);
  }
  const bool isTest = call.getType()->isIntegerTy(1);
  Value* result = soft(name, isTest ? builder.getInt32Ty() : call.getType(), arguments);
  passes::replaceAndErase(call, isTest ? builder.CreateIsNotNull(result) : result);
}

void linkSoftDoubles(Module& module) {
  linkLibrary(module, installation::prefix() / "lib/hipspire/soft_double.bc");
  for (const Function& function : module) {
    StringRef name = function.getName();
    if (function.isDeclaration() && name.consume_front("__soft_")) {
      throw hipspire::Error(Failure::NotSupported, "the software doubles have no ", name.str());
    }
  }
}

void emulateDoubles(Module& module) {
  for (Function& function : make_early_inc_range(module)) {
    const StringRef name = builtInName(function);
    if (name.empty() || !holdsDouble(function.getFunctionType())) continue;
    for (CallInst* call : passes::callsOf(&function)) callSoftBuiltIn(*call, name);
    function.eraseFromParent();
  }
  linkSoftDoubles(module);
  runPasses(module, std::string(kTidy) +
                        ",function(hipspire-scalarise,instsimplify,adce),hipspire-soft-doubles");
  linkSoftDoubles(module);
  for (Function& function : make_early_inc_range(module)) {
    if (function.isIntrinsic() && function.use_empty()) function.eraseFromParent();
  }
  internaliseAndTidy(module, false);
}

/// The widest scope that such a device has is its own.
void narrowScopes(Module& module) {
  constexpr uint32_t kDeviceScope = 1;  // that of all devices is zero
  for (CallInst* call : passes::collect<CallInst>(module)) {
    const StringRef name = builtInName(*call->getCalledFunction());
    if (name != "MemoryBarrier" && !name.starts_with("Atomic")) continue;
    Use& scope = call->getArgOperandUse(name == "MemoryBarrier" ? 0 : 1);
    IRBuilder<> builder(call);
    scope.set(
        builder.CreateSelect(builder.CreateIsNull(scope), builder.getInt32(kDeviceScope), scope));
  }
}

}  // namespace

CallInst* callBuiltIn(IRBuilder<>& builder, const Twine& name, Type* result,
                      ArrayRef<Value*> arguments) {
  CallInst* call = passes::callNamed(builder, name, result, arguments);
  call->getCalledFunction()->setCallingConv(CallingConv::SPIR_FUNC);
  call->setCallingConv(CallingConv::SPIR_FUNC);
  return call;
}

StringRef builtInName(const Function& function) {
  StringRef name = function.getName();
  if (name.consume_front("llvm.")) return name.split('.').first;
  size_t length = 0;
  if (!name.consume_front("_Z") || name.consumeInteger(10, length)) return {};
  name = name.take_front(length);
  return name.consume_front("__spirv_ocl_") || name.consume_front("__spirv_") ? name : "";
}

void emulateFeatures(Module& module, FeatureSet absent) {
  // SPIR-V has lost this, and without it LLVM would copy a barrier into the arms of a branch.
  for (Function& function : module) {
    if (!function.isIntrinsic()) function.setConvergent();
  }
  internaliseAndTidy(module, absent.has(Feature::Float64));
  if (absent.has(Feature::Float64)) emulateDoubles(module);
  if (absent.has(Feature::SystemScope)) narrowScopes(module);
  if (absent.has(Feature::GenericPointers)) {
    runPasses(module,
              "function(hipspire-infer-spirv-spaces,sroa,instsimplify,adce),globaldce,"
              "hipspire-generic-pointers,function(instsimplify,early-cse,adce)");
  }
  if (absent.has(Feature::AtomicInstructions)) usePoclCudaBuiltIns(module);
  if (absent.has(Feature::SoundBranches)) avoidLlvmpipeFaults(module);
  // The translator can make invalid merge instructions of a loop's metadata.
  for (Instruction* instruction : passes::collect(module))
    instruction->setMetadata(LLVMContext::MD_loop, nullptr);
  for (NamedMDNode& node : make_early_inc_range(module.named_metadata())) node.eraseFromParent();
  runPasses(module, "hipspire-control-flow,globaldce");
}

}  // namespace hipspire::compiler
