// Moves the body of a kernel for one work-item into a function that cannot be inlined, and that
// gets its indices and shared variables as arguments. A CPU driver then leaves it alone when it
// builds its loops over work-items. PoCL is slow to do that for the block form's control flow, and
// can get it wrong.

#include "llvm_passes/passes.h"
#include "llvm_passes/support/imports.h"
#include "llvm_passes/support/ir.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

void outline(Function& kernel) {
  Module& module = *kernel.getParent();
  Function* wrapper = Function::Create(kernel.getFunctionType(), kernel.getLinkage(), "", module);
  wrapper->copyAttributesFrom(&kernel);
  wrapper->takeName(&kernel);
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", wrapper));

  SmallVector<Value*> arguments(make_pointer_range(wrapper->args()));
  SmallVector<GlobalObject*> hoisted;
  for (GlobalObject& object : module.global_objects()) {
    if (object.getAddressSpace() == kShared) {
      expandConstantUsers(object);
      arguments.push_back(&object);
    } else if (isIndexImport(object.getName()) && object.isDeclaration()) {
      CallInst* index = builder.CreateCall(cast<Function>(&object));
      index->setCallingConv(CallingConv::SPIR_FUNC);
      arguments.push_back(index);
    } else {
      continue;
    }
    hoisted.push_back(&object);
  }

  const auto types = to_vector(map_range(arguments, [](Value* value) { return value->getType(); }));
  Function* body = moveBody(kernel, FunctionType::get(builder.getVoidTy(), types, false));
  body->setName("block");
  body->setLinkage(GlobalValue::InternalLinkage);
  body->setCallingConv(CallingConv::SPIR_FUNC);
  body->addFnAttr(Attribute::NoInline);
  for (auto [before, after] : zip(kernel.args(), body->args())) {
    if (before.hasNoAliasAttr()) after.addAttr(Attribute::NoAlias);
    before.replaceAllUsesWith(&after);
  }
  for (auto [object, parameter] : zip(hoisted, drop_begin(body->args(), kernel.arg_size()))) {
    if (auto* import = dyn_cast<Function>(object)) {
      for (CallInst* call : callsOf(import)) {
        if (call->getFunction() == body) replaceAndErase(*call, &parameter);
      }
    } else {
      parameter.addAttr(Attribute::NoAlias);
      object->replaceAllUsesWith(&parameter);
    }
  }
  kernel.eraseFromParent();
  builder.CreateCall(body, arguments)->setCallingConv(CallingConv::SPIR_FUNC);
  builder.CreateRetVoid();
}

}  // namespace

void outlineKernels(Module& module) {
  for (Function* kernel : kernelsOf(module)) outline(*kernel);
}

}  // namespace hipspire::passes
