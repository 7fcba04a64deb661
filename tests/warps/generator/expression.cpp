#include "warps/generator/expression.h"

#include <array>

namespace hipspire::test::generator {
namespace {

template <typename Function>
Expression binary(const char* before, const Expression& left, const char* between,
                  const Expression& right, Function function) {
  return {before + left.text + between + right.text + ")",
          [function, left = left.evaluate, right = right.evaluate](const Values& values) {
            return uint32_t(function(left(values), right(values)));
          }};
}

}  // namespace

Expression::Expression(uint32_t constant)
    : Expression(std::to_string(constant) + "U", [constant](const Values&) { return constant; }) {}

Expression::Expression(const Variable& variable)
    : Expression(variable.name,
                 [index = variable.index](const Values& values) { return values[index]; }) {}

#define OPERATOR(symbol)                                                        \
  Expression operator symbol(const Expression& left, const Expression& right) { \
    return binary("(", left, " " #symbol " ", right,                            \
                  [](uint32_t a, uint32_t b) { return a symbol b; });           \
  }
OPERATOR(+)
OPERATOR(%)
OPERATOR(&)
OPERATOR(^)
OPERATOR(>>)
#undef OPERATOR

Expression operator~(const Expression& operand) {
  return {"~" + operand.text,
          [operand = operand.evaluate](const Values& values) { return ~operand(values); }};
}

Expression less(const Expression& left, const Expression& right) {
  return binary("unsigned(", left, " < ", right, std::less<>());
}

Expression choose(const Expression& condition, const Expression& yes, const Expression& no) {
  return {"(" + condition.text + " ? " + yes.text + " : " + no.text + ")",
          [condition = condition.evaluate, yes = yes.evaluate, no = no.evaluate](
              const Values& values) { return condition(values) != 0 ? yes(values) : no(values); }};
}

Expression mix(const Expression& state, const Expression& value) {
  return binary("mix(", state, ", ", value, test::mix);
}

Expression sourceLane(Shuffle shuffle, const Expression& lane, const Expression& operand,
                      unsigned width) {
  constexpr std::array kNames{"Index", "Up", "Down", "Xor"};
  return {std::string("sourceLane(Shuffle::") + kNames[size_t(shuffle)] + ", " + lane.text + ", " +
              operand.text + ", " + std::to_string(width) + ")",
          [=, lane = lane.evaluate, operand = operand.evaluate](const Values& values) {
            return test::sourceLane(shuffle, lane(values), operand(values), width);
          }};
}

}  // namespace hipspire::test::generator
