// Builds the block form of a kernel that has its cuts. The new kernel is the scheduler of
// bitcode/block_form; where that runs a piece stands a switch over copies of the code from each cut
// to the next ones. What a thread keeps across a cut lies in an array for each value, so that the
// loop over lanes around a piece reads and writes consecutive words.

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "llvm_passes/lower/cuts.h"
#include "llvm_passes/passes.h"
#include "llvm_passes/support/imports.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

constexpr uint32_t kWarpSize = 32;
/// CPU drivers run a work-item on a thread's stack, of 4 MiB or more.
constexpr uint64_t kMaxFrameBytes = 3 << 20;

bool isFixedForThread(const Instruction& instruction) {
  const StringRef name = calleeName(instruction);
  if (isIndexImport(name) ||
      is_contained({"__block_array", "__block_first_of_warp", "__block_lane"}, name))
    return true;
  const bool isCheap =
      isa<BinaryOperator, CastInst, ICmpInst, SelectInst, GetElementPtrInst>(instruction) &&
      !instruction.getType()->isFloatingPointTy();
  return isCheap && isSafeToSpeculativelyExecute(&instruction);
}

/// Gives the kernel an entry block with its stack slots and all that follows from the thread's
/// number alone. Each piece starts with a copy, which is cheaper than keeping those values.
BasicBlock* gatherPrologue(Function& kernel) {
  const SmallVector<Instruction*> all = collect(kernel);
  BasicBlock* body = &kernel.getEntryBlock();
  BasicBlock* prologue = BasicBlock::Create(kernel.getContext(), "prologue", &kernel, body);
  Instruction* end = BranchInst::Create(body, prologue);
  const auto isKnown = [&](const Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    return instruction == nullptr || instruction->getParent() == prologue;
  };
  for (Instruction* instruction : all) {
    if ((isa<AllocaInst>(instruction) || isFixedForThread(*instruction)) &&
        all_of(instruction->operand_values(), isKnown)) {
      instruction->moveBefore(end);
    }
  }
  return prologue;
}

class BlockForm {
 public:
  explicit BlockForm(Function& thread)
      : thread_(thread),
        context_(thread.getContext()),
        builder_(context_),
        threadsPerItem_(thread.getFnAttributeAsParsedInteger(kThreadsPerItemAttribute)),
        warps_(thread.getFnAttributeAsParsedInteger(kWarpsAttribute)) {}

  void build() {
    prologue_ = gatherPrologue(thread_);
    numberPlaces();
    const SmallVector<AllocaInst*> variables = collect<AllocaInst>(thread_);
    SmallVector<BasicBlock*> resumptions;
    for (const auto& [start, place] : drop_begin(places_)) resumptions.push_back(start);
    kept_ = demoteValuesLiveInto(thread_, resumptions);

    startKernel();
    for (AllocaInst* variable : variables) addFrames(*variable);
    for (const DemotedValue& value : kept_) addFrames(*value.slot);
    if (frameBytes_ > kMaxFrameBytes) {
      return reportError(thread_,
                         "a block needs " + Twine(frameBytes_) +
                             " bytes for its threads' local variables, and the block form allows " +
                             Twine(kMaxFrameBytes) + "; launch smaller blocks");
    }
    for (CallInst* run : callsOf(*kernel_->getParent(), "__block_run")) expandRun(*run);
    thread_.eraseFromParent();
    provideArrays();
  }

 private:
  void numberPlaces() {
    places_[prologue_->getSingleSuccessor()] = kStart;
    for (BasicBlock& block : thread_) {
      const auto kind = cutEnding(block);
      const uint32_t number = places_.size();
      if (kind) places_[block.getSingleSuccessor()] = number << kNumberShift | *kind;
    }
  }

  /// The scheduler's parameters, then the thread's.
  void startKernel() {
    Function* schedule = thread_.getParent()->getFunction(kSchedule);
    SmallVector<Type*> types(schedule->getFunctionType()->params());
    append_range(types, thread_.getFunctionType()->params());
    kernel_ = Function::Create(FunctionType::get(builder_.getVoidTy(), types, false),
                               thread_.getLinkage(), "", thread_.getParent());
    kernel_->takeName(&thread_);
    kernel_->setCallingConv(thread_.getCallingConv());
    kernel_->splice(kernel_->end(), schedule);
    for (auto [before, after] : zip(schedule->args(), kernel_->args()))
      before.replaceAllUsesWith(&after);
    for (auto [before, after] :
         zip(thread_.args(), drop_begin(kernel_->args(), schedule->arg_size()))) {
      AttrBuilder attributes(context_, thread_.getAttributes().getParamAttrs(before.getArgNo()));
      after.addAttrs(attributes);
      before.replaceAllUsesWith(&after);
    }
    schedule->eraseFromParent();
  }

  AllocaInst* allocate(Type* type, Align alignment) {
    return new AllocaInst(type, 0, nullptr, alignment, "", kernel_->getEntryBlock().begin());
  }

  /// A copy of a stack slot for each thread.
  void addFrames(AllocaInst& slot) {
    const DataLayout& layout = thread_.getDataLayout();
    Type* type = slot.getAllocatedType();
    if (slot.isArrayAllocation() || !isAligned(slot.getAlign(), layout.getTypeAllocSize(type))) {
      type = ArrayType::get(builder_.getInt8Ty(),
                            alignTo(*slot.getAllocationSize(layout), slot.getAlign()));
    }
    frames_[&slot] = allocate(ArrayType::get(type, threadsPerItem_), slot.getAlign());
    frameBytes_ += *frames_[&slot]->getAllocationSize(layout);
  }

  Value* frameOf(AllocaInst* slot, Value* thread) {
    AllocaInst* frames = frames_.lookup(slot);
    if (threadsPerItem_ == 1) return frames;
    return builder_.CreateInBoundsGEP(frames->getAllocatedType()->getArrayElementType(), frames,
                                      thread);
  }

  BasicBlock* newBlock() { return BasicBlock::Create(context_, "", kernel_); }

  /// The arguments of __block_run, and the lane that a copy of a piece is for.
  struct Run {
    Value* first;
    Value* lanes;
    Value* group;
    Value* tally;
    Value* lane = nullptr;
    Value* thread = nullptr;
  };

  void expandRun(CallInst& call) {
    Run run{call.getArgOperand(1), call.getArgOperand(2), call.getArgOperand(3),
            call.getArgOperand(4)};
    BasicBlock* before = call.getParent();
    BasicBlock* after = before->splitBasicBlock(&call);
    before->getTerminator()->eraseFromParent();
    PHINode* reached = PHINode::Create(call.getType(), places_.size(), "", after->begin());
    SwitchInst* choice = SwitchInst::Create(call.getArgOperand(0), after, places_.size(), before);
    reached->addIncoming(builder_.getInt32(kExited), before);
    for (const auto& [start, place] : places_) {
      builder_.SetInsertPoint(newBlock());
      choice->addCase(builder_.getInt32(place), builder_.GetInsertBlock());
      run.lane = run.lanes;
      const uint32_t next = threadsPerItem_ == 1 ? emitPiece(start, run) : emitLaneLoop(start, run);
      reached->addIncoming(builder_.getInt32(next), builder_.GetInsertBlock());
      builder_.CreateBr(after);
    }
    replaceAndErase(call, reached);
  }

  uint32_t emitLaneLoop(BasicBlock* start, Run run) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* header = newBlock();
    BasicBlock* body = newBlock();
    BasicBlock* latch = newBlock();
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    PHINode* lane = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    builder_.CreateCondBr(
        builder_.CreateIsNotNull(builder_.CreateAnd(builder_.CreateLShr(run.lanes, lane), 1)), body,
        latch);
    builder_.SetInsertPoint(body);
    run.lane = lane;
    const uint32_t reached = emitPiece(start, run);
    builder_.CreateBr(latch);

    builder_.SetInsertPoint(latch);
    callNamed(builder_, kKeepLoopRolled, builder_.getVoidTy());
    Value* next = builder_.CreateAdd(lane, builder_.getInt32(1), "", true, true);
    lane->addIncoming(builder_.getInt32(0), before);
    lane->addIncoming(next, latch);
    BasicBlock* done = newBlock();
    builder_.CreateCondBr(builder_.CreateICmpULT(next, builder_.getInt32(kWarpSize)), header, done);
    builder_.SetInsertPoint(done);
    return reached;
  }

  /// Runs one thread from `start` to its next cut. Returns that cut's place if there is only one.
  uint32_t emitPiece(BasicBlock* start, Run run) {
    Type* i64 = builder_.getInt64Ty();
    run.thread = builder_.CreateAdd(builder_.CreateZExt(run.first, i64),
                                    builder_.CreateZExt(run.lane, i64), "", true, true);
    const SetVector<BasicBlock*> originals = pieceFrom(start);
    ValueToValueMapTy copies;
    const SmallVector<const DemotedValue*> written = loadKeptValues(start, originals, run, copies);
    copyPrologue(run, copies);

    SmallVector<BasicBlock*> blocks;
    for (BasicBlock* original : originals)
      copies[original] = blocks.emplace_back(CloneBasicBlock(original, copies, "", kernel_));
    builder_.CreateBr(blocks.front());
    BasicBlock* end = newBlock();
    PHINode* reached = PHINode::Create(builder_.getInt32Ty(), 1, "", end);
    for (auto [original, block] : zip(originals, blocks)) {
      const bool endsInCut = cutEnding(*original).has_value();
      if (!endsInCut && !isa<ReturnInst>(original->getTerminator())) continue;
      block->getTerminator()->eraseFromParent();
      if (endsInCut) block->back().eraseFromParent();
      BasicBlock* resumption = original->getSingleSuccessor();
      builder_.SetInsertPoint(block);
      for (const DemotedValue* value : written) {
        if (value->liveInto.contains(resumption))
          copySlot(*value->slot, copies[value->slot], frameOf(value->slot, run.thread));
      }
      builder_.CreateBr(end);
      reached->addIncoming(builder_.getInt32(endsInCut ? places_.lookup(resumption) : kExited),
                           block);
    }
    for (BasicBlock* block : blocks) {
      for (PHINode& phi : block->phis()) {
        phi.removeIncomingValueIf(
            [&](unsigned i) { return !originals.contains(phi.getIncomingBlock(i)); }, false);
      }
      for (Instruction& instruction : *block) adapt(instruction, run, copies);
    }

    builder_.SetInsertPoint(end);
    Value* places = callNamed(builder_, "__block_array", arrayType(),
                              {builder_.getInt32(0), builder_.getInt32(0)});
    builder_.CreateStore(reached,
                         builder_.CreateInBoundsGEP(builder_.getInt32Ty(), places, run.thread));
    if (reached->getNumIncomingValues() == 0) {
      replaceAndErase(*reached, builder_.getInt32(kExited));
      return kExited;
    }
    const auto* only = dyn_cast_or_null<ConstantInt>(reached->hasConstantValue());
    return only != nullptr ? only->getZExtValue() : kUnknownPlace;
  }

  void copySlot(const AllocaInst& slot, Value* from, Value* to) {
    builder_.CreateStore(builder_.CreateLoad(slot.getAllocatedType(), from), to);
  }

  /// Gives the piece its own slot for each kept value that it uses. Returns those that it sets.
  SmallVector<const DemotedValue*> loadKeptValues(BasicBlock* start,
                                                  const SetVector<BasicBlock*>& blocks,
                                                  const Run& run, ValueToValueMapTy& copies) {
    SmallVector<const DemotedValue*> written;
    for (const DemotedValue& value : kept_) {
      const auto isHere = [&](User* user) {
        return blocks.contains(cast<Instruction>(user)->getParent());
      };
      if (none_of(value.slot->users(), isHere)) continue;
      AllocaInst* own = allocate(value.slot->getAllocatedType(), value.slot->getAlign());
      copies[value.slot] = own;
      if (value.liveInto.contains(start))
        copySlot(*value.slot, frameOf(value.slot, run.thread), own);
      if (any_of(value.slot->users(),
                 [&](User* user) { return isa<StoreInst>(user) && isHere(user); }))
        written.push_back(&value);
    }
    return written;
  }

  void copyPrologue(const Run& run, ValueToValueMapTy& copies) {
    for (Instruction& original : drop_end(*prologue_)) {
      if (auto* slot = dyn_cast<AllocaInst>(&original)) {
        if (!copies.count(slot)) copies[slot] = frameOf(slot, run.thread);
      } else {
        Instruction* copy = builder_.Insert(original.clone());
        copies[&original] = copy;
        adapt(*copy, run, copies);
      }
    }
  }

  /// Makes a copied instruction use the copies, and answers its questions about the run.
  static void adapt(Instruction& copy, const Run& run, ValueToValueMapTy& copies) {
    RemapInstruction(&copy, copies, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges);
    const StringRef name = calleeName(copy);
    if (name == "__block_first_of_warp") copy.replaceAllUsesWith(run.first);
    if (name == "__block_lane") copy.replaceAllUsesWith(run.lane);
    if (name == "__block_group") copy.replaceAllUsesWith(run.group);
    if (name == "__block_tally") copy.replaceAllUsesWith(run.tally);
  }

  Type* arrayType() const {
    return kernel_->getParent()->getFunction("__block_array")->getReturnType();
  }

  /// Each is a variable of its own, so that the vectoriser knows that they do not overlap.
  void provideArrays() {
    Module& module = *kernel_->getParent();
    DenseMap<Value*, Value*> arrays;
    for (CallInst* call : callsOf(module, "__block_array")) {
      Value*& array = arrays[call->getArgOperand(0)];
      const bool isPerWarp = !cast<Constant>(call->getArgOperand(1))->isNullValue();
      Type* type = ArrayType::get(builder_.getInt32Ty(), isPerWarp ? warps_ : warps_ * kWarpSize);
      if (array == nullptr && call->getType()->getPointerAddressSpace() == kShared) {
        array = new GlobalVariable(module, type, false, GlobalValue::InternalLinkage,
                                   UndefValue::get(type), "block_state", nullptr,
                                   GlobalValue::NotThreadLocal, kShared);
      } else if (array == nullptr) {
        array = allocate(type, Align(64));
      }
      replaceAndErase(*call, array);
    }
  }

  Function& thread_;
  LLVMContext& context_;
  IRBuilder<> builder_;
  const uint64_t threadsPerItem_;
  const uint64_t warps_;
  BasicBlock* prologue_ = nullptr;
  Function* kernel_ = nullptr;
  MapVector<BasicBlock*, uint32_t> places_;  ///< by the block that a piece starts with
  std::vector<DemotedValue> kept_;
  DenseMap<AllocaInst*, AllocaInst*> frames_;
  uint64_t frameBytes_ = 0;
};

}  // namespace

void buildBlockForm(Module& module) {
  for (Function* kernel : kernelsOf(module)) BlockForm(*kernel).build();
}

}  // namespace hipspire::passes
