#include "support/settings.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "support/error.h"

namespace hipspire::settings {
namespace {

struct Entry {
  const char* variable;
  std::string_view choices;
};

constexpr Entry kEntries[] = {
#define SETTING(id, variable, choices) {variable, choices},
#include "support/settings.def"
#undef SETTING
};

std::string lowerCaseText(Id setting) {
  std::string value = text(setting).value_or("");
  for (char& letter : value) letter = static_cast<char>(std::tolower(letter));
  return value;
}

[[noreturn]] void reject(Id setting, std::string_view expected) {
  throw Error(Failure::InvalidSetting, variable(setting), "=", text(setting).value_or(""),
              " is not valid; use ", expected);
}

}  // namespace

std::string_view variable(Id setting) { return kEntries[setting].variable; }

std::optional<std::string> text(Id setting) {
  const char* value = std::getenv(kEntries[setting].variable);
  if (value == nullptr) return std::nullopt;
  return value;
}

std::string choice(Id setting) {
  const std::vector<std::string> choices = split(kEntries[setting].choices, ' ');
  std::string value = lowerCaseText(setting);
  if (value.empty()) return choices.at(0);
  if (std::ranges::count(choices, value) == 0) reject(setting, "one of " + join(choices, ", "));
  return value;
}

bool flag(Id setting, bool fallback) {
  const std::string value = lowerCaseText(setting);
  if (value.empty()) return fallback;
  if (value == "1" || value == "on" || value == "true" || value == "yes") return true;
  if (value == "0" || value == "off" || value == "false" || value == "no") return false;
  reject(setting, "1, on, true or yes; or 0, off, false or no");
}

std::optional<uint64_t> number(Id setting) {
  const std::string value = text(setting).value_or("");
  if (value.empty()) return std::nullopt;
  uint64_t result = 0;
  const char* end = value.data() + value.size();
  const auto [stop, error] = std::from_chars(value.data(), end, result);
  if (error != std::errc() || stop != end) reject(setting, "a whole number from 0");
  return result;
}

}  // namespace hipspire::settings
