// From a kernel's portable SPIR-V to machine code for the host. Failures throw hipspire::Error.
#pragma once

#include <llvm/IR/Module.h>

#include <string>

#include "format/fat_binary.h"
#include "format/jit_request.h"
#include "format/launch_facts.h"

namespace hipspire::compiler {

/// `binary` holds the one kernel. The result is an object as abi/cpu_kernel.h describes it.
/// With `facts` it serves only launches that have them, and NotSupported says that it cannot.
std::string compileForCpu(const format::FatBinary& binary, const format::JitRequest& request,
                          const format::LaunchFacts* facts = nullptr);

/// The same as far as the code generator, for that kernel in the IR of the SPIR-V translator.
void lowerForCpu(llvm::Module& module, const format::FatBinary& binary,
                 const format::JitRequest& request, const format::LaunchFacts* known = nullptr);

}  // namespace hipspire::compiler
