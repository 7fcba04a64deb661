// Kernels are valid by construction: each scope has a mask of the lanes that either come through it
// together or exit, and knows whether that is true of the whole block.
#include <array>
#include <random>

#include "warps/generator/kernel.h"

namespace hipspire::test::generator {
namespace {

constexpr unsigned kMaxDepth = 3;
constexpr unsigned kMaxTrips = 3;
constexpr unsigned kSteps = 9;

/// Rows of whole warps come first.
constexpr std::array<BlockShape, 11> kShapes{
    {{32}, {64}, {96}, {128}, {20}, {33}, {80}, {8, 8}, {16, 6}, {4, 4, 4}, {5, 7, 2}}};
constexpr unsigned kWholeWarpShapes = 4;

/// Which threads are sure to agree on a value.
enum class Agreement { Block, Mask, None };

struct Scope {
  Expression mask = kAllLanes;
  bool holdsWholeBlock = true;
  std::vector<Variable> sameInBlock{kBlock};
  std::vector<Variable> sameInMask{kWarp};
  unsigned depth = 0;

  Scope nested(Agreement entry, const Expression& lanes) const {
    return {lanes, holdsWholeBlock && entry == Agreement::Block, sameInBlock, sameInMask,
            depth + 1};
  }
};

Expression hasLane(const Expression& mask, const Expression& lane) { return mask >> lane & 1; }
Statement absorb(const Expression& value) { return {Assign{kState, mix(kState, value)}}; }

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) { kernel_.seed = seed; }

  Kernel generate() && {
    // Kernels with no divergence are the ones that use a device's own subgroups and barriers.
    mayDiverge_ = !oneIn(6);
    kernel_.shape = kShapes[below(mayDiverge_ ? kShapes.size() : kWholeWarpShapes)];
    kernel_.hasGlobalCells = oneIn(3);
    Statements& body = kernel_.body;
    Scope scope;
    while (stepsLeft_ > 0) addStep(body, scope);
    addWarpOperation(body, scope);
    body.push_back({Return{}});
    if (usesCells_)
      body.insert(body.begin(), {{Store{kRank, kState}}, {Collective{Operation::Barrier}}});
    return std::move(kernel_);
  }

 private:
  // The standard fixes the engine's numbers, but not those of its distributions.
  uint32_t below(size_t limit) { return random_() % limit; }
  bool oneIn(unsigned odds) { return below(odds) == 0; }
  Operation between(Operation first, Operation last) {
    return Operation(unsigned(first) + below(unsigned(last) - unsigned(first) + 1));
  }
  Agreement anyAgreement() {
    if (!mayDiverge_ || oneIn(5)) return Agreement::Block;
    return oneIn(3) ? Agreement::Mask : Agreement::None;
  }

  Variable temporary() {
    const unsigned number = kernel_.temporaries.size();
    return kernel_.temporaries.emplace_back(kFirstTemporary + number, "t" + std::to_string(number));
  }
  Variable assign(Statements& out, const Expression& value) {
    Variable target = temporary();
    out.push_back({Assign{target, value}});
    return target;
  }
  Variable call(Statements& out, Operation operation, const Expression& mask,
                const Expression& value) {
    Variable target = temporary();
    out.push_back({Collective{operation, target, mask, value}});
    return target;
  }

  /// A number below `limit`.
  Expression number(const Scope& scope, Agreement agreement, uint32_t limit) {
    const auto& sources = agreement == Agreement::Block ? scope.sameInBlock : scope.sameInMask;
    const Variable& source = agreement == Agreement::None ? kState : sources[below(sources.size())];
    return mix(source, below(1000)) % limit;
  }

  Statements sequence(Scope scope) {
    Statements out{absorb(below(1000))};
    addStep(out, scope);
    while (stepsLeft_ > 0 && oneIn(3)) addStep(out, scope);
    return out;
  }

  void addStep(Statements& out, Scope& scope) {
    const bool mayNest = stepsLeft_-- > 0 && scope.depth < kMaxDepth;
    const unsigned kind = below(20);
    if (kind < 4 && mayNest) return addBranch(out, scope);
    if (kind < 7 && mayNest) return addLoop(out, scope);
    if (kind < 8 && mayNest) return addPartition(out, scope);
    if (kind < 9 && mayNest && mayDiverge_) return addFarewell(out, scope);
    if (kind == 9 || kind == 10) addReturn(out, scope);
    if (kind == 11 && mayDiverge_) return addOperationInTwoPlaces(out, scope);
    if (kind == 12) return addWarpExchange(out, scope);
    if (kind == 13 && scope.holdsWholeBlock) return addBlockExchange(out);
    if ((kind == 10 || kind == 14 || kind == 15) && scope.holdsWholeBlock)
      return addBarrier(out, scope);
    addWarpOperation(out, scope);
  }

  /// A condition on which lanes differ, and the lanes of the scope for which it holds.
  std::pair<Expression, Expression> splitLanes(Statements& out, const Scope& scope) {
    if (oneIn(2)) {
      const Variable condition = assign(out, number(scope, Agreement::None, 2 + below(2)));
      return {condition, call(out, Operation::Ballot, scope.mask, condition)};
    }
    const uint32_t lanes = oneIn(2) ? uint32_t(random_()) : kAllLanes >> (1 + below(kLanes - 1));
    return {hasLane(lanes, kLane), scope.mask & lanes};
  }

  void addBranch(Statements& out, const Scope& scope) {
    const Agreement agreement = anyAgreement();
    const bool splits = agreement == Agreement::None;
    const auto [condition, taken] =
        splits ? splitLanes(out, scope) : std::pair(number(scope, agreement, 3), scope.mask);
    If branch{condition, sequence(scope.nested(agreement, taken)), {}};
    if (oneIn(2))
      branch.otherwise = sequence(scope.nested(agreement, splits ? scope.mask & ~taken : taken));
    out.push_back({std::move(branch)});
  }

  /// The test may stand before, within or after the body.
  void addLoop(Statements& out, const Scope& scope) {
    const Agreement agreement = anyAgreement();
    const Variable trips = assign(out, number(scope, agreement, kMaxTrips + 1));
    const Variable counter = assign(out, 0);
    const Variable lanes = assign(out, scope.mask);
    Scope inner = scope.nested(agreement, lanes);
    (inner.holdsWholeBlock ? inner.sameInBlock : inner.sameInMask).push_back(counter);

    const bool testsFirst = oneIn(2);
    Statements body = testsFirst ? Statements() : sequence(inner);
    const Expression goesOn = less(counter, trips);
    if (agreement == Agreement::None)
      body.push_back({Collective{Operation::Ballot, lanes, lanes, goesOn}});
    body.push_back({If{goesOn ^ 1, {{Break{}}}, {}}});
    if (testsFirst || oneIn(2)) {
      for (Statement& statement : sequence(inner)) body.push_back(std::move(statement));
    }
    body.push_back({Assign{counter, counter + 1}});
    out.push_back({Loop{std::move(body)}});
  }

  /// Groups of lanes run the same code, each with its own mask.
  void addPartition(Statements& out, const Scope& scope) {
    const Variable group =
        call(out, Operation::MatchAny, scope.mask, number(scope, Agreement::None, 3));
    for (Statement& statement : sequence(scope.nested(Agreement::Block, group)))
      out.push_back(std::move(statement));
  }

  /// Some lanes work on among themselves and then exit, while the others already wait for them.
  void addFarewell(Statements& out, const Scope& scope) {
    const auto [stays, staying] = splitLanes(out, scope);
    If branch{stays, sequence(scope.nested(Agreement::Block, scope.mask)),
              sequence(scope.nested(Agreement::None, scope.mask & ~staying))};
    branch.otherwise.push_back({Return{}});
    out.push_back({std::move(branch)});
  }

  void addReturn(Statements& out, const Scope& scope) {
    const unsigned threads = kernel_.shape.threads();
    const Agreement agreement = anyAgreement();
    const Expression exits = agreement == Agreement::None && oneIn(3)
                                 ? less(threads / 2 + below(threads / 2), kRank)
                                 : less(number(scope, agreement, 5), 1);
    out.push_back({If{exits, {{Return{}}}, {}}});
  }

  /// A predicate that is mixed, nearly always true or nearly always false.
  Expression predicate(const Scope& scope, uint32_t voters) {
    if (oneIn(3)) return number(scope, Agreement::None, 2);
    const Expression rarelyZero = number(scope, Agreement::None, voters);
    return oneIn(2) ? rarelyZero : less(rarelyZero, 1);
  }

  Collective warpOperation(const Scope& scope) {
    Collective result{Operation::Shuffle, temporary(), scope.mask, kState};
    const Operation operation = result.operation =
        oneIn(2) ? between(Operation::Shuffle, Operation::ShuffleXor)
                 : between(Operation::Ballot, Operation::ReduceXor);
    if (isShuffle(operation)) {
      result.width = oneIn(2) ? kLanes : 1U << below(5);
      result.operand = oneIn(2) ? Expression(below(result.width + 1) % kLanes)
                                : number(scope, Agreement::None, kLanes);
    } else if (operation <= Operation::All) {
      result.value = predicate(scope, kLanes);
    } else if (operation == Operation::MatchAny) {
      result.value = number(scope, Agreement::None, 4);
    } else if (operation == Operation::ReduceAnd) {
      result.value = ~(Expression(1U << 31) >> kState % kLanes);
    } else if (operation == Operation::ReduceOr) {
      result.value = Expression(1U << 31) >> kState % kLanes;
    }
    return result;
  }

  /// A value from a lane that took no part is undefined, so it is left out.
  void absorbResult(Statements& out, const Collective& done) {
    if (!isShuffle(done.operation)) return out.push_back(absorb(done.target));
    const Expression present = mayDiverge_ ? call(out, Operation::Ballot, done.mask, 1) : done.mask;
    const Expression source = sourceLane(Shuffle(done.operation), kLane, done.operand, done.width);
    out.push_back(absorb(choose(hasLane(present, source), done.target, 0)));
  }

  void addWarpOperation(Statements& out, Scope& scope) {
    const Collective operation = warpOperation(scope);
    out.push_back({operation});
    absorbResult(out, operation);
    if (!isShuffle(operation.operation) && operation.operation != Operation::MatchAny)
      scope.sameInMask.push_back(operation.target);
  }

  void addOperationInTwoPlaces(Statements& out, const Scope& scope) {
    const Collective first = warpOperation(scope);
    Collective second = first;
    second.value = first.value ^ 1;
    // The cell's store keeps compilers from merging the two calls.
    usesCells_ = true;
    out.push_back({If{number(scope, Agreement::None, 2),
                      {{Store{kRank, ~Expression(kState)}}, {first}},
                      {{second}, {Store{kRank, second.target}}}}});
    out.push_back({Store{kRank, kState}});
    absorbResult(out, first);
  }

  void addBarrier(Statements& out, Scope& scope) {
    const Operation operation = between(Operation::BarrierCount, Operation::BarrierOr);
    const Variable result = call(out, operation, 0, predicate(scope, kernel_.shape.threads()));
    out.push_back(absorb(result));
    scope.sameInBlock.push_back(result);
  }

  void addExchange(Statements& out, const Collective& synchronise, const Expression& partner) {
    usesCells_ = true;
    const Variable seen = temporary();
    out.insert(out.end(), {{Store{kRank, kState}},
                           {synchronise},
                           {Load{seen, partner}},
                           {synchronise},
                           absorb(seen)});
  }

  void addBlockExchange(Statements& out) {
    const unsigned threads = kernel_.shape.threads();
    addExchange(out, {Operation::Barrier}, (kRank + below(threads)) % threads);
  }

  void addWarpExchange(Statements& out, const Scope& scope) {
    const Expression partner = kRank ^ (1 + below(kLanes - 1));
    const Expression isMember =
        hasLane(scope.mask, partner % kLanes) & less(partner, kernel_.shape.threads());
    addExchange(out, {Operation::SyncWarp, {}, scope.mask}, choose(isMember, partner, kRank));
  }

  std::mt19937 random_;
  Kernel kernel_;
  int stepsLeft_ = kSteps;
  bool mayDiverge_ = true;
  bool usesCells_ = false;
};

}  // namespace

Kernel randomKernel(uint32_t seed) { return Generator(seed).generate(); }

}  // namespace hipspire::test::generator
