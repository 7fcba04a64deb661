#include "compiler/ptx/ptx.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/llvm_support.h"
#include "compiler/ptx/cuda_toolkit.h"
#include "llvm_passes/support/cache_hints.h"
#include "llvm_passes/support/records.h"
#include "support/error.h"
#include "support/installation.h"

using namespace llvm;

namespace hipspire::compiler {
namespace {

using Kind = abi::ParameterRecord::Kind;

/// Warp operations with masks need the first. Later GPUs compile PTX for the last themselves.
constexpr uint32_t kArchitectures[] = {70, 72, 75, 80, 86, 87, 89, 90};

/// More needs a newer version of PTX, and so of the driver.
constexpr uint32_t kClassicArgumentBytes = 4096;

uint32_t knownArchitecture(uint32_t architecture) {
  const auto* after = upper_bound(kArchitectures, architecture);
  if (after == kArchitectures) {
    throw hipspire::Error(Failure::NotSupported, "sm_", architecture,
                          " is too old; Hipspire needs sm_", *after, " or later");
  }
  return after[-1];
}

/// The oldest version of PTX that has all that the kernel needs.
const char* versionFor(const Module& module, const abi::KernelRecord& record,
                       uint32_t architecture) {
  const auto uses = [&](StringRef prefix) {
    return any_of(module,
                  [&](const Function& import) { return import.getName().starts_with(prefix); });
  };
  if (architecture >= 89 && uses("__hipspire_matrix_mma_fp8")) return "+ptx84";
  const bool convertsFp8OnAda = architecture == 89 && uses("__hipspire_fp8_");
  if (convertsFp8OnAda || record.argumentBytes > kClassicArgumentBytes) return "+ptx81";
  return architecture >= 90 && uses("__hipspire_integer_pair_") ? "+ptx80" : "+ptx78";
}

std::unique_ptr<Module> extract(const Module& module, std::span<const abi::KernelRecord> kernels) {
  DenseSet<const Function*> used;
  for (const abi::KernelRecord& kernel : kernels) {
    const passes::Functions called = passes::functionsCalledFrom(*module.getFunction(kernel.name));
    used.insert(called.begin(), called.end());
  }
  ValueToValueMapTy copies;
  auto part = CloneModule(module, copies, [&](const GlobalValue* value) {
    return !isa<Function>(value) || used.contains(cast<Function>(value));
  });
  runPasses(*part, "globaldce");
  return part;
}

/// Its address can then be taken without a copy for each thread.
void markGridConstant(Argument& parameter) {
  Function* kernel = parameter.getParent();
  LLVMContext& context = kernel->getContext();
  Metadata* position =
      ValueAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), parameter.getArgNo() + 1));
  kernel->getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDTuple::get(
          context, {ValueAsMetadata::get(kernel), MDString::get(context, "grid_constant"),
                    MDTuple::get(context, position)}));
}

/// Pointers become global ones, the argument block is passed by value, and dynamic shared memory is
/// found by its symbol. Its parameter stays, as OpenCL's way to reserve that memory.
Function* adaptParameters(Function& old, const abi::KernelRecord& record) {
  Module& module = *old.getParent();
  LLVMContext& context = old.getContext();
  SmallVector<Type*> types;
  for (auto [parameter, description] : zip_equal(old.args(), record.parameters)) {
    const bool isGlobal =
        is_contained({Kind::Pointer, Kind::ModuleData, Kind::GridState}, description.kind);
    types.push_back(isGlobal ? PointerType::get(context, passes::kGlobal) : parameter.getType());
  }
  Function* kernel = passes::moveBody(old, FunctionType::get(old.getReturnType(), types, false));
  kernel->setAttributes(old.getAttributes());
  IRBuilder<> builder(&*kernel->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (auto [before, after, description] :
       zip_equal(old.args(), kernel->args(), record.parameters)) {
    Value* value = &after;
    if (description.kind == Kind::ArgumentBlock) {
      after.removeAttr(Attribute::NoAlias);
      after.addAttr(Attribute::getWithByValType(
          context, ArrayType::get(builder.getInt8Ty(), record.argumentBytes)));
      markGridConstant(after);
    } else if (description.kind == Kind::DynamicShared) {
      auto* memory = new GlobalVariable(module, ArrayType::get(builder.getInt8Ty(), 0), false,
                                        GlobalValue::ExternalLinkage, nullptr, "dynamic_shared",
                                        nullptr, GlobalValue::NotThreadLocal, passes::kShared);
      memory->setAlignment(after.getParamAlign());
      value = memory;
    } else if (after.getType() != before.getType()) {
      value = builder.CreateAddrSpaceCast(value, before.getType());
    }
    if (description.isConstant) after.addAttr(Attribute::get(context, passes::kConstantsAttribute));
    before.replaceAllUsesWith(value);
  }
  old.eraseFromParent();
  return kernel;
}

void annotate(Function& kernel, StringRef key, uint32_t value) {
  if (value == 0) return;
  LLVMContext& context = kernel.getContext();
  kernel.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDTuple::get(
          context, {ValueAsMetadata::get(&kernel), MDString::get(context, key),
                    ValueAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value))}));
}

/// Passes learn it from attributes, and functions are inlined only if theirs agree.
void describeTarget(Module& module, const TargetMachine& target, const abi::KernelRecord& record) {
  for (Function& function : module) {
    if (function.isIntrinsic()) continue;
    function.addFnAttr("target-cpu", target.getTargetCPU());
    function.removeFnAttr("target-features");
    function.addFnAttr("denormal-fp-math-f32", record.flushesDenormals ? "preserve-sign" : "ieee");
  }
}

void linkLibraries(Module& module, uint32_t architecture, bool flushesDenormals) {
  const auto answer = [](CallInst* call, uint64_t value) {
    passes::replaceAndErase(*call, ConstantInt::get(call->getType(), value));
  };
  linkLibrary(module, installation::prefix() / "lib/hipspire/ptx.bc");
  for (CallInst* call : passes::callsOf(module, "__hipspire_ptx_architecture"))
    answer(call, architecture);

  const auto isFromLibdevice = [](const Function& function) {
    return function.getName().starts_with("__nv_");
  };
  if (none_of(module, isFromLibdevice)) return;
  linkLibrary(module, findLibdevice());
  // libdevice asks how exact to be, and LLVM would answer that approximations will do.
  for (CallInst* call : passes::callsOf(module, "__nvvm_reflect")) {
    StringRef question;
    if (!getConstantStringInfo(call->getArgOperand(0)->stripPointerCasts(), question)) continue;
    if (question.starts_with("__CUDA_PREC_")) {
      answer(call, 1);
    } else if (question == "__CUDA_FTZ") {
      answer(call, flushesDenormals ? 1 : 0);
    }
  }
}

/// LLVM would make five instructions of it.
void useCopysignInstruction(Module& module) {
  for (const auto& [type, code, constraints] :
       {std::tuple("f32", "copysign.f32 $0, $2, $1;", "=f,f,f"),
        {"f64", "copysign.f64 $0, $2, $1;", "=d,d,d"}}) {
    for (CallInst* call : passes::callsOf(module, concat("llvm.copysign.", type)))
      call->setCalledOperand(InlineAsm::get(call->getFunctionType(), code, constraints, false));
  }
}

/// Lets the text stand beside other kernels' in a driver module.
void makeNamesUnique(Module& module, const Function& kernel) {
  const std::string suffix = "_" + utohexstr(xxh3_64bits(kernel.getName()));
  for (GlobalValue& value : module.global_values()) {
    const auto* function = dyn_cast<Function>(&value);
    if (&value != &kernel && (function == nullptr || !function->isDeclaration()))
      value.setName((value.hasName() ? value.getName() : "unnamed") + suffix);
  }
}

struct Optimised {
  std::unique_ptr<Module> module;
  std::unique_ptr<TargetMachine> target;
};

Optimised optimise(const Module& whole, const abi::KernelRecord& record, uint32_t architecture) {
  architecture = knownArchitecture(architecture);
  // Addresses of shared memory then take one register.
  setLlvmOption("nvptx-short-ptr", "true");
  // These move a sum to its use, however many registers the terms hold until then.
  setLlvmOption("disable-machine-sink", "true");
  setLlvmOption("instcombine-code-sinking", "false");
  // Loops that hipspire-unrolling leaves alone. LLVM's own limit is a quarter of this.
  setLlvmOption("unroll-partial-threshold", "300");
  setLlvmOption("unroll-max-count", "8");
  auto module = extract(whole, {&record, 1});
  auto target =
      nvptxTarget(whole.getTargetTriple(), architecture, versionFor(*module, record, architecture));
  module->setDataLayout(target->createDataLayout());
  describeTarget(*module, *target, record);
  runPasses(*module,
            "hipspire-native-edge-cases,hipspire-native-instructions,hipspire-non-coherent-loads,"
            "hipspire-sine-and-cosine,globaldce");
  linkLibraries(*module, architecture, record.flushesDenormals);
  describeTarget(*module, *target, record);

  Function* kernel = adaptParameters(*module->getFunction(record.name), record);
  annotate(*kernel, "kernel", 1);
  annotate(*kernel, "maxntidx", record.maxThreadsPerBlock);
  annotate(*kernel, "minctasm", record.minBlocksPerMultiprocessor);
  for (Function& function : *module) {
    if (!function.isDeclaration() && &function != kernel)
      function.setLinkage(GlobalValue::InternalLinkage);
  }
  runPasses(*module,
            "always-inline,hipspire-null-pointers,function(infer-address-spaces),"
            "hipspire-unrolling,default<O3>,"
            "hipspire-plain-conversions,hipspire-bit-tests,hipspire-cheap-sums,"
            "function(early-cse,adce),hipspire-early-loads,hipspire-null-pointers,"
            "hipspire-invariant-loads,hipspire-short-branches,"
            // One test of many conditions lets the loads that they need wait together.
            "function(simplifycfg<bonus-inst-threshold=6>),hipspire-block-size-first",
            target.get());
  // Neighbours must be joined while they are still loads and stores.
  if (module->getFunction(passes::kMemoryHint) != nullptr)
    runPasses(*module, "function(load-store-vectorizer)", target.get());
  runPasses(*module, "hipspire-cache-hints");
  for (const Function& function : *module) {
    if (function.isDeclaration() && !function.isIntrinsic() && !function.use_empty()) {
      throw hipspire::Error(Failure::NotSupported, record.name, " calls ", function.getName().str(),
                            ", which has no PTX form");
    }
  }
  return {std::move(module), std::move(target)};
}

/// What is approximated, or null. For a division that is the divisor's reciprocal.
const Value* approximatedBy(const CallInst& call) {
  const auto* assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  const StringRef name = assembly != nullptr ? assembly->getAsmString() : passes::calleeName(call);
  const bool isInexact = name.contains(".approx") || name.contains("div.full");
  return isInexact && !call.arg_empty() ? call.getArgOperand(call.arg_size() - 1) : nullptr;
}

}  // namespace

void forEachKernel(const Module& module, std::span<const abi::KernelRecord> kernels,
                   function_ref<void(const Module&, const abi::KernelRecord&)> use) {
  constexpr size_t kFewKernels = 16;
  if (kernels.size() <= kFewKernels) {
    for (const abi::KernelRecord& kernel : kernels) use(module, kernel);
    return;
  }
  const size_t middle = kernels.size() / 2;
  for (const auto half : {kernels.first(middle), kernels.subspan(middle)})
    forEachKernel(*extract(module, half), half, use);
}

std::set<uint64_t> approximatedConstants(const Module& whole, const abi::KernelRecord& record,
                                         uint32_t architecture) {
  const Optimised optimised = optimise(whole, record, architecture);
  std::set<uint64_t> constants;
  for (const CallInst* call : passes::collect<CallInst>(*optimised.module)) {
    if (const auto* constant = dyn_cast_or_null<ConstantFP>(approximatedBy(*call)))
      constants.insert(constant->getValue().bitcastToAPInt().getZExtValue());
  }
  return constants;
}

std::string compileToPtx(const Module& whole, const abi::KernelRecord& record,
                         uint32_t architecture, PtxOptions options) {
  const auto [module, target] = optimise(whole, record, architecture);
  useCopysignInstruction(*module);
  makeNamesUnique(*module, *module->getFunction(record.name));
  if (options.readsConstantMemory) runPasses(*module, "hipspire-constant-memory,function(adce)");
  setLlvmOption("disable-lsr", options.stepsPointers ? "false" : "true");
  SmallString<0> text;
  raw_svector_ostream stream(text);
  legacy::PassManager passes;
  target->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile);
  passes.run(*module);
  return text.str().str();
}

}  // namespace hipspire::compiler
