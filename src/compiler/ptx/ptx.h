#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <set>
#include <span>
#include <string>

#include "abi/module_record.h"

namespace llvm {
class Module;
}

namespace hipspire::compiler {

/// Calls `use` for each kernel in order, with a module that holds few others. Cutting each kernel
/// from the whole module would take quadratic time.
void forEachKernel(const llvm::Module& module, std::span<const abi::KernelRecord> kernels,
                   llvm::function_ref<void(const llvm::Module&, const abi::KernelRecord&)> use);

struct PtxOptions {
  bool readsConstantMemory = false;  ///< the text is then of use only in a driver module
  /// Loops step pointers, and do not compute addresses from their counters. That saves
  /// instructions and costs registers.
  bool stepsPointers = true;
};

/// One kernel's PTX, from a module that the to-nvptx pass has run on.
std::string compileToPtx(const llvm::Module& module, const abi::KernelRecord& kernel,
                         uint32_t architecture, PtxOptions options = {});

/// The bits of each constant that this PTX would hand to an approximating instruction.
std::set<uint64_t> approximatedConstants(const llvm::Module& module,
                                         const abi::KernelRecord& kernel, uint32_t architecture);

}  // namespace hipspire::compiler
