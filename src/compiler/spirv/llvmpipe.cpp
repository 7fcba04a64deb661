// llvmpipe runs a loop's body under a mask even if no work-item enters it, and does not mask a load
// whose address is the same for all. This crashes with a null `p` and an `n` of 0:
//
//     for (uint i = 0; i < n; ++i) sum += p[i];
//
// It also ignores conditions that are nested more than 80 deep, and nests a switch's cases. And it
// takes an atomic load out of a loop that polls.

#include "compiler/spirv/llvmpipe.h"

#include "compiler/llvm_support.h"
#include "compiler/spirv/emulation.h"
#include "llvm_passes/support/ir.h"

using namespace llvm;

namespace hipspire::compiler {
namespace {

void loadByAddingZero(Function& import) {
  // The two names are equally long, so the mangled one only gains a parameter.
  std::string name = import.getName().str();
  name.replace(name.find("Load"), 4, "IAdd");
  name += import.getReturnType()->isIntegerTy(32) ? 'i' : 'l';
  for (CallInst* load : passes::callsOf(&import)) {
    IRBuilder<> builder(load);
    SmallVector<Value*> arguments(load->args());
    arguments.push_back(Constant::getNullValue(load->getType()));
    passes::replaceAndErase(*load, callBuiltIn(builder, name, load->getType(), arguments));
  }
}

/// As far as the driver can tell, it differs between work-items.
Value* makeVaryingZero(Function& function) {
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* item = callBuiltIn(builder, "_Z33__spirv_BuiltInGlobalInvocationIdi", builder.getInt64Ty(),
                            {builder.getInt32(0)});
  return builder.CreateLShr(item, 63);
}

void varyAddresses(Function& function) {
  Value* zero = nullptr;
  for (LoadInst* load : passes::collect<LoadInst>(function)) {
    if (load->getPointerAddressSpace() == 0 || load->getParent()->isEntryBlock()) continue;
    if (zero == nullptr) zero = makeVaryingZero(function);
    load->setOperand(0, IRBuilder<>(load).CreateGEP(load->getType(), load->getOperand(0), zero));
  }
}

}  // namespace

void avoidLlvmpipeFaults(Module& module) {
  for (Function& function : module) {
    if (builtInName(function) == "AtomicLoad") loadByAddingZero(function);
    varyAddresses(function);
  }
  runPasses(module, "function(lower-switch)");
}

}  // namespace hipspire::compiler
