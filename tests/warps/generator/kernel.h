// A random kernel, and the three things done with one: making it, modelling it and printing it.
#pragma once

#include <ostream>
#include <variant>

#include "warps/generator/expression.h"

namespace hipspire::test::generator {

/// The shuffles come first, in the order of Shuffle, and the block's barriers last.
enum class Operation {
  Shuffle,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Ballot,
  Any,
  All,
  MatchAny,
  ReduceAdd,
  ReduceMin,
  ReduceMax,
  ReduceAnd,
  ReduceOr,
  ReduceXor,
  SyncWarp,
  Barrier,
  BarrierCount,
  BarrierAnd,
  BarrierOr,
};

constexpr bool isShuffle(Operation operation) { return operation <= Operation::ShuffleXor; }
constexpr bool isBarrier(Operation operation) { return operation >= Operation::Barrier; }
constexpr bool hasResult(Operation operation) {
  return operation != Operation::SyncWarp && operation != Operation::Barrier;
}

struct Statement;
using Statements = std::vector<Statement>;

struct Assign {
  Variable target;
  Expression value;
};
/// A block has one cell of memory for each thread.
struct Load {
  Variable target;
  Expression cell;
};
struct Store {
  Expression cell;
  Expression value;
};
struct Collective {
  Operation operation;
  Variable target = {};
  Expression mask = {};
  Expression value = {};
  Expression operand = {};
  unsigned width = kLanes;
};
struct If {
  Expression condition;
  Statements then;
  Statements otherwise;
};
/// Repeats until a Break.
struct Loop {
  Statements body;
};
struct Break {};
/// Ends the thread, with kState as its result.
struct Return {};

struct Statement {
  std::variant<Assign, Load, Store, Collective, If, Loop, Break, Return> kind;
};

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

// Every thread starts with these. The others start as zero.
inline const Variable kRank{0, "rank"};
inline const Variable kLane{1, "lane"};
inline const Variable kWarp{2, "warp"};
inline const Variable kBlock{3, "block"};
inline const Variable kState{4, "x"};
constexpr unsigned kFirstTemporary = 5;

constexpr unsigned kBlocks = 2;

struct BlockShape {
  unsigned x = 1, y = 1, z = 1;
  unsigned threads() const { return x * y * z; }
};

struct Kernel {
  uint32_t seed = 0;
  BlockShape shape;
  bool hasGlobalCells = false;  ///< else they are in shared memory
  std::vector<Variable> temporaries;
  Statements body;
};

/// A kernel whose results CUDA's rules fix, in whatever order its threads run.
Kernel randomKernel(uint32_t seed);

/// The result of each thread of the grid. Throws if the kernel breaks CUDA's rules.
std::vector<uint32_t> modelResults(const Kernel& kernel);

/// A whole program, for hipcc or nvcc, that compares each kernel's results with the model's.
void printProgram(std::ostream& out, const std::vector<Kernel>& kernels);

}  // namespace hipspire::test::generator
