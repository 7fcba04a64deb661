// What the plugin adds to the optimiser of the host pass.
#pragma once

#include <functional>
#include <string_view>

namespace llvm {
class PassBuilder;
}

namespace hipspire::plugin {

/// Evaluates the C library's long double functions on constants, as GCC does. libstdc++ relies on
/// it: each number from a real distribution of <random> would otherwise call logl twice.
void foldLongDoubleCalls(llvm::PassBuilder& builder);

/// Under nvcc a kernel's address is that of its stub, and a plain call through it is a launch that
/// fails. Here it is that of a variable, so such a call goes to the stub instead of crashing.
void redirectKernelCalls(llvm::PassBuilder& builder);

/// Calls `visit` with the device's name of each kernel that the object registers.
void visitRegisteredKernels(llvm::PassBuilder& builder,
                            const std::function<void(std::string_view)>& visit);

}  // namespace hipspire::plugin
