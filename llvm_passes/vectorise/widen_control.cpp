// Control flow. Each active mask and each phi is a variable that the edges write; LLVM makes
// registers of them afterwards.

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include "llvm_passes/vectorise/primitives.h"
#include "llvm_passes/vectorise/widener.h"

using namespace llvm;

namespace hipspire::vectorise {
namespace {

/// A block of fewer instructions costs less than a branch that is hard to predict.
constexpr unsigned kShortestSkippedBlock = 12;

}  // namespace

SmallVector<Shape> parameterShapes(const std::vector<bool>& isUniform, unsigned lanes) {
  SmallVector<Shape> shapes;
  for (const bool each : isUniform)
    shapes.push_back(each ? Shape::uniform(lanes) : Shape::varying());
  shapes.back() = {.kind = Shape::Strided, .span = lanes, .stride = 1, .zeros = Log2_32(lanes)};
  return shapes;
}

Function* widenFunction(Function& scalar, const Divergence& divergence, VectorModule& module,
                        bool splits, bool hasAllLanes) {
  const auto widened = [&](Type* type) {
    return type->isVoidTy() ? type : FixedVectorType::get(type, module.lanes);
  };
  SmallVector<Type*> parameters;
  for (Argument& parameter : scalar.args()) {
    parameters.push_back(divergence.shape(&parameter).hasBases() ? parameter.getType()
                                                                 : widened(parameter.getType()));
  }
  parameters.push_back(widened(Type::getInt1Ty(scalar.getContext())));
  Function* vector = Function::Create(
      FunctionType::get(widened(scalar.getReturnType()), parameters, false),
      GlobalValue::InternalLinkage, scalar.getName() + ".vector", scalar.getParent());
  Widener(scalar, *vector, divergence, module, splits).run(hasAllLanes);
  return vector;
}

Widener::Widener(Function& scalar, Function& vector, const Divergence& divergence,
                 VectorModule& module, bool splits)
    : scalar_(scalar),
      vector_(vector),
      divergence_(divergence),
      order_(divergence.order()),
      module_(module),
      lanes_(module.lanes),
      splits_(splits),
      builder_(scalar.getContext(), InstSimplifyFolder(scalar.getDataLayout())),
      maskVariables_(order_.blocks.size()),
      masks_(order_.blocks.size()),
      children_(order_.blocks.size()) {}

void Widener::run(bool hasAllLanes) {
  LLVMContext& context = scalar_.getContext();
  for (unsigned block = 0; block < order_.blocks.size(); ++block) {
    blocks_.push_back(BasicBlock::Create(context, order_.blocks[block]->getName(), &vector_));
    if (block > 0) children_[order_.parents[block]].push_back(block);
  }
  exit_ = BasicBlock::Create(context, "exit", &vector_);
  builder_.SetInsertPoint(blocks_[0]);
  for (auto [before, after] : zip(scalar_.args(), vector_.args())) {
    if (shape(&before).hasBases()) {
      values_[&before].bases = {&after};
    } else {
      values_[&before].vector = &after;
    }
  }
  // Said so that the lanes' numbers fold to constants.
  Value*& rank = values_[rankOf(scalar_)].bases[0];
  rank = builder_.CreateAnd(rank, -uint64_t{lanes_});
  Value* active = vector_.getArg(vector_.arg_size() - 1);
  masks_[0] = hasAllLanes ? ConstantInt::getTrue(active->getType()) : active;
  group_ = makeVariable(builder_.getInt32Ty());
  if (!vector_.getReturnType()->isVoidTy()) result_ = makeVariable(vector_.getReturnType());

  for (block_ = 0; block_ < blocks_.size(); ++block_) {
    builder_.SetInsertPoint(blocks_[block_]);
    BasicBlock& original = *order_.blocks[block_];
    if (block_ > 0 && onlyReturns(original)) {
      builder_.CreateUnreachable();  // its edges lead to the exit
      continue;
    }
    enter(block_);
    for (Instruction& instruction : original) {
      if (!isa<PHINode>(instruction) && !instruction.isTerminator()) widen(instruction);
    }
    leave(block_);
  }
  builder_.SetInsertPoint(exit_);
  builder_.CreateRet(result_ != nullptr ? read(result_) : nullptr);
}

AllocaInst* Widener::makeVariable(Type* type) {
  constexpr Align kWidestRegister = Align::Constant<64>();
  BasicBlock& entry = vector_.getEntryBlock();
  AllocaInst* variable = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  variable->setAlignment(std::min(variable->getAlign(), kWidestRegister));
  return variable;
}

Value* Widener::read(Value* variable) {
  const auto* slot = cast<AllocaInst>(variable);
  return builder_.CreateAlignedLoad(slot->getAllocatedType(), variable, slot->getAlign());
}

void Widener::write(Value* value, Value* variable) {
  builder_.CreateAlignedStore(value, variable, cast<AllocaInst>(variable)->getAlign());
}

/// They start afresh in the parent, so that no loop carries them.
void Widener::declareVariables(unsigned block) {
  const auto declare = [&](Type* type) {
    Value* variable = makeVariable(type);
    write(PoisonValue::get(type), variable);
    return variable;
  };
  if (divergence_.plan(block).maskOf == block) {
    maskVariables_[block] = makeVariable(mask_->getType());
    write(ConstantInt::getFalse(mask_->getType()), maskVariables_[block]);
  }
  for (PHINode& phi : order_.blocks[block]->phis()) {
    const Shape known = shape(&phi);
    Wide& variables = phiVariables_[&phi];
    for (unsigned lane = 0; known.hasBases() && lane < lanes_; lane += known.span)
      variables.bases.push_back(declare(phi.getType()));
    if (known.kind == Shape::Likely) variables.guard = declare(builder_.getInt1Ty());
    if (known.kind != Shape::Strided) variables.vector = declare(vectorType(phi.getType()));
  }
}

bool Widener::isWorthSkipping(unsigned block) const {
  const BlockPlan& plan = divergence_.plan(block);
  BasicBlock& original = *order_.blocks[block];
  if (plan.edges.size() != 1 || plan.edges[0].target <= block ||
      original.size() >= kShortestSkippedBlock)
    return true;
  // Whatever follows must not count on having lanes from this one.
  const Edge& edge = plan.edges[0];
  if (edge.target != kExit && !edge.blends && edge.next == edge.target) return true;
  return any_of(original, [&](const Instruction& instruction) {
    if (isa<LoadInst, StoreInst>(instruction)) return !isMaskedInPlace(instruction);
    return instruction.mayReadOrWriteMemory() || instruction.isIntDivRem() ||
           instruction.getOpcode() == Instruction::FDiv ||
           instruction.getOpcode() == Instruction::FRem ||
           (isa<CallInst>(instruction) &&
            (!isa<IntrinsicInst>(instruction) ||
             cast<CallInst>(instruction).getIntrinsicID() == Intrinsic::sqrt));
  });
}

void Widener::enter(unsigned block) {
  const BlockPlan& plan = divergence_.plan(block);
  if (block > 0)
    masks_[block] = plan.maskOf == block ? read(maskVariables_[block]) : masks_[plan.maskOf];
  mask_ = masks_[block];
  if (plan.mayBeEmpty && isWorthSkipping(block)) {
    BasicBlock* body = appendBlock();
    builder_.CreateCondBr(builder_.CreateIsNotNull(bitsOf(mask_)), body,
                          blockAt(plan.firstPending()));
    builder_.SetInsertPoint(body);
  }
  for (PHINode& phi : order_.blocks[block]->phis()) {
    Wide wide = phiVariables_[&phi];
    for (Value*& base : wide.bases) base = read(base);
    if (wide.guard != nullptr) wide.guard = read(wide.guard);
    if (wide.vector != nullptr) wide.vector = read(wide.vector);
    values_[&phi] = std::move(wide);
  }
}

void Widener::takeEdge(unsigned block, const Edge& edge, Value* mask) {
  if (edge.target == kExit) return;
  if (Value* variable = maskVariables_[edge.target])
    write(edge.blends ? builder_.CreateOr(read(variable), mask) : mask, variable);
  for (PHINode& phi : order_.blocks[edge.target]->phis()) {
    Value* incoming = phi.getIncomingValueForBlock(order_.blocks[block]);
    // An unset value can be passed on, and a branch may test it.
    if (isa<UndefValue>(incoming)) incoming = Constant::getNullValue(phi.getType());
    const Wide variables = phiVariables_[&phi];
    for (auto [segment, variable] : enumerate(variables.bases))
      write(baseAt(incoming, segment * shape(&phi).span), variable);
    if (variables.guard != nullptr) write(guardOf(incoming), variables.guard);
    if (variables.vector == nullptr) continue;
    Value* lanes = vectorOf(incoming);
    write(edge.blends ? blend(mask, lanes, read(variables.vector)) : lanes, variables.vector);
  }
}

/// The edge that stays in the block's loop, or in the kernel, where the other does not.
std::optional<unsigned> Widener::likelyEdge(unsigned block) const {
  const Loop* loop = order_.loops.getLoopFor(order_.blocks[block]);
  const auto stays = [&](unsigned edge) {
    const unsigned target = divergence_.plan(block).edges[edge].target;
    return target != kExit && (loop == nullptr || loop->contains(order_.blocks[target]));
  };
  if (stays(0) == stays(1)) return std::nullopt;
  return stays(0) ? 0 : 1;
}

/// Without mask registers, a scalar test that all lanes stay saves the comparison and the blends.
void Widener::divideLanes(unsigned block, Value* condition) {
  const auto takeBoth = [&](Value* lanes) -> Value* {
    Value* taken = builder_.CreateAnd(mask_, lanes);
    takeEdge(block, divergence_.plan(block).edges[0], taken);
    takeEdge(block, divergence_.plan(block).edges[1], builder_.CreateXor(mask_, taken));
    return nullptr;
  };
  const std::optional<unsigned> likely = likelyEdge(block);
  Value* expected = builder_.getInt1(likely == 0);
  Value* allStay = builder_.getFalse();
  if (likely && shape(condition).hasBases() && !module_.machine.hasMaskRegisters) {
    allStay = guardOf(condition);
    for (unsigned lane = 0; lane < lanes_; lane += shape(condition).span)
      allStay = builder_.CreateLogicalAnd(allStay,
                                          builder_.CreateICmpEQ(baseAt(condition, lane), expected));
    allStay = builder_.CreateFreeze(allStay);
  }
  choose(
      allStay, [&] { return takeBoth(splat(expected)); },
      [&] { return takeBoth(builder_.CreateFreeze(vectorOf(condition))); });
}

void Widener::leave(unsigned block) {
  const BlockPlan& plan = divergence_.plan(block);
  Instruction* terminator = order_.blocks[block]->getTerminator();
  for (const unsigned child : children_[block]) declareVariables(child);
  if (plan.edges.empty()) {
    if (terminator->getNumOperands() > 0)
      write(blend(mask_, vectorOf(terminator->getOperand(0)), read(result_)), result_);
    builder_.CreateBr(blockAt(plan.firstPending()));
  } else if (plan.diverges) {
    divideLanes(block, terminator->getOperand(0));
    builder_.CreateBr(blockAt(plan.edges[1].next));
  } else {
    SmallVector<BasicBlock*, 2> ways{builder_.GetInsertBlock()};
    if (plan.edges.size() == 2) {
      ways = {appendBlock(), appendBlock()};
      builder_.CreateCondBr(baseAt(terminator->getOperand(0), 0), ways[0], ways[1]);
    }
    for (auto [way, edge] : zip_equal(ways, plan.edges)) {
      builder_.SetInsertPoint(way);
      takeEdge(block, edge, mask_);
      builder_.CreateBr(blockAt(edge.next));
    }
  }
}

BasicBlock* Widener::appendBlock() {
  return BasicBlock::Create(vector_.getContext(), "", &vector_,
                            blockAt(block_ + 1 < blocks_.size() ? block_ + 1 : kExit));
}

Value* Widener::choose(Value* condition, function_ref<Value*()> likely,
                       function_ref<Value*()> unlikely) {
  if (const auto* known = dyn_cast<ConstantInt>(condition))
    return known->isOne() ? likely() : unlikely();
  const std::array ways{appendBlock(), appendBlock()};
  BasicBlock* after = appendBlock();
  builder_.CreateCondBr(condition, ways[0], ways[1],
                        MDBuilder(vector_.getContext()).createLikelyBranchWeights());
  PHINode* result = nullptr;
  for (auto [way, compute] : zip_equal(ways, std::array{likely, unlikely})) {
    builder_.SetInsertPoint(way);
    Value* value = compute();
    if (value != nullptr && result == nullptr)
      result = PHINode::Create(value->getType(), 2, "", after);
    if (value != nullptr) result->addIncoming(value, builder_.GetInsertBlock());
    builder_.CreateBr(after);
  }
  builder_.SetInsertPoint(after);
  return result;
}

}  // namespace hipspire::vectorise
