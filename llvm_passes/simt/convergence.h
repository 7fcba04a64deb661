// Whether a kernel keeps CUDA's meaning when each warp is a subgroup whose lanes run in lock step.
#pragma once

#include "llvm_passes/support/ir.h"

namespace hipspire::passes {

struct Convergence {
  /// Why it may not; empty if it does.
  llvm::StringRef obstacle;
  bool hasPollingLoop = false;
  /// Whether a branch can keep some lanes of a warp from a warp operation.
  bool splitsWarps = false;
  /// The headers of the polling loops that are right only after `runExitsFirst`.
  llvm::SmallSetVector<llvm::BasicBlock*, 2> starvingLoops{};
};

/// The kernel has its indices from `__block_warp` and `__block_lane`, and still calls the imports
/// that synchronise.
Convergence analyseConvergence(llvm::Function& kernel);

/// For a value that is the lane plus a multiple of 32, the two parts; else nulls. Without a
/// builder nothing is made, and the parts only tell that it is such a value.
std::pair<llvm::Value*, llvm::Value*> splitAtLane(llvm::Value* value, llvm::IRBuilder<>* builder);

}  // namespace hipspire::passes
