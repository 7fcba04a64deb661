// PoCL's CUDA device casts the pointer of each SPIR-V atomic to the generic space, on which its
// compiler aborts. Its own atomics of OpenCL C 1.2 work, and can be imported by name. Of its two
// fences one is undefined and the other is a barrier, so NVVM's is imported too. Its frexp
// has the wrong calling convention, and silently takes the code around it away; its erfc is
// missing.

#include "compiler/spirv/pocl_cuda.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/spirv/emulation.h"
#include "llvm_passes/support/address_spaces.h"
#include "llvm_passes/support/ir.h"
#include "support/error.h"

using namespace llvm;

namespace hipspire::compiler {
namespace {

char mangledLetter(const Type& type, bool isSigned) {
  if (type.isFloatingPointTy()) return type.isFloatTy() ? 'f' : 'd';
  if (type.isIntegerTy(32)) return isSigned ? 'i' : 'j';
  return isSigned ? 'l' : 'm';
}

CallInst* callImport(CallInst& old, StringRef name, ArrayRef<Value*> arguments) {
  IRBuilder<> builder(&old);
  return callBuiltIn(builder, name, old.getType(), arguments);
}

Value* callUpdate(CallInst& call, StringRef operation) {
  const bool isSigned = operation == "SMin" || operation == "SMax";
  const std::string name = StringSwitch<std::string>(operation)
                               .Cases("IAdd", "FAddEXT", "add")
                               .Cases("SMin", "UMin", "min")
                               .Cases("SMax", "UMax", "max")
                               .Case("Exchange", "xchg")
                               .Case("CompareExchange", "cmpxchg")
                               .Default(operation.lower())
                               .insert(0, "_cl_atomic_");
  // SPIR-V gives the values last, and the expected one after the new one.
  SmallVector<Value*> arguments{call.getArgOperand(0), call.getArgOperand(call.arg_size() - 1)};
  if (operation == "CompareExchange") arguments.push_back(call.getArgOperand(4));
  const std::string mangled =
      concat("_Z", name.size(), name, "PU3AS", arguments[0]->getType()->getPointerAddressSpace(),
             "V", std::string(arguments.size(), mangledLetter(*call.getType(), isSigned)));
  return callImport(call, mangled, arguments);
}

/// On NVIDIA's GPUs a volatile access is a relaxed atomic one.
Value* replacementOf(CallInst& call, StringRef operation) {
  IRBuilder<> builder(&call);
  Value* pointer = call.getArgOperand(0);
  if (operation == "Load") return builder.CreateLoad(call.getType(), pointer, /*isVolatile=*/true);
  if (operation == "Store")
    return builder.CreateStore(call.getArgOperand(3), pointer, /*isVolatile=*/true);
  return callUpdate(call, operation);
}

/// NVPTX has no space with SPIR-V's number for constants.
void moveTablesToGlobalMemory(Module& module) {
  constexpr unsigned kSpirvConstant = 2;
  for (GlobalVariable& table : module.globals()) {
    if (table.getAddressSpace() != kSpirvConstant) continue;
    passes::expandConstantUsers(table);
    table.mutateType(PointerType::get(module.getContext(), passes::kGlobal));
  }
  passes::renumberAddressSpaces(
      module, [](unsigned space) { return space == kSpirvConstant ? passes::kGlobal : space; });
}

}  // namespace

void usePoclCudaBuiltIns(Module& module) {
  moveTablesToGlobalMemory(module);
  for (CallInst* call : passes::collect<CallInst>(module)) {
    StringRef name = builtInName(*call->getCalledFunction());
    if (name.consume_front("Atomic")) {
      passes::replaceAndErase(*call, replacementOf(*call, name));
    } else if (name == "frexp" || name == "erfc") {
      const std::string own = concat("__nv_", name.str(), call->getType()->isFloatTy() ? "f" : "");
      passes::replaceAndErase(*call, callImport(*call, own, to_vector_of<Value*>(call->args())));
    } else if (name == "MemoryBarrier") {
      IRBuilder<> builder(call);
      builder.CreateIntrinsic(Intrinsic::nvvm_membar_gl, {}, {});
      call->eraseFromParent();
    }
  }
}

}  // namespace hipspire::compiler
