// Lets the lanes of a subgroup that leave a polling loop go on before the others poll again.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include <optional>

#include "llvm_passes/support/ir.h"

namespace hipspire::passes {

/// What a lane runs between leaving a loop and the next barrier or its return.
struct Continuation {
  llvm::SmallSetVector<llvm::BasicBlock*, 8> blocks;  ///< those that it runs whole
  llvm::Instruction* end = nullptr;
};

/// Nothing if a lane synchronises otherwise on the way, or if not all ways have one end.
std::optional<Continuation> continuationOf(const llvm::Loop& loop);

/// For the header of a loop that has a continuation. It leaves values in stack slots.
void runExitsFirst(llvm::BasicBlock& header);

}  // namespace hipspire::passes
