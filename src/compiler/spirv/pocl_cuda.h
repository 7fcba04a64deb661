#pragma once

namespace llvm {
class Module;
}

namespace hipspire::compiler {

/// Replaces atomic instructions, fences, frexp and erfc with what works on PoCL's CUDA device. The
/// module must have no generic pointers left.
void usePoclCudaBuiltIns(llvm::Module& module);

}  // namespace hipspire::compiler
