// Writes the vector form of a function, by the shapes and the plan that Divergence has found.
#pragma once

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/IR/IRBuilder.h>

#include <map>

#include "llvm_passes/vectorise/divergence.h"
#include "llvm_passes/vectorise/machine.h"

namespace hipspire::vectorise {

/// What the vector forms of one kernel's functions share.
struct VectorModule {
  const Machine& machine;
  unsigned lanes;
  /// A block's rows are too short for the processor's own prefetcher.
  bool hasShortRows = false;
  /// The vector forms of called functions, for each choice of the parameters that are uniform.
  std::map<std::pair<llvm::Function*, std::vector<bool>>, llvm::Function*> variants = {};
};

/// Neighbouring elements in memory that some lanes access.
struct Run {
  static constexpr int kGap = -1;

  llvm::Value* start;
  llvm::Value* mask;
  llvm::ArrayRef<int> owners;  ///< for each element its lane in the mask, or kGap
};

/// The parameters of a thread's function are uniform where `isUniform` says so, but for the rank.
llvm::SmallVector<Shape> parameterShapes(const std::vector<bool>& isUniform, unsigned lanes);

/// The vector form takes a scalar for each parameter that has bases, and then the active mask.
llvm::Function* widenFunction(llvm::Function& scalar, const Divergence& divergence,
                              VectorModule& module, bool splits, bool hasAllLanes);

class Widener {
 public:
  Widener(llvm::Function& scalar, llvm::Function& vector, const Divergence& divergence,
          VectorModule& module, bool splits);

  void run(bool hasAllLanes);

 private:
  using Value = llvm::Value;
  using Instruction = llvm::Instruction;
  using Type = llvm::Type;

  /// A scalar value in vector code.
  struct Wide {
    llvm::SmallVector<Value*, 2> bases;  ///< one for each segment
    Value* guard = nullptr;              ///< of a likely value
    Value* vector = nullptr;             ///< null if it follows from the bases or the operands
  };

  // widen_values.cpp
  Shape shape(const Value* value) const { return divergence_.shape(value); }
  bool isUniform(const Value* value) const { return shape(value).isUniform(lanes_); }
  Type* vectorType(Type* type) const;
  Value* splat(Value* scalar);
  Value* baseAt(Value* value, unsigned lane);
  Value* guardOf(Value* value);
  Value* vectorOf(Value* value);
  Value* vectorOfBases(llvm::ArrayRef<Value*> bases, int64_t stride);
  Value* blend(Value* mask, Value* chosen, Value* other);
  Value* bitsOf(Value* mask);
  Value* maskOfBits(Value* bits);
  Value* cloneWith(Instruction& instruction, llvm::ArrayRef<Value*> operands);
  Value* evaluateAt(Instruction& instruction, unsigned lane);
  Value* extendedBaseAt(Value* value, unsigned lane, Type* type, bool isSigned);
  Value* checkSegment(Instruction& instruction, unsigned lane, Value* base);
  void widenStrided(Instruction& instruction);
  void answer(llvm::CallInst& question);
  Value* widenOperation(Instruction& instruction);
  void widen(Instruction& instruction);

  // widen_control.cpp
  llvm::AllocaInst* makeVariable(Type* type);
  Value* read(Value* variable);
  void write(Value* value, Value* variable);
  llvm::BasicBlock* appendBlock();
  void declareVariables(unsigned block);
  void enter(unsigned block);
  bool isWorthSkipping(unsigned block) const;
  void takeEdge(unsigned block, const Edge& edge, Value* mask);
  std::optional<unsigned> likelyEdge(unsigned block) const;
  void divideLanes(unsigned block, Value* condition);
  void leave(unsigned block);
  llvm::BasicBlock* blockAt(unsigned block) const {
    return block == kExit ? exit_ : blocks_[block];
  }
  /// `condition ? likely() : unlikely()`, as a branch. Both may give null.
  Value* choose(Value* condition, llvm::function_ref<Value*()> likely,
                llvm::function_ref<Value*()> unlikely);

  // widen_each_lane.cpp
  /// Runs the scalar instruction once for each active lane, in order.
  Value* forEachLane(Instruction& instruction);

  // widen_memory.cpp
  Value* widenAccess(Instruction& access);
  bool isDense(const Instruction& access) const;
  /// Whether it is one masked instruction, which does nothing if no lane is active.
  bool isMaskedInPlace(const Instruction& access) const;
  Value* accessSegments(Instruction& access, Value* mask);
  Value* accessSegment(Instruction& access, Value* start, Value* mask, Value* stored);
  Value* loadOnce(llvm::LoadInst& load, unsigned lane);
  Value* narrowAddresses(Value* pointer);
  Value* accessScattered(Instruction& access);
  bool addsToNeighbours(const llvm::AtomicRMWInst& update) const;
  Value* addInQuads(llvm::AtomicRMWInst& update);
  Value* widenAtomic(llvm::AtomicRMWInst& update);
  Value* segmentOf(Value* vector, unsigned lane, unsigned span);
  Value* joined(llvm::ArrayRef<Value*> segments);
  void prefetch(Instruction& access);
  /// Zero for a type that does not fill an element of a vector.
  static int64_t bytesOf(const Instruction& access);

  // widen_runs.cpp
  Value* isAllSet(Value* mask);
  bool blendsAt(const Value* pointer) const;
  bool canMask(const Instruction& access) const;
  Value* startInShared(const Run& run);
  Value* isReadable(const Run& run, Type* elements);
  /// The elements of gaps and of inactive lanes are arbitrary.
  Value* loadRun(Type* element, const Run& run);
  void storeRun(Value* elements, const Run& run);

  // widen_groups.cpp
  /// False if the access belongs to none.
  bool widenInGroup(Instruction& access);

  // widen_calls.cpp
  Value* widenCall(llvm::CallInst& call);
  Value* callVariant(llvm::CallInst& call);
  Value* callSleef(llvm::CallInst& call);

  // widen_warps.cpp
  /// Null for a call that is no primitive.
  Value* widenPrimitive(llvm::CallInst& call);
  Value* meet(llvm::CallInst& call);
  void waitTogether(llvm::CallInst& meet, Value* offers);
  Value* canMeetInPlace(llvm::CallInst& meet, Value* absent);
  Value* warp() const { return vector_.getArg(vector_.arg_size() - 3); }

  llvm::Function& scalar_;
  llvm::Function& vector_;
  const Divergence& divergence_;
  const BlockOrder& order_;
  VectorModule& module_;
  const unsigned lanes_;
  const bool splits_;
  llvm::IRBuilder<llvm::InstSimplifyFolder> builder_;

  llvm::DenseMap<Value*, Wide> values_;
  llvm::DenseMap<llvm::PHINode*, Wide> phiVariables_;
  llvm::DenseMap<Instruction*, llvm::SmallVector<Instruction*>> groups_;
  llvm::SmallPtrSet<const Value*, 16> prefetched_;
  std::vector<llvm::BasicBlock*> blocks_;
  std::vector<Value*> maskVariables_;
  std::vector<Value*> masks_;
  std::vector<llvm::SmallVector<unsigned, 2>> children_;
  llvm::BasicBlock* exit_ = nullptr;
  Value* result_ = nullptr;
  Value* group_ = nullptr;

  unsigned block_ = 0;
  Value* mask_ = nullptr;
};

}  // namespace hipspire::vectorise
