#pragma once

#include <cstddef>
#include <optional>

namespace hipspire {

/// Copies from an address that may be rubbish. False, and no crash, if it cannot be read.
bool peek(void* target, const void* source, size_t bytes);

template <typename Value>
std::optional<Value> peek(const void* source) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some values are pointers
  return peek(&value, source, sizeof(Value)) ? std::optional(value) : std::nullopt;
}

}  // namespace hipspire
