#include "tools/device_code/ptx.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Support/Program.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "llvm_passes/support/ir.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/settings.h"
#include "tools/device_code/llvm_support.h"

using namespace llvm;

namespace hipspire::tools {
namespace {

namespace fs = std::filesystem;
using Kind = spirv::ParameterRecord::Kind;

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

fs::path findLibdevice() {
  if (const auto path = settings::text(settings::Libdevice)) {
    if (fs::exists(*path)) return *path;
    throw hipspire::Error(Failure::System, "HIPSPIRE_LIBDEVICE names ", *path,
                          ", where there is no libdevice");
  }
  std::vector<fs::path> toolkits;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* root = std::getenv(variable)) toolkits.emplace_back(root);
  }
  if (const auto nvcc = sys::findProgramByName("nvcc"))
    toolkits.push_back(fs::canonical(*nvcc).parent_path().parent_path());
  toolkits.insert(toolkits.end(), {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"});
  for (const fs::path& root : toolkits) {
    fs::path path = root / "nvvm/libdevice/libdevice.10.bc";
    if (fs::exists(path)) return path;
  }
  throw hipspire::Error(
      Failure::System,
      "maths functions on NVIDIA come from the CUDA toolkit's libdevice, which was not found. "
      "Install "
      "the toolkit, set CUDA_HOME to it, or set HIPSPIRE_LIBDEVICE to the path of libdevice.10.bc");
}

std::unique_ptr<Module> extract(const Module& module, const std::string& kernel) {
  const passes::Functions used = passes::functionsCalledFrom(*module.getFunction(kernel));
  ValueToValueMapTy copies;
  return CloneModule(module, copies, [&](const GlobalValue* value) {
    return !isa<Function>(value) || used.contains(const_cast<Function*>(cast<Function>(value)));
  });
}

/// Pointers become global ones, the argument block is passed by value, and dynamic shared memory is
/// found by its symbol. Its parameter stays, as OpenCL's way to reserve that memory.
Function* adaptParameters(Function& old, const spirv::KernelRecord& record) {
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
    } else if (description.kind == Kind::DynamicShared) {
      auto* memory = new GlobalVariable(module, ArrayType::get(builder.getInt8Ty(), 0), false,
                                        GlobalValue::ExternalLinkage, nullptr, "dynamic_shared",
                                        nullptr, GlobalValue::NotThreadLocal, passes::kShared);
      memory->setAlignment(after.getParamAlign());
      value = memory;
    } else if (after.getType() != before.getType()) {
      value = builder.CreateAddrSpaceCast(value, before.getType());
    }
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

void linkLibraries(Module& module, uint32_t architecture) {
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
    if (getConstantStringInfo(call->getArgOperand(0)->stripPointerCasts(), question) &&
        question.starts_with("__CUDA_PREC_")) {
      answer(call, 1);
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

}  // namespace

std::string compileToPtx(const Module& whole, const spirv::KernelRecord& record,
                         uint32_t architecture) {
  architecture = knownArchitecture(architecture);
  // Addresses of shared memory then take one register.
  setLlvmOption("nvptx-short-ptr", "true");
  const auto target =
      nvptxTarget(whole.getTargetTriple(), architecture,
                  record.argumentBytes > kClassicArgumentBytes ? "+ptx81" : "+ptx78");
  const auto module = extract(whole, record.name);
  runPasses(*module, "globaldce");
  module->setDataLayout(target->createDataLayout());
  linkLibraries(*module, architecture);

  Function* kernel = adaptParameters(*module->getFunction(record.name), record);
  annotate(*kernel, "kernel", 1);
  annotate(*kernel, "maxntidx", record.maxThreadsPerBlock);
  annotate(*kernel, "minctasm", record.minBlocksPerMultiprocessor);
  for (Function& function : *module) {
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
    if (!function.isDeclaration() && &function != kernel)
      function.setLinkage(GlobalValue::InternalLinkage);
  }
  runPasses(*module,
            "always-inline,function(infer-address-spaces),hipspire-array-loops,default<O3>",
            target.get());
  for (const Function& function : *module) {
    if (function.isDeclaration() && !function.isIntrinsic() && !function.use_empty()) {
      throw hipspire::Error(Failure::NotSupported, record.name, " calls ", function.getName().str(),
                            ", which has no PTX form");
    }
  }

  useCopysignInstruction(*module);
  SmallString<0> text;
  raw_svector_ostream stream(text);
  legacy::PassManager passes;
  target->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile);
  passes.run(*module);
  return text.str().str();
}

}  // namespace hipspire::tools
