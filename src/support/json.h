#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string_view>

namespace hipspire {

/// Converting a large fraction to an integer would be undefined.
inline void refuseFractions(const nlohmann::json& value) {
  if (value.is_number_float()) throw std::range_error("it has a number that is no integer");
  if (!value.is_structured()) return;
  for (const nlohmann::json& part : value) refuseFractions(part);
}

/// For text from a file. Throws for what is no JSON, or is unlike any of our formats.
inline nlohmann::json parseJson(std::string_view text) {
  constexpr int kMaxDepth = 16;
  // The parser's own hook for this would take time in the square of an array's length.
  int depth = 0;
  bool inString = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') inString = !inString;
    if (inString) {
      i += letter == '\\';
      continue;
    }
    depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
    if (depth > kMaxDepth) throw std::length_error("it is nested too deeply");
  }
  nlohmann::json value = nlohmann::json::parse(text);
  refuseFractions(value);
  return value;
}

/// Names may hold anything, also bytes that are not UTF-8.
inline std::string dumpJson(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace hipspire
