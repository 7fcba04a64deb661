// A thread on the CPU knows two things: its warp, which leads to its block, and its rank.

#include <llvm/IR/MDBuilder.h>

#include "llvm_passes/vectorise/passes.h"
#include "llvm_passes/vectorise/primitives.h"

using namespace llvm;

namespace hipspire::vectorise {
namespace {

constexpr uint32_t kSmallGridThreads = 1 << 30;
/// More than any type needs. Programs that declare more say so on the parameter.
constexpr Align kDynamicSharedAlignment = Align::Constant<128>();

void markInvariant(LoadInst& load) {
  load.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load.getContext(), {}));
}

LoadInst* loadInvariant(IRBuilderBase& builder, Type* type, Value* address, Align alignment) {
  LoadInst* load = builder.CreateAlignedLoad(type, address, alignment);
  markInvariant(*load);
  return load;
}

/// Lets loads from there move out of branches, and so out of the loop over a block's vectors.
LoadInst* pointingAt(LoadInst* pointer, uint64_t bytes) {
  LLVMContext& context = pointer->getContext();
  const auto number = [&](uint64_t value) {
    return MDNode::get(context,
                       ConstantAsMetadata::get(ConstantInt::get(context, APInt(64, value))));
  };
  pointer->setMetadata(LLVMContext::MD_dereferenceable, number(bytes));
  pointer->setMetadata(LLVMContext::MD_align, number(kCpuParameterAlignment));
  return pointer;
}

/// Not those at a computed index: an invariant load may be made though no thread gets there.
void markFieldsInvariant(Value& record) {
  for (User* user : record.users()) {
    const auto* field = dyn_cast<GetElementPtrInst>(user);
    if (auto* load = dyn_cast<LoadInst>(user)) markInvariant(*load);
    if (isa<AddrSpaceCastInst, BitCastInst>(user) ||
        (field != nullptr && field->hasAllConstantIndices()))
      markFieldsInvariant(*user);
  }
}

/// A function of this type, with the warp and the rank after the given parameters, and the old
/// body.
Function* withContext(Function& old, ArrayRef<Type*> kept, const LaunchFacts& facts) {
  LLVMContext& context = old.getContext();
  SmallVector<Type*> types(kept);
  types.append({PointerType::getUnqual(context), Type::getInt32Ty(context)});
  Function* function = passes::moveBody(old, FunctionType::get(old.getReturnType(), types, false));
  function->removeFnAttr(Attribute::Memory);
  function->setLinkage(GlobalValue::InternalLinkage);
  const uint32_t threads = facts.threads() != 0 ? facts.threads() * facts.gang : kLargestBlock;
  rankOf(*function)->addAttr(
      Attribute::get(context, Attribute::Range, ConstantRange(APInt(32, 0), APInt(32, threads))));
  return function;
}

Function* passContext(Function& old, const LaunchFacts& facts) {
  Function* function = withContext(old, old.getFunctionType()->params(), facts);
  for (auto [before, after] : zip(old.args(), function->args())) before.replaceAllUsesWith(&after);
  for (CallInst* call : passes::callsOf(&old)) {
    IRBuilder<> builder(call);
    SmallVector<Value*> arguments(call->args());
    arguments.push_back(passes::callNamed(builder, kWarp, builder.getPtrTy()));
    arguments.push_back(passes::callNamed(builder, kRank, builder.getInt32Ty()));
    passes::replaceAndErase(*call, builder.CreateCall(function, arguments));
  }
  old.eraseFromParent();
  return function;
}

/// Answers the questions of one function about where it runs.
class Indices {
 public:
  Indices(Function& function, const LaunchFacts& facts)
      : function_(function),
        facts_(facts),
        builder_(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {}

  /// Null for a name that asks nothing.
  Value* answer(StringRef name) {
    if (name == kWarp) return warpOf(function_);
    if (name == kRank) return rankOf(function_);
    if (!name.consume_front("__hipspire_thread_")) return nullptr;
    const unsigned axis = name.back() - 'x';
    name = name.drop_back();
    if (name == "id_") return threadIndex(axis);
    if (name == "block_size_") return blockSize(axis);
    const uint32_t size =
        facts_.block[axis % 3] != 0 ? PowerOf2Ceil(facts_.block[axis % 3]) : kLargestBlock;
    const uint32_t limit = facts_.hasSmallGrid ? kSmallGridThreads / size : 1U << 31;
    if (name == "block_id_") {
      Value* first = word(offsetof(CpuBlock, index), axis, 0, limit);
      if (axis != 0 || facts_.gang == 1) return first;
      return builder_.CreateAdd(
          first, builder_.CreateUDiv(rankOf(function_), builder_.getInt32(facts_.threads())), "",
          true, true);
    }
    return name == "grid_size_" ? word(offsetof(CpuBlock, gridSize), axis, 1, limit) : nullptr;
  }

 private:
  Value* word(size_t member, unsigned axis, uint32_t least, uint32_t limit) {
    LoadInst* load = loadFromBlock(builder_, warpOf(function_), member + axis * sizeof(uint32_t),
                                   builder_.getInt32Ty());
    load->setMetadata(
        LLVMContext::MD_range,
        MDBuilder(load->getContext()).createRange(APInt(32, least), APInt(32, limit)));
    return load;
  }

  Value* blockSize(unsigned axis) {
    return facts_.block[axis] != 0 ? builder_.getInt32(facts_.block[axis])
                                   : word(offsetof(CpuBlock, size), axis, 1, kLargestBlock + 1);
  }

  Value* threadIndex(unsigned axis) {
    if (facts_.block[axis] == 1) return builder_.getInt32(0);
    Value* index = rankOf(function_);
    if (facts_.gang > 1) index = builder_.CreateURem(index, builder_.getInt32(facts_.threads()));
    for (unsigned lower = 0; lower < axis; ++lower)
      index = builder_.CreateUDiv(index, blockSize(lower));
    const bool isLast =
        all_of(drop_begin(facts_.block, axis + 1), [](uint32_t size) { return size == 1; });
    return isLast ? index : builder_.CreateURem(index, blockSize(axis));
  }

  Function& function_;
  const LaunchFacts& facts_;
  IRBuilder<> builder_;
};

Value* sharedAt(IRBuilder<>& builder, Function& function, uint64_t offset) {
  return fieldAt(builder,
                 loadFromBlock(builder, warpOf(function), offsetof(CpuBlock, shared),
                               builder.getPtrTy(passes::kShared)),
                 offset);
}

/// Returns the bytes that the variables take.
uint64_t placeSharedVariables(Module& module, const passes::Functions& functions) {
  uint64_t end = 0;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != passes::kShared) continue;
    const uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable.getValueType());
    // An array that starts a cache line has no vector that straddles two.
    const uint64_t offset =
        alignTo(end, std::max(variable.getAlign().valueOrOne(), Align(bytes >= 256 ? 64 : 16)));
    passes::expandConstantUsers(variable);
    DenseMap<Function*, Value*> addresses;
    for (Use& use : make_early_inc_range(variable.uses())) {
      Function* function = cast<Instruction>(use.getUser())->getFunction();
      if (!functions.contains(function)) continue;
      IRBuilder<> builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      if (!addresses.contains(function)) addresses[function] = sharedAt(builder, *function, offset);
      use = addresses[function];
      end = offset + bytes;
    }
  }
  return end;
}

}  // namespace

LoadInst* loadFromBlock(IRBuilderBase& builder, Value* warp, size_t offset, Type* type) {
  LoadInst* block = loadInvariant(builder, builder.getPtrTy(),
                                  fieldAt(builder, warp, offsetof(CpuWarp, block)), Align(8));
  return loadInvariant(builder, type, fieldAt(builder, pointingAt(block, sizeof(CpuBlock)), offset),
                       Align(4));
}

bool usesSharedMemory(Function& function) {
  const auto isShared = [](const Value* value) {
    return value->getType()->isPointerTy() &&
           value->getType()->getPointerAddressSpace() == passes::kShared;
  };
  return any_of(passes::functionsCalledFrom(function), [&](Function* each) {
    return any_of(instructions(*each),
                  [&](const Instruction& user) { return any_of(user.operand_values(), isShared); });
  });
}

Value* threadsOfBlock(IRBuilderBase& builder, Value* warp, const LaunchFacts& facts) {
  if (facts.threads() != 0 && facts.gang == 1) return builder.getInt32(facts.threads());
  return loadFromBlock(builder, warp, offsetof(CpuBlock, threads), builder.getInt32Ty());
}

Function* makeThreadFunction(Function& kernel, const abi::KernelRecord& record,
                             const LaunchFacts& facts, CpuDescription& description) {
  passes::Functions functions;
  for (Function* called : passes::functionsCalledFrom(kernel)) {
    if (called != &kernel && !called->isDeclaration())
      functions.insert(passContext(*called, facts));
  }
  Function* thread = withContext(kernel, {}, facts);
  functions.insert(thread);
  for (Function* function : functions) {
    // Inlining has left some local variables among the other instructions.
    for (AllocaInst* local : passes::collect<AllocaInst>(*function)) {
      if (local != &function->front().front()) local->moveBefore(&function->front().front());
    }
    Indices indices(*function, facts);
    SmallVector<std::pair<CallInst*, Value*>> answers;
    for (CallInst* question : passes::collect<CallInst>(*function)) {
      if (Value* answer = indices.answer(passes::calleeName(*question)))
        answers.emplace_back(question, answer);
    }
    for (const auto& [question, answer] : answers) passes::replaceAndErase(*question, answer);
  }
  uint64_t sharedBytes = placeSharedVariables(*thread->getParent(), functions);

  IRBuilder<> builder(&*thread->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  LoadInst* arguments =
      loadFromBlock(builder, warpOf(*thread), offsetof(CpuBlock, arguments), builder.getPtrTy());
  uint64_t offset = 0;
  for (auto [parameter, known] : zip_equal(kernel.args(), record.parameters)) {
    if (known.kind == abi::ParameterRecord::Kind::DynamicShared) {
      sharedBytes = alignTo(
          sharedBytes, std::max(parameter.getParamAlign().valueOrOne(), kDynamicSharedAlignment));
      parameter.replaceAllUsesWith(sharedAt(builder, *thread, sharedBytes));
      continue;
    }
    LoadInst* value =
        loadInvariant(builder, parameter.getType(), fieldAt(builder, arguments, offset),
                      Align(kCpuParameterAlignment));
    parameter.replaceAllUsesWith(value);
    if (known.kind == abi::ParameterRecord::Kind::ArgumentBlock)
      markFieldsInvariant(*pointingAt(value, record.argumentBytes));
    offset += alignTo(known.kind == abi::ParameterRecord::Kind::Value ? known.size : sizeof(void*),
                      kCpuParameterAlignment);
  }
  pointingAt(arguments, offset);
  description.sharedBytes = sharedBytes;
  description.gang = facts.gang;
  kernel.eraseFromParent();
  return thread;
}

}  // namespace hipspire::vectorise
