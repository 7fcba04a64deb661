// The order of the passes, and their registration with LLVM. This library is also a plugin for opt.

#include "llvm_passes/pipeline.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Transforms/IPO/ExpandVariadics.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>

#include "llvm_passes/support/debug_info.h"
#include "llvm_passes/support/ir.h"
#include "llvm_passes/support/pass.h"

#define PASS DECLARE_PASS
#include "llvm_passes/passes.def"
#undef PASS

using namespace llvm;

namespace hipspire::passes {
namespace {

struct FunctionAsPass : PassInfoMixin<FunctionAsPass> {
  explicit FunctionAsPass(void (*body)(Module&)) : body(body) {}

  PreservedAnalyses run(Module& module, ModuleAnalysisManager& /*analyses*/) const {
    // After an error, the module may no longer be what a pass expects.
    if (!module.getContext().getDiagHandlerPtr()->HasErrors) body(module);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  void (*body)(Module&);
};

bool addModulePass(StringRef name, ModulePassManager& passes,
                   ArrayRef<PassBuilder::PipelineElement>) {
#define PASS(passName, function)              \
  if (name == "hipspire-" passName) {         \
    passes.addPass(FunctionAsPass(function)); \
    return true;                              \
  }
#include "llvm_passes/passes.def"
#undef PASS
  if (name != "hipspire-expand-variadics") return false;
  passes.addPass(ExpandVariadicsPass(ExpandVariadicsMode::Lowering));
  return true;
}

/// LLVM's own passes, with options that its notation cannot spell.
bool addFunctionPass(StringRef name, FunctionPassManager& passes,
                     ArrayRef<PassBuilder::PipelineElement>) {
  if (name == "hipspire-scalarise") {
    ScalarizerPassOptions options;
    options.ScalarizeLoadStore = true;
    passes.addPass(ScalarizerPass(options));
  } else if (name == "hipspire-unroll-as-asked") {
    passes.addPass(LoopUnrollPass(LoopUnrollOptions(3, /*OnlyWhenForced=*/true)));
  } else if (name == "hipspire-infer-spaces") {
    passes.addPass(InferAddressSpacesPass(kGeneric));
  } else if (name == "hipspire-infer-spirv-spaces") {
    passes.addPass(InferAddressSpacesPass(kSpirvGeneric));
  } else {
    return false;
  }
  return true;
}

/// Under -G, a function gets only those of LLVM's passes that ours rely on.
bool shouldRun(StringRef pass, Any unit) {
  constexpr StringLiteral kNeeded[] = {"ADCEPass",
                                       "DCEPass",
                                       "InferAddressSpacesPass",
                                       "InstSimplifyPass",
                                       "LCSSAPass",
                                       "LoopSimplifyPass",
                                       "LowerConstantIntrinsicsPass",
                                       "LowerExpectIntrinsicPass",
                                       "SROAPass",
                                       "ScalarizerPass",
                                       "SimplifyCFGPass"};
  const Function* function = nullptr;
  if (const auto* whole = any_cast<const Function*>(&unit)) function = *whole;
  if (const auto* loop = any_cast<const Loop*>(&unit)) function = (*loop)->getHeader()->getParent();
  return function == nullptr || !function->hasFnAttribute(kUnoptimisedAttribute) ||
         is_contained(kNeeded, pass);
}

void registerPasses(PassBuilder& builder) {
  builder.registerPipelineParsingCallback(addModulePass);
  builder.registerPipelineParsingCallback(addFunctionPass);
  // What suits one device, such as partial unrolling and vectors, is left to that device's
  // compiler.
  builder.registerPipelineParsingCallback([&builder](StringRef name, ModulePassManager& passes,
                                                     ArrayRef<PassBuilder::PipelineElement>) {
    if (!name.consume_front("hipspire-simplify-O")) return false;
    const OptimizationLevel level = name == "3"   ? OptimizationLevel::O3
                                    : name == "2" ? OptimizationLevel::O2
                                                  : OptimizationLevel::O1;
    passes.addPass(builder.buildModuleSimplificationPipeline(level, ThinOrFullLTOPhase::None));
    return true;
  });
}

}  // namespace

std::string legalisingPipeline() {
  return "hipspire-aggregates,hipspire-memory-intrinsics,hipspire-vector-casts,"
         "function(hipspire-scalarise,instsimplify),"
         "hipspire-intrinsics,function(adce),hipspire-memory-types,hipspire-float-types,"
         "hipspire-odd-integers,hipspire-wide-integers,function(hipspire-scalarise,instsimplify,"
         "adce)";
}

std::string portablePipeline(int level) {
  return "hipspire-expand-variadics,hipspire-front-end,hipspire-calling-convention,"
         "hipspire-nvvm-builtins,hipspire-approximations,hipspire-inline-ptx,"
         "hipspire-link-library,hipspire-saturate-conversions,"
         "hipspire-kernel-arguments,globaldce,hipspire-keep-variables,"
         "hipspire-force-inline,hipspire-simplify-O" +
         std::to_string(level) +
         ","
         "function(lower-constant-intrinsics,hipspire-unroll-as-asked),globaldce,"
         "hipspire-index-variables,hipspire-long-double,function(adce),"
         // These two can call the library, to report faults.
         "hipspire-function-pointers,globaldce,hipspire-recursion,hipspire-link-library,"
         "hipspire-hinted-pointers,hipspire-implicit-synchronisation,"
         "hipspire-force-inline,always-inline,hipspire-member-arrays,"
         "function(adce,sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg),globaldce,"
         "hipspire-address-queries,hipspire-named-barriers,"
         "hipspire-thread-exit,hipspire-contraction,hipspire-restrict-pointers,"
         "hipspire-unused-parameters,hipspire-variables,hipspire-grid-state,hipspire-dynamic-"
         "shared,"
         "hipspire-null-pointers,function(hipspire-infer-spaces),hipspire-classify,"
         "hipspire-atomics,"
         "hipspire-aggregate-results,hipspire-edge-cases," +
         legalisingPipeline() +
         ",hipspire-exact-division,hipspire-control-flow,globaldce,hipspire-empty-assembly,"
         "hipspire-check,hipspire-to-spirv,hipspire-null-pointers,function(hipspire-infer-spirv-"
         "spaces,dce),hipspire-narrow-barriers";
}

void runPipeline(Module& module, const std::string& pipeline, TargetMachine* target) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassInstrumentationCallbacks callbacks;
  callbacks.registerShouldRunOptionalPassCallback(shouldRun);
  PassBuilder builder(target, {}, std::nullopt, &callbacks);
  registerPasses(builder);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  if (llvm::Error problem = builder.parsePassPipeline(passes, pipeline))
    report_fatal_error(std::move(problem));
  passes.run(module, modules);
}

}  // namespace hipspire::passes

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "hipspire", "1", hipspire::passes::registerPasses};
}
