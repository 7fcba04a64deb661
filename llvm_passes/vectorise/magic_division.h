// A division by multiplication, as frameworks write it: the high half of an index times a magic
// number, shifted by an amount that the host has worked out too. Each step of it rises with the
// index. So if a vector's first and last lanes have one quotient, all have.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

#include <optional>

#include "llvm_passes/vectorise/divergence.h"

namespace hipspire::vectorise {

class MagicDivision {
 public:
  /// Empty if this is not the shift that ends one.
  static std::optional<MagicDivision> endingAt(llvm::Instruction& shift,
                                               const Divergence& divergence, unsigned lanes);

  /// The last place that comes before all its steps.
  llvm::Instruction* start(const llvm::DominatorTree& dominators) const;

  struct Guess {
    llvm::Value* quotient;  ///< the first lane's
    llvm::Value* holds;     ///< all lanes have it
  };
  /// Computes the two lanes beside each step.
  Guess computeEnds() const;

 private:
  struct Ends {
    llvm::Value* first;
    llvm::Value* last;
    llvm::Value* rises;  ///< no lane is below the one before, as nothing has wrapped round
  };
  using EndsOfSteps = llvm::DenseMap<llvm::Value*, Ends>;

  bool collect(llvm::Value* value, const Divergence& divergence, unsigned lanes, unsigned depth);
  Ends endsOf(llvm::Value* value, llvm::Instruction* place, const EndsOfSteps& known) const;
  Ends endsOfPhi(llvm::PHINode& phi, const EndsOfSteps& known) const;
  Ends endsOfStep(llvm::Instruction& step, const EndsOfSteps& known) const;

  llvm::SetVector<llvm::Instruction*> steps_;  ///< operands first
  llvm::SmallPtrSet<llvm::Value*, 2> indices_;
};

}  // namespace hipspire::vectorise
