// Expressions on 32-bit words, each known both as CUDA source and as a function on the host.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "warps/lane_rules.h"

namespace hipspire::test::generator {

/// The variables of one thread.
using Values = std::vector<uint32_t>;

struct Variable {
  unsigned index = 0;
  std::string name;
};

struct Expression {
  using Evaluator = std::function<uint32_t(const Values&)>;

  Expression(std::string source, Evaluator evaluator)
      : text(std::move(source)), evaluate(std::move(evaluator)) {}
  Expression(uint32_t constant = 0);
  Expression(const Variable& variable);

  std::string text;
  Evaluator evaluate;
};

Expression operator+(const Expression& left, const Expression& right);
Expression operator%(const Expression& left, const Expression& right);
Expression operator&(const Expression& left, const Expression& right);
Expression operator^(const Expression& left, const Expression& right);
Expression operator>>(const Expression& left, const Expression& right);
Expression operator~(const Expression& operand);
Expression less(const Expression& left, const Expression& right);
Expression choose(const Expression& condition, const Expression& yes, const Expression& no);
Expression mix(const Expression& state, const Expression& value);
Expression sourceLane(Shuffle shuffle, const Expression& lane, const Expression& operand,
                      unsigned width);

}  // namespace hipspire::test::generator
