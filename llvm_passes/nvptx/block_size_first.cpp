// Reads the block's size before the block's index. Given the other order, NVIDIA's assembler
// computes a thread's index with two slower instructions, which a short kernel feels.

#include "llvm_passes/nvptx/passes.h"
#include "llvm_passes/support/ir.h"

using namespace llvm;

namespace hipspire::passes {

void readBlockSizeFirst(Module& module) {
  for (CallInst* read : collect<CallInst>(module)) {
    if (calleeName(*read).starts_with("llvm.nvvm.read.ptx.sreg.ntid."))
      read->moveBefore(*read->getParent(), read->getParent()->getFirstNonPHIOrDbgOrAlloca());
  }
}

}  // namespace hipspire::passes
