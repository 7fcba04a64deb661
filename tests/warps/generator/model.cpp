// CUDA's rules, with no notion of branches that meet again: each thread runs alone until it comes
// to a collective operation, which happens once all that take part have arrived or exited.
#include <algorithm>
#include <span>
#include <stdexcept>
#include <utility>

#include "warps/generator/kernel.h"

namespace hipspire::test::generator {
namespace {

/// What a shuffle reads from a lane that takes no part. A valid kernel discards it.
constexpr uint32_t kUndefined = 0xdeadbeef;

struct Thread {
  struct Position {
    const Statements* statements;
    bool repeats = false;
    size_t next = 0;
  };

  bool hasExited() const { return stack.empty(); }
  uint32_t lane() const { return values[kLane.index]; }
  uint32_t mask() const { return waitsAt->mask.evaluate(values); }
  uint32_t offer() const { return waitsAt->value.evaluate(values); }

  Values values;
  std::vector<Position> stack;
  const Collective* waitsAt = nullptr;
};

using Party = std::vector<Thread*>;

void runAlone(Thread& thread, std::vector<uint32_t>& cells) {
  Values& values = thread.values;
  auto& stack = thread.stack;
  const Overloaded execute{
      [&](const Assign& assign) { values[assign.target.index] = assign.value.evaluate(values); },
      [&](const Load& load) { values[load.target.index] = cells.at(load.cell.evaluate(values)); },
      [&](const Store& store) {
        cells.at(store.cell.evaluate(values)) = store.value.evaluate(values);
      },
      [&](const Collective& collective) { thread.waitsAt = &collective; },
      [&](const If& branch) {
        stack.push_back(
            {branch.condition.evaluate(values) != 0 ? &branch.then : &branch.otherwise});
      },
      [&](const Loop& loop) { stack.push_back({&loop.body, true}); },
      [&](const Break&) {
        while (!stack.back().repeats) stack.pop_back();
        stack.pop_back();
      },
      [&](const Return&) { stack.clear(); },
  };
  while (!thread.hasExited() && thread.waitsAt == nullptr) {
    Thread::Position& position = stack.back();
    if (position.next < position.statements->size()) {
      std::visit(execute, (*position.statements)[position.next++].kind);
    } else if (position.repeats) {
      position.next = 0;
    } else {
      stack.pop_back();
    }
  }
}

uint32_t resultFor(const Thread& thread, const Party& party) {
  const Collective& call = *thread.waitsAt;
  const uint32_t own = thread.offer();
  const auto fold = [&](uint32_t result, auto step) {
    for (const Thread* other : party) result = step(result, other->offer(), other->lane());
    return result;
  };
#define FOLD(start, step) \
  fold(start, [&](uint32_t result, uint32_t offer, [[maybe_unused]] uint32_t lane) { return step; })
  switch (call.operation) {
    case Operation::Shuffle:
    case Operation::ShuffleUp:
    case Operation::ShuffleDown:
    case Operation::ShuffleXor: {
      const uint32_t source = test::sourceLane(Shuffle(call.operation), thread.lane(),
                                               call.operand.evaluate(thread.values), call.width);
      return FOLD(kUndefined, lane == source ? offer : result);
    }
    case Operation::Ballot:
      return FOLD(0, result | uint32_t(offer != 0) << lane);
    case Operation::Any:
    case Operation::BarrierOr:
      return FOLD(0, result != 0 || offer != 0);
    case Operation::All:
    case Operation::BarrierAnd:
      return FOLD(1, result != 0 && offer != 0);
    case Operation::MatchAny:
      return FOLD(0, result | uint32_t(offer == own) << lane);
    case Operation::ReduceAdd:
      return FOLD(0, result + offer);
    case Operation::ReduceMin:
      return FOLD(own, std::min(result, offer));
    case Operation::ReduceMax:
      return FOLD(own, std::max(result, offer));
    case Operation::ReduceAnd:
      return FOLD(own, result & offer);
    case Operation::ReduceOr:
      return FOLD(0, result | offer);
    case Operation::ReduceXor:
      return FOLD(0, result ^ offer);
    case Operation::BarrierCount:
      return FOLD(0, result + (offer != 0));
    case Operation::SyncWarp:
    case Operation::Barrier:
      break;
  }
#undef FOLD
  return 0;
}

/// The threads that take part in what `waiter` waits for; none while any of them is still missing.
/// A barrier is one place in the source. A warp operation is any call of it with the same mask.
Party partyOf(const Thread& waiter, std::span<Thread> block) {
  const Collective& call = *waiter.waitsAt;
  const bool isBlockWide = isBarrier(call.operation);
  const uint32_t mask = isBlockWide ? kAllLanes : waiter.mask();
  if ((mask >> waiter.lane() & 1) == 0) throw std::logic_error("a lane is not in its own mask");
  Party party;
  for (Thread& other : block) {
    const bool isNamed = isBlockWide || (other.values[kWarp.index] == waiter.values[kWarp.index] &&
                                         (mask >> other.lane() & 1) != 0);
    if (!isNamed || other.hasExited()) continue;
    if (other.waitsAt == nullptr) return {};
    const bool isThere = isBlockWide
                             ? other.waitsAt == &call
                             : other.waitsAt->operation == call.operation && other.mask() == mask;
    if (!isThere) return {};
    party.push_back(&other);
  }
  return party;
}

void release(const Party& party) {
  std::vector<uint32_t> results;
  for (const Thread* thread : party) results.push_back(resultFor(*thread, party));
  for (size_t i = 0; i < party.size(); ++i) {
    const Collective& call = *std::exchange(party[i]->waitsAt, nullptr);
    if (hasResult(call.operation)) party[i]->values[call.target.index] = results[i];
  }
}

void runBlock(std::span<Thread> block) {
  std::vector<uint32_t> cells(block.size(), kUndefined);
  for (bool progress = true; progress;) {
    progress = false;
    for (Thread& thread : block) runAlone(thread, cells);
    for (const Thread& thread : block) {
      if (thread.waitsAt == nullptr) continue;
      const Party party = partyOf(thread, block);
      release(party);
      progress |= !party.empty();
    }
  }
  if (!std::ranges::all_of(block, &Thread::hasExited)) throw std::logic_error("the block stalls");
}

}  // namespace

std::vector<uint32_t> modelResults(const Kernel& kernel) {
  std::vector<uint32_t> results;
  for (uint32_t block = 0; block < kBlocks; ++block) {
    std::vector<Thread> threads;
    for (uint32_t rank = 0; rank < kernel.shape.threads(); ++rank) {
      Values values{rank, rank % kLanes, rank / kLanes, block, test::mix(block, rank)};
      values.resize(kFirstTemporary + kernel.temporaries.size());
      threads.push_back({std::move(values), {{&kernel.body}}});
    }
    runBlock(threads);
    for (const Thread& thread : threads) results.push_back(thread.values[kState.index]);
  }
  return results;
}

}  // namespace hipspire::test::generator
