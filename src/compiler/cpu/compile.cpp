// The pipelines are short: the code was optimised before it was stored, and a user is waiting.

#include "compiler/cpu/compile.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

#include <map>
#include <sstream>

#include "compiler/cpu/debug_module.h"
#include "compiler/llvm_support.h"
#include "compiler/spirv/specialisation.h"
#include "llvm_passes/sanitise/passes.h"
#include "llvm_passes/support/address_spaces.h"
#include "llvm_passes/support/debug_info.h"
#include "llvm_passes/vectorise/passes.h"
#include "llvm_passes/vectorise/primitives.h"
#include "support/error.h"
#include "support/installation.h"

namespace llvm {
/// The translator's library comes without its headers. To start its program would take longer than
/// to compile a small kernel.
bool readSpirv(LLVMContext& context, std::istream& input, Module*& module, std::string& problem);
}  // namespace llvm

using namespace llvm;

namespace hipspire::compiler {
namespace {

using vectorise::Machine;

constexpr const char* kTriple = "x86_64-unknown-linux-gnu";
/// CUDA's limit.
constexpr uint64_t kMostLocalBytes = 512 << 10;

const Machine& machineOf(const format::JitRequest& request) {
  for (const Machine& machine : vectorise::kMachines) {
    if (machine.name == request.instructionSet.data()) return machine;
  }
  throw hipspire::Error(Failure::InvalidValue, "there is no instruction set named ",
                        request.instructionSet.data());
}

TargetMachine& targetFor(const Machine& machine) {
  static std::map<const Machine*, std::unique_ptr<TargetMachine>> targets;
  std::unique_ptr<TargetMachine>& target = targets[&machine];
  if (target) return *target;
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  options.EmitStackSizeSection = true;
  options.TrapUnreachable = true;
  std::string problem;
  target.reset(TargetRegistry::lookupTarget(kTriple, problem)
                   ->createTargetMachine(kTriple, machine.processor,
                                         machine.gathers ? "+fast-gather" : "", options,
                                         Reloc::PIC_, CodeModel::Small, CodeGenOptLevel::Default));
  return *target;
}

/// Only global and shared pointers keep their spaces, which the later passes go by.
void retarget(Module& module) {
  for (Function& function : module) {
    if (function.getCallingConv() != CallingConv::PreserveNone)
      function.setCallingConv(CallingConv::C);
    for (CallInst* call : passes::callsOf(&function)) {
      call->setCallingConv(function.getCallingConv());
      if (!function.isIntrinsic()) call->setAttributes({});
    }
    DISubprogram* source = function.getSubprogram();
    function.clearMetadata();
    function.setSubprogram(source);
    function.setComdat(nullptr);
    for (const char* name :
         {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width", "frame-pointer"})
      function.removeFnAttr(name);
    function.removeFnAttr(Attribute::OptimizeForSize);
    function.removeFnAttr(Attribute::OptimizeNone);
    // Between lanes and over a switch of fibres, it would promise more than the source does.
    for (Argument& parameter : function.args()) parameter.removeAttr(Attribute::NoAlias);
  }
  for (GlobalVariable& variable : module.globals()) {
    passes::expandConstantUsers(variable);
    variable.setLinkage(GlobalValue::InternalLinkage);
  }
  for (NamedMDNode& node : make_early_inc_range(module.named_metadata())) {
    if (node.getName() != "llvm.dbg.cu") node.eraseFromParent();
  }
  passes::renumberAddressSpaces(module, [](unsigned space) -> unsigned {
    return space == passes::kSpirvGeneric ? passes::kGeneric : space;
  });
}

void linkDeviceLibrary(Module& module) {
  LLVMContext& context = module.getContext();
  Type* nothing = Type::getVoidTy(context);
  Type* pointer = PointerType::getUnqual(context);
  module.getOrInsertFunction(vectorise::kNextWarp, nothing, pointer);
  module.getOrInsertFunction(vectorise::kRingBarrier, nothing, pointer);
  module.getOrInsertFunction(vectorise::kCountingBarrier, nothing, pointer,
                             Type::getInt32Ty(context));
  linkLibrary(module, installation::prefix() / "lib/hipspire/cpu.bc");
}

void internaliseAllBut(Module& module, function_ref<bool(const Function&)> isKept) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    function.setLinkage(isKept(function) ? GlobalValue::ExternalLinkage
                                         : GlobalValue::InternalLinkage);
  }
}

void requireRoomForLocals(Function& thread) {
  uint64_t bytes = 0;
  for (const AllocaInst* local : passes::collect<AllocaInst>(thread))
    bytes += *local->getAllocationSize(thread.getDataLayout());
  if (bytes > kMostLocalBytes) {
    throw hipspire::Error(Failure::OutOfResources, "each thread needs ", bytes,
                          " bytes of local variables, and can have ", kMostLocalBytes);
  }
}

void describe(Module& module, const CpuDescription& description, const std::string& remark) {
  const auto define = [&](const char* name, StringRef bytes) {
    Constant* value = ConstantDataArray::getString(module.getContext(), bytes);
    auto* variable = cast<GlobalVariable>(module.getOrInsertGlobal(name, value->getType()));
    variable->setInitializer(value);
    variable->setConstant(true);
    variable->setAlignment(Align::Of<CpuDescription>());
  };
  define("hipspire_description", {reinterpret_cast<const char*>(&description), sizeof description});
  define("hipspire_remark", remark);
}

bool isForDebugger(const format::FatBinary& binary, const format::JitRequest& request) {
  return binary.isUnoptimised && request.check == abi::CheckTool::Off;
}

/// Each thread is a call, with frames of its own and every variable in its slot.
void finishForDebugger(Function& thread, const Machine& machine,
                       const vectorise::LaunchFacts& facts, CpuDescription& description) {
  Module& module = *thread.getParent();
  runPasses(module, "globaldce,function(lower-switch,fix-irreducible)");
  requireRoomForLocals(thread);
  vectorise::makeScalarEntry(thread, facts, description);
  describe(module, description, "stays scalar: it was compiled with -G");
  internaliseAllBut(
      module, [](const Function& function) { return function.getName() == "hipspire_entry"; });
  runPasses(module, "globaldce");
  vectorise::lowerDivision(module);
  vectorise::finishForMachine(module, machine);
  vectorise::selectFloatInstructions(module, machine);
  for (Function& function : module) {
    if (function.isIntrinsic()) continue;
    function.addFnAttr("frame-pointer", "all");
    function.setDoesNotThrow();
    function.setUWTableKind(UWTableKind::None);
    passes::mendDebugInfo(function);
  }
  module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
}

std::unique_ptr<Module> readKernel(const format::FatBinary& binary, LLVMContext& context) {
  if (!binary.debugModule.empty())
    return readDebugModule(binary.debugModule, binary.record.kernels.at(0).name, context);
  std::istringstream input(binary.spirv);
  Module* translated = nullptr;
  std::string problem;
  if (!readSpirv(context, input, translated, problem))
    throw hipspire::Error(Failure::InvalidImage, "cannot read the SPIR-V: ", problem);
  return std::unique_ptr<Module>(translated);
}

}  // namespace

void lowerForCpu(Module& module, const format::FatBinary& binary, const format::JitRequest& request,
                 const format::LaunchFacts* known) {
  if (known != nullptr) specialise(module, *known);
  const abi::KernelRecord& record = binary.record.kernels.at(0);
  const bool checks = request.check != abi::CheckTool::Off;
  const bool debugs = isForDebugger(binary, request);
  std::vector<abi::VariableRecord> variables = binary.record.data.variables;
  append_range(variables, sanitise::listedVariables(module));
  const Machine& machine = machineOf(request);
  TargetMachine& target = targetFor(machine);
  vectorise::LaunchFacts facts{request.block, request.hasSmallGrid != 0};
  if (binary.debugModule.empty()) StripDebugInfo(module);
  module.setTargetTriple(kTriple);
  module.setDataLayout(target.createDataLayout());
  enlargeStacks(module, request.stackBytes);
  runPasses(module,
            "hipspire-widen-barriers,hipspire-native-edge-cases,hipspire-plain-conversions,"
            "function(lower-switch,fix-irreducible)");
  vectorise::followNvidiaArithmetic(module);
  vectorise::stepGridStrideLoops(*module.getFunction(record.name));
  linkDeviceLibrary(module);
  if (known != nullptr && vectorise::estimatesInverseRoots(module, machine))
    throw hipspire::Error(Failure::NotSupported, "its inverse roots could get other bits");
  if (machine.convertsHalves) vectorise::convertHalvesInHardware(module);
  retarget(module);

  CpuDescription description{};
  if (checks) sanitise::prepareLibrary(module);
  if (debugs) sanitise::prepareForDebugger(module);
  vectorise::inlineCalls(*module.getFunction(record.name));
  if (checks)
    sanitise::instrument(*module.getFunction(record.name), record, variables, request.check);
  if (debugs) sanitise::describeIndices(*module.getFunction(record.name));
  if (request.vectorises != 0)
    facts.gang = vectorise::chooseGang(*module.getFunction(record.name), facts);
  Function* thread =
      vectorise::makeThreadFunction(*module.getFunction(record.name), record, facts, description);
  internaliseAllBut(module, [&](const Function& function) {
    return &function == thread || function.getName().starts_with("__cpu_");
  });
  if (debugs) return finishForDebugger(*thread, machine, facts, description);
  const std::string unroll = "loop-unroll<O2;no-partial;no-runtime;no-peeling>";
  const std::string simplify = "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";
  runPasses(module, "globaldce,function(sroa,instsimplify,simplifycfg,hipspire-scalarise," +
                        simplify + ",adce)");
  requireRoomForLocals(*thread);

  const std::string obstacle = request.vectorises != 0
                                   ? vectorise::obstacleToVectors(*thread, facts)
                               : checks ? "it is checked"
                                        : "HIPSPIRE_CPU_VECTORISE is off";
  if (obstacle.empty()) vectorise::prepareForVectors(*thread, machine, facts, description);
  const bool hasLocals = !passes::collect<AllocaInst>(module).empty();
  runPasses(module,
            concat("function(", hasLocals ? simplify + "," : "", "lower-switch,fix-irreducible)"));
  if (obstacle.empty()) {
    vectorise::makeVectorEntry(*thread, machine, facts, description);
  } else {
    vectorise::makeScalarEntry(*thread, facts, description);
  }
  describe(module, description,
           obstacle.empty() ? concat("runs in vectors of ", description.lanes, " lanes, with ",
                                     machine.name.str())
                            : "stays scalar: " + obstacle);

  internaliseAllBut(
      module, [](const Function& function) { return function.getName() == "hipspire_entry"; });
  runPasses(module, "globaldce,function(mem2reg,adce)");
  vectorise::lowerDivision(module);
  vectorise::finishForMachine(module, machine);
  for (Function& function : module) {
    if (function.isIntrinsic()) continue;
    function.addFnAttr("prefer-vector-width", "512");
    // LLVM's estimate of an inverse root is wrong for zero, infinity and denormals.
    function.addFnAttr("reciprocal-estimates", "none");
    function.setDoesNotThrow();
    function.setUWTableKind(UWTableKind::None);
  }
  runPasses(module,
            "always-inline,globaldce,function(simplifycfg," + simplify + ",loop-mssa(licm)," +
                unroll + ",sroa," + simplify + ")",
            &target);
  Function& entry = *module.getFunction("hipspire_entry");
  if (description.schedule == kCpuLoop && any_of(instructions(entry), vectorise::isSuspension)) {
    vectorise::loopOverWarps(entry, facts);
    runPasses(module,
              "function(mem2reg,adce,simplifycfg,early-cse,loop-mssa(licm)," + unroll + ",sroa," +
                  simplify + ")",
              &target);
  }
  // With narrower registers the shuffles would cost more than the wait.
  if (description.lanes > 1 && description.sharedBytes != 0 && machine.registerBits == 512) {
    vectorise::forwardSharedStores(entry);
    runPasses(module, "function(dse,adce)", &target);
  }
  vectorise::lowerPermutes(module, machine);
  vectorise::lowerElements(module);
  vectorise::selectFloatInstructions(module, machine);
}

std::string compileForCpu(const format::FatBinary& binary, const format::JitRequest& request,
                          const format::LaunchFacts* facts) {
  LLVMContext context;
  context.setDiscardValueNames(true);
  const std::unique_ptr<Module> module = readKernel(binary, context);
  lowerForCpu(*module, binary, request, facts);
  std::string problem;
  if (raw_string_ostream stream(problem); verifyModule(*module, &stream)) {
    throw hipspire::Error(Failure::BuildFailed,
                          "the vectoriser made invalid IR, which is a fault in Hipspire:\n",
                          problem);
  }

  SmallString<0> code;
  raw_svector_ostream stream(code);
  legacy::PassManager passes;
  TargetMachine& target = targetFor(machineOf(request));
  target.setOptLevel(isForDebugger(binary, request) ? CodeGenOptLevel::None
                                                    : CodeGenOptLevel::Default);
  target.setFastISel(false);
  target.addPassesToEmitFile(
      passes, stream, nullptr,
      request.wantsAssembly != 0 ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile);
  passes.run(*module);
  return code.str().str();
}

}  // namespace hipspire::compiler
