// llvmpipe runs a loop's body under a mask even if no work-item enters it, and does not mask a load
// whose address is the same for all. This crashes with a null `p` and an `n` of 0:
//
//     for (uint i = 0; i < n; ++i) sum += p[i];
//
// It also ignores conditions that are nested more than 80 deep, and nests a switch's cases.

#include "compiler/spirv/llvmpipe.h"

#include "compiler/llvm_support.h"
#include "compiler/spirv/emulation.h"
#include "llvm_passes/support/ir.h"

using namespace llvm;

namespace hipspire::compiler {
namespace {

bool loadsFromMemory(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const bool loads = call != nullptr ? builtInName(*call->getCalledFunction()) == "AtomicLoad"
                                     : isa<LoadInst>(instruction);
  return loads && instruction.getOperand(0)->getType()->getPointerAddressSpace() != 0;
}

/// As far as the driver can tell, it differs between work-items.
Value* makeVaryingZero(Function& function) {
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  CallInst* item = passes::callNamed(builder, "_Z33__spirv_BuiltInGlobalInvocationIdi",
                                     builder.getInt64Ty(), {builder.getInt32(0)});
  item->setCallingConv(CallingConv::SPIR_FUNC);
  item->getCalledFunction()->setCallingConv(CallingConv::SPIR_FUNC);
  return builder.CreateLShr(item, 63);
}

void varyAddresses(Function& function) {
  Value* zero = nullptr;
  for (Instruction* load : passes::collect(function)) {
    if (!loadsFromMemory(*load) || load->getParent()->isEntryBlock()) continue;
    if (zero == nullptr) zero = makeVaryingZero(function);
    load->setOperand(0, IRBuilder<>(load).CreateGEP(load->getType(), load->getOperand(0), zero));
  }
}

}  // namespace

void avoidLlvmpipeFaults(Module& module) {
  for (Function& function : module) varyAddresses(function);
  runPasses(module, "function(lower-switch)");
}

}  // namespace hipspire::compiler
