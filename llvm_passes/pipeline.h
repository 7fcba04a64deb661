#pragma once

#include <string>

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace hipspire::passes {

/// From the front end's IR to what the SPIR-V translator takes. `level` is 0 to 3.
std::string portablePipeline(int level);

/// Removes, from a module with a SPIR triple, what the optimiser makes and SPIR-V lacks.
std::string legalisingPipeline();

/// Runs a pipeline in opt's notation, in which our passes are `hipspire-NAME`. Errors in the module
/// go to its context's diagnostic handler.
void runPipeline(llvm::Module& module, const std::string& pipeline, llvm::TargetMachine* target);

}  // namespace hipspire::passes
