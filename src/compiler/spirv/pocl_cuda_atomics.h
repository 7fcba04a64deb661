#pragma once

namespace llvm {
class Module;
}

namespace hipspire::compiler {

/// Replaces atomic instructions and fences with what works on PoCL's CUDA device. The module must
/// have no generic pointers left.
void usePoclCudaAtomics(llvm::Module& module);

}  // namespace hipspire::compiler
