// Frameworks give a thread one flat index, and divide it into a row and a column. Nearly always a
// vector lies within one row, and then every address that follows is strided. So the code after the
// divisions is there twice: a copy that takes that for granted, and one to which a vector goes back
// when a guess fails.

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "llvm_passes/vectorise/divergence.h"
#include "llvm_passes/vectorise/magic_division.h"
#include "llvm_passes/vectorise/passes.h"
#include "llvm_passes/vectorise/primitives.h"
#include "llvm_passes/vectorise/widener.h"

using namespace llvm;

namespace hipspire::vectorise {
namespace {

using Blocks = SetVector<BasicBlock*>;

/// A longer kernel would take too long to compile twice over.
constexpr unsigned kLongestCopiedKernel = 3000;
/// Each guess costs an analysis of the kernel.
constexpr size_t kMostGuesses = 12;

/// A quotient or remainder that is taken to be strided.
struct Guess {
  CallInst* result;  ///< stands for it, while the later ones are looked for
  std::optional<MagicDivision> magic;
};

struct Guesses {
  Instruction* start = nullptr;  ///< to where a vector goes back
  SmallVector<Guess> all;
};

bool mayDivide(const Instruction& instruction) {
  return instruction.isIntDivRem() || (instruction.getOpcode() == Instruction::LShr &&
                                       !isa<Constant>(instruction.getOperand(1)));
}

bool leadsToAnAddress(Instruction& index) {
  SetVector<User*> users(index.user_begin(), index.user_end());
  for (size_t next = 0; next < users.size(); ++next) {
    if (isa<GetElementPtrInst>(users[next])) return true;
    if (isa<BinaryOperator, CastInst, SelectInst, PHINode, FreezeInst, MinMaxIntrinsic>(
            users[next])) {
      users.insert(users[next]->user_begin(), users[next]->user_end());
    }
  }
  return false;
}

/// Whether all lanes that pass `first` get to `later` together, and have changed nothing by then.
bool canGoBack(Instruction& later, Instruction& first, const Divergence& divergence) {
  const BlockOrder& order = divergence.order();
  const unsigned from = order.numbers.lookup(first.getParent());
  const unsigned to = order.numbers.lookup(later.getParent());
  if ((&first != &later && !order.dominators.dominates(&first, &later)) ||
      order.loops.getLoopFor(first.getParent()) != order.loops.getLoopFor(later.getParent()) ||
      divergence.plan(from).pending != divergence.plan(to).pending) {
    return false;
  }
  for (unsigned block = from; block <= to; ++block) {
    for (Instruction& between :
         make_range(block == from ? first.getIterator() : order.blocks[block]->begin(),
                    block == to ? later.getIterator() : order.blocks[block]->end())) {
      if (between.mayHaveSideEffects() || isMeet(between)) return false;
    }
  }
  return true;
}

Instruction* guessed(Instruction& guess) { return cast<Instruction>(guess.getOperand(0)); }

CallInst* guessAt(Instruction& quotient) {
  IRBuilder<> builder(quotient.getNextNode());
  CallInst* guess = askAbout(builder, kAsGuessed, quotient.getType(), &quotient);
  quotient.replaceUsesWithIf(guess, [&](const Use& use) { return use.getUser() != guess; });
  return guess;
}

void withdraw(Instruction& guess) { passes::replaceAndErase(guess, guessed(guess)); }

/// None if the guards of single accesses serve as well, which they do for one dividend.
Guesses makeGuesses(Function& thread, unsigned lanes) {
  const auto parameters = parameterShapes({true, true}, lanes);
  std::optional<Divergence> divergence(std::in_place, thread, lanes, parameters, false);
  SmallVector<Instruction*> candidates;
  for (BasicBlock* block : divergence->order().blocks) {
    for (Instruction& each : *block) {
      if (mayDivide(each)) candidates.push_back(&each);
    }
  }
  Guesses guesses;
  bool pays = false;
  for (Instruction* each : candidates) {
    const auto magic = MagicDivision::endingAt(*each, *divergence, lanes);
    const bool divides = each->isIntDivRem() && divergence->shape(each).check == Shape::Ends;
    if (!(magic || divides) || guesses.all.size() == kMostGuesses || !leadsToAnAddress(*each))
      continue;
    Instruction* start = guesses.start != nullptr ? guesses.start
                         : magic                  ? magic->start(divergence->order().dominators)
                                                  : each;
    if (isa<PHINode>(start) || !canGoBack(*each, *start, *divergence)) continue;
    guesses.start = start;
    guesses.all.push_back({guessAt(*each), magic});
    pays |= magic || each->getOperand(0) != guessed(*guesses.all[0].result)->getOperand(0);
    divergence.emplace(thread, lanes, parameters, false);
  }
  if (pays) return guesses;
  for (const Guess& guess : guesses.all) withdraw(*guess.result);
  return {};
}

/// What follows an instruction alone, up to the end of its loop's iteration and to the next meets.
Blocks regionFrom(Instruction& first) {
  Function& thread = *first.getFunction();
  BasicBlock* start = SplitBlock(first.getParent(), &first);
  for (BasicBlock* block : SmallVector<BasicBlock*>(make_pointer_range(thread))) {
    const auto stop =
        find_if(*block, [](const Instruction& each) { return isMeet(each) || isStep(each); });
    if (stop != block->end()) SplitBlock(block, stop);
  }
  if (const BlockOrder order(thread); const Loop* loop = order.loops.getLoopFor(start)) {
    BasicBlock* latch = loop->getLoopLatch();
    if (!isStep(latch->front())) SplitBlock(latch, latch->getTerminator());
  }

  const BlockOrder order(thread);
  const Loop* loop = order.loops.getLoopFor(start);
  const auto meets = [](const BasicBlock* block) { return isMeet(block->front()); };
  Blocks region;
  region.insert(start);
  for (BasicBlock* block : drop_begin(order.blocks, order.numbers.lookup(start) + 1)) {
    const Loop* inner = order.loops.isLoopHeader(block) ? order.loops.getLoopFor(block) : nullptr;
    const bool follows = inner != nullptr ? region.contains(inner->getLoopPreheader()) &&
                                                none_of(inner->blocks(), meets)
                                          : all_of(predecessors(block), [&](BasicBlock* before) {
                                              return region.contains(before);
                                            });
    if (follows && !meets(block) && !onlyReturns(*block) &&
        (loop == nullptr || (loop->contains(block) && block != loop->getLoopLatch()))) {
      region.insert(block);
    }
  }
  return region;
}

SmallVector<BasicBlock*> copyRegion(const Blocks& region, ValueToValueMapTy& copies) {
  SmallVector<BasicBlock*> blocks;
  for (BasicBlock* block : region) {
    blocks.push_back(CloneBasicBlock(block, copies, "", block->getParent()));
    copies[block] = blocks.back();
  }
  remapInstructionsInBlocks(blocks, copies);
  for (auto [block, copy] : zip_equal(region, blocks)) {
    for (BasicBlock* next : successors(block)) {
      if (region.contains(next)) continue;
      for (PHINode& phi : next->phis()) {
        Value* incoming = phi.getIncomingValueForBlock(block);
        phi.addIncoming(copies.count(incoming) != 0 ? &*copies[incoming] : incoming, copy);
      }
    }
  }
  return blocks;
}

/// The users of a region's values that lie beyond it, each with its operand's number.
SmallVector<std::pair<User*, unsigned>> usesBeyond(const Blocks& region) {
  SmallVector<std::pair<User*, unsigned>> uses;
  for (BasicBlock* block : region) {
    for (Instruction& value : *block) {
      for (Use& use : value.uses()) {
        auto* user = cast<Instruction>(use.getUser());
        auto* phi = dyn_cast<PHINode>(user);
        if (!region.contains(phi != nullptr ? phi->getIncomingBlock(use) : user->getParent()))
          uses.emplace_back(user, use.getOperandNo());
      }
    }
  }
  return uses;
}

void goBackUnlessRight(const Guess& guess, BasicBlock* general) {
  BasicBlock* before = guess.result->getParent();
  BasicBlock* rest = SplitBlock(before, guess.result);
  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(before);
  Value* holds = nullptr;
  if (guess.magic) {
    const auto ends = guess.magic->computeEnds();
    guess.result->setArgOperand(0, ends.quotient);
    holds = ends.holds;
  } else {
    holds = askAbout(builder, kGuessHolds, builder.getInt1Ty(), guessed(*guess.result));
  }
  builder.CreateCondBr(holds, rest, general);
}

}  // namespace

void guessRows(Function& thread, unsigned lanes) {
  if (thread.getInstructionCount() > kLongestCopiedKernel ||
      none_of(instructions(thread), mayDivide))
    return;
  const auto [start, guesses] = makeGuesses(thread, lanes);
  if (guesses.empty()) return;
  const Blocks region = regionFrom(*start);
  const auto uses = usesBeyond(region);
  ValueToValueMapTy copies;
  BasicBlock* general = copyRegion(region, copies)[0];
  for (const Guess& guess : guesses) goBackUnlessRight(guess, general);
  for (const auto& [user, operand] : uses) {
    auto* value = cast<Instruction>(user->getOperand(operand));
    auto* copy = cast<Instruction>(copies[value]);
    SSAUpdater either;
    either.Initialize(value->getType(), "");
    either.AddAvailableValue(value->getParent(), value);
    either.AddAvailableValue(copy->getParent(), copy);
    either.RewriteUse(user->getOperandUse(operand));
  }
  for (const Guess& guess : guesses) {
    withdraw(*cast<Instruction>(copies[guess.result]));
    if (guess.magic) withdraw(*guess.result);  // its operand is the first lane's quotient by now
  }
  normaliseLoops(thread);
}

}  // namespace hipspire::vectorise
