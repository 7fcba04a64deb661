// Makes the function that the runtime calls, in vector or in scalar form, and chooses its schedule.

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "llvm_passes/vectorise/passes.h"
#include "llvm_passes/vectorise/primitives.h"
#include "llvm_passes/vectorise/widener.h"

using namespace llvm;

namespace hipspire::vectorise {
namespace {

/// A longer kernel would take too long to compile twice over.
constexpr unsigned kLongestDoubledKernel = 800;
constexpr unsigned kLongestShortRow = 64;

SmallVector<Function*> definedFunctions(Function& thread) {
  SmallVector<Function*> functions(passes::functionsCalledFrom(thread).getArrayRef());
  erase_if(functions, [](const Function* function) { return function->isDeclaration(); });
  return functions;
}

/// The thread's function and those that it calls in their vector forms.
SmallVector<Function*> widenedFunctions(Function& thread) {
  SetVector<Function*> functions;
  functions.insert(&thread);
  for (size_t next = 0; next < functions.size(); ++next) {
    for (const CallInst* call : passes::collect<CallInst>(*functions[next])) {
      Function* callee = call->getCalledFunction();
      if (!callee->isDeclaration() && !callee->hasFnAttribute(kEachLane)) functions.insert(callee);
    }
  }
  return SmallVector<Function*>(functions.getArrayRef());
}

bool meetsAs(Function& thread, uint32_t kind) {
  return any_of(instructions(thread),
                [&](const Instruction& each) { return isMeet(each) && kindOf(each) == kind; });
}

/// About how many words of each lane are live at once, going by the order of the instructions.
unsigned registerPressure(Function& thread) {
  DenseMap<const Value*, unsigned> usesLeft{{rankOf(thread), ~0U}};
  const auto words = [](const Value* value) {
    return value->getType()->isDoubleTy() || value->getType()->isIntegerTy(64) ? 2 : 1;
  };
  const auto takesRegisters = [](const Value* value) {
    return !value->getType()->isPointerTy() && !value->getType()->isIntegerTy(1);
  };
  unsigned live = 0;
  unsigned most = 0;
  for (const Instruction& instruction : instructions(thread)) {
    bool varies = isa<PHINode>(instruction);
    for (const Value* operand : instruction.operand_values()) {
      const auto found = usesLeft.find(operand);
      varies |= found != usesLeft.end();
      if (found != usesLeft.end() && --found->second == 0 && takesRegisters(operand))
        live -= words(operand);
    }
    if (!varies || instruction.use_empty()) continue;
    usesLeft[&instruction] = instruction.getNumUses();
    if (takesRegisters(&instruction)) most = std::max(most, live += words(&instruction));
  }
  return most;
}

/// As in `if (threadIdx.x == 0)`. That thread may read what the rest of its warp has just stored.
bool singlesOutAThread(Function& thread) {
  return any_of(rankOf(thread)->users(), [](const User* user) {
    const auto* test = dyn_cast<ICmpInst>(user);
    return test != nullptr && test->isEquality() && isa<Constant>(test->getOperand(1));
  });
}

/// Two registers for each value hide the latency of arithmetic, where there are enough.
unsigned chooseLanes(Function& thread, const Machine& machine, const LaunchFacts& facts) {
  if (usesSharedMemory(thread) || any_of(instructions(thread), isMeet) ||
      any_of(instructions(thread), isStep) || singlesOutAThread(thread))
    return kWarpLanes;
  const unsigned native = machine.registerBits / 32;
  const bool isDoubled = thread.getInstructionCount() <= kLongestDoubledKernel &&
                         (facts.threads() == 0 || facts.threads() > native) &&
                         2 * registerPressure(thread) <= (machine.registerBits == 512 ? 32 : 16);
  return isDoubled ? 2 * native : native;
}

/// `run` makes the code for `lanes` threads from a rank on. Unless they wait, it is put in a loop.
void defineEntry(Function& thread, const LaunchFacts& facts, bool waits,
                 CpuDescription& description,
                 function_ref<void(IRBuilder<>&, Value* warp, Value* rank, Value* threads)> run) {
  description.polls = meetsAs(thread, kCpuYield);
  Function* entry = Function::Create(thread.getFunctionType(), GlobalValue::ExternalLinkage,
                                     "hipspire_entry", thread.getParent());
  IRBuilder<> builder(BasicBlock::Create(thread.getContext(), "", entry));
  Value* threads = threadsOfBlock(builder, warpOf(*entry), facts);
  if (waits) {
    run(builder, warpOf(*entry), rankOf(*entry), threads);
    builder.CreateRetVoid();
    return;
  }
  BasicBlock* loop = BasicBlock::Create(thread.getContext(), "threads", entry);
  BasicBlock* done = BasicBlock::Create(thread.getContext(), "done", entry);
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  PHINode* rank = builder.CreatePHI(builder.getInt32Ty(), 2);
  run(builder, warpOf(*entry), rank, threads);
  Value* next = builder.CreateAdd(rank, builder.getInt32(description.lanes), "", true, true);
  rank->addIncoming(builder.getInt32(0), &entry->getEntryBlock());
  rank->addIncoming(next, loop);
  BranchInst* latch = builder.CreateCondBr(builder.CreateICmpULT(next, threads), loop, done);
  MDNode* rolled = MDNode::getDistinct(
      thread.getContext(),
      {nullptr, MDNode::get(thread.getContext(),
                            MDString::get(thread.getContext(), "llvm.loop.unroll.disable"))});
  rolled->replaceOperandWith(0, rolled);
  latch->setMetadata(LLVMContext::MD_loop, rolled);
  IRBuilder<>(done).CreateRetVoid();
}

/// In scalar code every primitive goes through the warp's memory.
void lowerScalarPrimitive(CallInst& primitive) {
  IRBuilder<> builder(&primitive);
  Type* word = builder.getInt32Ty();
  Value* warp = warpOf(*primitive.getFunction());
  const auto wordAt = [&](size_t array, Value* lane) {
    return builder.CreateInBoundsGEP(word, fieldAt(builder, warp, array), lane);
  };
  const StringRef name = passes::calleeName(primitive);
  Value* result = nullptr;
  if (name == kMeet) {
    Value* lane = builder.CreateAnd(rankOf(*primitive.getFunction()), kWarpLanes - 1);
    builder.CreateStore(primitive.getArgOperand(1), wordAt(offsetof(CpuWarp, masks), lane));
    builder.CreateStore(primitive.getArgOperand(2), wordAt(offsetof(CpuWarp, offers), lane));
    result = call(builder, kScheduleLanes, word,
                  {warp, primitive.getArgOperand(0), builder.CreateShl(builder.getInt32(1), lane),
                   builder.getInt32(0)});
  } else if (name == kOfferOf) {
    result = builder.CreateLoad(word, wordAt(offsetof(CpuWarp, inbox), primitive.getArgOperand(1)));
  } else if (name == kVotes) {
    Value* offers =
        builder.CreateAlignedLoad(FixedVectorType::get(word, kWarpLanes),
                                  fieldAt(builder, warp, offsetof(CpuWarp, inbox)), Align(4));
    result = builder.CreateBitCast(builder.CreateIsNotNull(offers), word);
  } else if (name == kGroup || name == kCount) {
    result = builder.CreateLoad(
        word, fieldAt(builder, warp,
                      name == kGroup ? offsetof(CpuWarp, group) : offsetof(CpuWarp, count)));
  } else if (name != kStep) {
    return;
  }
  passes::replaceAndErase(primitive, result);
}

}  // namespace

std::string obstacleToVectors(Function& thread, const LaunchFacts& facts) {
  if (facts.threads() == 1) return "its blocks have one thread";
  for (Function* function : widenedFunctions(thread)) {
    for (const Instruction& instruction : instructions(*function)) {
      if (instruction.getType()->isVectorTy() ||
          any_of(instruction.operand_values(),
                 [](const Value* each) { return each->getType()->isVectorTy(); })) {
        return "it computes with vector types of its own";
      }
    }
  }
  return "";
}

void makeVectorEntry(Function& thread, const Machine& machine, const LaunchFacts& facts,
                     CpuDescription& description) {
  VectorModule module{machine, description.lanes};
  for (Function* function : widenedFunctions(thread)) {
    narrowIndices(*function);
    normaliseLoops(*function);
  }
  guessRows(thread, module.lanes);
  const auto parameters = parameterShapes({true, true}, module.lanes);
  std::optional<Divergence> divergence(std::in_place, thread, module.lanes, parameters, false);
  const bool splits = divergence->needsSplits();
  if (splits) {
    if (usesSharedMemory(thread)) markLockStep(thread, false);
    numberMeets(thread);
    for (Instruction* meet : passes::collect(thread)) {
      if (isMeet(*meet)) SplitBlock(meet->getParent(), meet->getNextNode());
    }
    divergence.emplace(thread, module.lanes, parameters, true);
  }
  const bool waits = meetsAs(thread, kCpuBarrier) || meetsAs(thread, kCpuYield) ||
                     any_of(instructions(thread), isStep);
  description.schedule = splits ? kCpuStrands : kCpuLoop;
  // Without fibres these stay calls, until loopOverWarps cuts the function there.
  for (const StringRef name : {kNextWarp, kRingBarrier, kCountingBarrier}) {
    if (!splits) thread.getParent()->getFunction(name)->deleteBody();
  }
  module.hasShortRows = facts.block[1] > 1 && facts.block[0] <= kLongestShortRow;

  const bool hasAllLanes = facts.threads() != 0 && facts.threads() % module.lanes == 0;
  Function* vector = widenFunction(thread, *divergence, module, splits, hasAllLanes);
  vector->addFnAttr(Attribute::AlwaysInline);
  defineEntry(
      thread, facts, waits || splits, description,
      [&](IRBuilder<>& builder, Value* warp, Value* rank, Value* threads) {
        Value* lanes =
            builder.CreateStepVector(FixedVectorType::get(builder.getInt32Ty(), module.lanes));
        Value* active = builder.CreateICmpULT(
            lanes, builder.CreateVectorSplat(module.lanes, builder.CreateSub(threads, rank)));
        builder.CreateCall(vector, {warp, rank, active});
      });
}

void prepareForVectors(Function& thread, const Machine& machine, const LaunchFacts& facts,
                       CpuDescription& description) {
  description.lanes = chooseLanes(thread, machine, facts);
  // A function that is also called for single lanes keeps each lane's array in one piece.
  passes::Functions alsoScalar;
  for (Function* function : definedFunctions(thread)) {
    if (function->hasFnAttribute(kEachLane))
      alsoScalar.set_union(passes::functionsCalledFrom(*function));
  }
  for (Function* function : widenedFunctions(thread)) {
    if (!alsoScalar.contains(function)) interleaveLocals(*function, description.lanes);
  }
}

void makeScalarEntry(Function& thread, const LaunchFacts& facts, CpuDescription& description) {
  normaliseLoops(thread);
  if (facts.threads() != 1 && usesSharedMemory(thread)) markLockStep(thread, true);
  numberMeets(thread);
  description.lanes = 1;
  description.schedule = any_of(instructions(thread), isMeet) ? kCpuThreads : kCpuLoop;
  defineEntry(thread, facts, description.schedule == kCpuThreads, description,
              [&](IRBuilder<>& builder, Value* warp, Value* rank, Value*) {
                builder.CreateCall(&thread, {warp, rank});
              });
  for (CallInst* primitive : passes::collect<CallInst>(thread)) lowerScalarPrimitive(*primitive);
  thread.removeFnAttr(Attribute::NoInline);
  thread.addFnAttr(Attribute::AlwaysInline);
}

void finishForMachine(Module& module, const Machine& machine) {
  for (Instruction* instruction : passes::collect(module)) {
    auto* update = dyn_cast<AtomicRMWInst>(instruction);
    auto* swap = dyn_cast<AtomicCmpXchgInst>(instruction);
    if (update != nullptr && update->getPointerAddressSpace() == passes::kShared)
      lowerAtomicRMWInst(update);
    if (swap != nullptr && swap->getPointerAddressSpace() == passes::kShared)
      lowerAtomicCmpXchgInst(swap);
  }
  for (CallInst* product : passes::callsOf(module, kHighProduct)) {
    IRBuilder<> builder(product);
    const auto wide = [&](unsigned operand) {
      return builder.CreateZExt(product->getArgOperand(operand), builder.getInt128Ty());
    };
    Value* high = builder.CreateLShr(builder.CreateMul(wide(0), wide(1)), 64);
    passes::replaceAndErase(*product, builder.CreateTrunc(high, product->getType()));
  }
  for (Function& function : module) {
    if (StringRef name = function.getName(); name.consume_front(kSleefPrefix)) {
      const auto [stem, accuracy] = name.split('_');
      function.setName(("Sleef_" + stem + "1_" + accuracy + machine.sleefScalar).str());
    }
  }
}

}  // namespace hipspire::vectorise
