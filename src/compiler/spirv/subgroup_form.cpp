#include "compiler/spirv/subgroup_form.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "abi/module_record.h"
#include "compiler/llvm_support.h"
#include "compiler/spirv/flat_block.h"
#include "llvm_passes/simt/convergence.h"
#include "llvm_passes/simt/exits_first.h"
#include "llvm_passes/support/imports.h"

using namespace llvm;

namespace hipspire::compiler {
namespace {

using abi::kWarpSize;

/// Leaves each index as arithmetic on the warp and the lane, and the other imports as calls.
void expandIndices(Module& module, Extent block) {
  for (Function& function : module) {
    // SPIR-V has lost this, and without it LLVM would copy a barrier into the arms of a branch.
    if (passes::isImport(function.getName())) function.setConvergent();
    if (function.isDeclaration() || !passes::isImport(function.getName())) continue;
    function.setLinkage(GlobalValue::InternalLinkage);
    if (!passes::isIndexImport(function.getName())) continue;
    for (CallInst* call : passes::callsOf(&function)) {
      InlineFunctionInfo unused;
      InlineFunction(*call, unused);
    }
  }
  fixBlockSize(module, block);
  if (block.volume() <= kWarpSize) replaceCalls(module, "__block_warp", 0);
  runPasses(
      module,
      "globaldce,function(instsimplify,simplifycfg,instsimplify,early-cse),hipspire-warp-indices,"
      "function(instsimplify,adce,simplifycfg)");
}

void takeIndicesFromWorkItem(Module& module) {
  for (const bool isLane : {false, true}) {
    for (CallInst* call : passes::callsOf(module, isLane ? "__block_lane" : "__block_warp")) {
      IRBuilder<> builder(call);
      CallInst* item = passes::callNamed(builder, "__hipspire_thread_id_x", call->getType());
      item->setCallingConv(CallingConv::SPIR_FUNC);
      item->getCalledFunction()->setCallingConv(CallingConv::SPIR_FUNC);
      passes::replaceAndErase(*call, isLane ? builder.CreateAnd(item, kWarpSize - 1)
                                            : builder.CreateLShr(item, Log2_32(kWarpSize)));
    }
  }
}

}  // namespace

std::string lowerToSubgroupForm(Module& module, Extent block, bool warpsProgress) {
  Function& kernel = onlyKernelOf(module);
  linkThreadLibrary(module, "subgroups.bc");
  expandIndices(module, block);
  const passes::Convergence convergence = passes::analyseConvergence(kernel);
  if (!convergence.obstacle.empty()) return convergence.obstacle.str();
  if (convergence.hasPollingLoop && !warpsProgress)
    return "it polls, and the device runs one subgroup at a time";
  for (BasicBlock* header : convergence.starvingLoops) passes::runExitsFirst(*header);

  runPasses(module, "always-inline,globaldce");
  replaceCalls(module, "__block_has_whole_warps",
               !convergence.splitsWarps && block.volume() % kWarpSize == 0);
  takeIndicesFromWorkItem(module);
  runPasses(module, "function(sroa,instsimplify,simplifycfg,early-cse,adce),globaldce");
  legaliseAgain(module, "hipspire-narrow-barriers,");
  return {};
}

}  // namespace hipspire::compiler
