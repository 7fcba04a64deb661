#include "compiler/llvm_support.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

#include <set>

#include "llvm_passes/pipeline.h"
#include "llvm_passes/support/imports.h"
#include "llvm_passes/support/ir.h"
#include "spirv/validate.h"
#include "support/error.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/process.h"

namespace hipspire::compiler {
namespace {

/// Its cause has been printed already.
struct Reported {};

class Diagnostics : public llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() != llvm::DS_Error) return true;
    std::string text;
    llvm::raw_string_ostream stream(text);
    if (const auto* located = llvm::dyn_cast<llvm::DiagnosticInfoUnsupported>(&diagnostic)) {
      stream << (located->isLocationAvailable() ? located->getLocationStr()
                                                : llvm::demangle(located->getFunction().getName()))
             << ": error: " << located->getMessage();
    } else {
      llvm::DiagnosticPrinterRawOStream printer(stream << "error: ");
      diagnostic.print(printer);
    }
    // Inlining copies a fault into each kernel that reaches it.
    if (printed_.insert(text).second) llvm::errs() << text << "\n";
    return true;
  }

  std::set<std::string> printed_;
};

void runTranslator(Command arguments) {
  arguments.insert(arguments.begin(), installation::program("llvm-spirv-19"));
  const ProcessResult result = runProcessCapturing(arguments);
  if (result.status != 0) {
    throw Error(Failure::BuildFailed,
                "the SPIR-V translator failed, which is a fault in Hipspire:\n", result.output);
  }
}

}  // namespace

int runTool(int argc, char** argv, const char* overview, void (*body)(llvm::LLVMContext&)) {
  const llvm::InitLLVM llvm(argc, argv);
  llvm::cl::HideUnrelatedOptions(llvm::cl::getGeneralCategory());
  llvm::cl::ParseCommandLineOptions(argc, argv, overview);
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  llvm::LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<Diagnostics>());
  try {
    body(context);
    return 0;
  } catch (const Reported&) {
    return 1;
  } catch (const std::exception& problem) {
    llvm::errs() << std::filesystem::path(argv[0]).filename() << ": error: " << problem.what()
                 << "\n";
    return 1;
  }
}

std::unique_ptr<llvm::TargetMachine> nvptxTarget(const std::string& triple, uint32_t architecture,
                                                 const char* version) {
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr) throw Error(Failure::System, problem);
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, concat("sm_", architecture), version, options,
                                  std::nullopt, std::nullopt, llvm::CodeGenOptLevel::Aggressive));
}

std::unique_ptr<llvm::Module> readModule(const std::filesystem::path& path,
                                         llvm::LLVMContext& context, bool lazily) {
  llvm::SMDiagnostic problem;
  auto module = lazily ? llvm::getLazyIRFileModule(path.string(), problem, context)
                       : llvm::parseIRFile(path.string(), problem, context);
  if (!module)
    throw Error(Failure::InvalidImage, "cannot read ", path, ": ", problem.getMessage().str());
  return module;
}

void linkLibrary(llvm::Module& module, const std::filesystem::path& path) {
  auto library = readModule(path, module.getContext(), true);
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded))
    throw Reported();
}

void setLlvmOption(llvm::StringRef name, llvm::StringRef value) {
  llvm::cl::getRegisteredOptions()[name]->addOccurrence(0, name, value);
}

void runPasses(llvm::Module& module, const std::string& pipeline, llvm::TargetMachine* target) {
  passes::runPipeline(module, pipeline, target);
  if (module.getContext().getDiagHandlerPtr()->HasErrors) throw Reported();
}

void enlargeStacks(llvm::Module& module, uint32_t bytes) {
  for (llvm::CallInst* call : passes::callsOf(module, passes::kStackBytes)) {
    llvm::Value* address =
        llvm::cast<llvm::PtrToIntInst>(call->getArgOperand(0))->getPointerOperand();
    auto* stack = llvm::cast<llvm::AllocaInst>(llvm::getUnderlyingObject(address, 0));
    if (*stack->getAllocationSize(module.getDataLayout()) >= bytes) continue;
    stack->setAllocatedType(
        llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), bytes));
    passes::replaceAndErase(*call, llvm::ConstantInt::get(call->getType(), bytes));
  }
}

std::string toSpirv(const llvm::Module& module, bool isLinked) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (llvm::verifyModule(module, &stream)) {
    throw Error(Failure::BuildFailed, "the passes made invalid IR, which is a fault in Hipspire:\n",
                text);
  }
  const TemporaryFolder folder;
  llvm::WriteBitcodeToFile(module, stream);
  writeFile(folder / "module.bc", text);
  runTranslator({isLinked ? "--spirv-max-version=1.3" : "--spirv-max-version=1.2",
                 concat("--spirv-ext=-all,+SPV_KHR_no_integer_wrap_decoration",
                        isLinked ? ",+SPV_EXT_shader_atomic_float_add" : ""),
                 concat("--spirv-allow-unknown-intrinsics=", isLinked ? "llvm.nvvm." : "none"),
                 "--spirv-fp-contract=off", folder / "module.bc", "-o", folder / "module.spv"});
  std::string spirv = readFile(folder / "module.spv");
  if (const std::string errors = spirv::validationErrors(spirv); !errors.empty()) {
    throw Error(Failure::BuildFailed, "the SPIR-V is invalid, which is a fault in Hipspire:\n",
                errors);
  }
  return spirv;
}

std::unique_ptr<llvm::Module> fromSpirv(const std::string& spirv, llvm::LLVMContext& context) {
  const TemporaryFolder folder;
  writeFile(folder / "module.spv", spirv);
  runTranslator(
      {"-r", "--spirv-target-env=SPV-IR", folder / "module.spv", "-o", folder / "module.bc"});
  auto module = readModule(folder / "module.bc", context);
  // These repeat the flags and attributes, and translating back would write each twice.
  for (llvm::GlobalVariable& variable : module->globals())
    variable.setMetadata("spirv.Decorations", nullptr);
  for (llvm::Function& function : *module) {
    function.setMetadata("spirv.ParameterDecorations", nullptr);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      instruction.setMetadata("spirv.Decorations", nullptr);
    }
  }
  runPasses(*module, "hipspire-widen-barriers");
  return module;
}

}  // namespace hipspire::compiler
