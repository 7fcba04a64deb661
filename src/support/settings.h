#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// Each reader looks at the environment anew, and throws InvalidSetting, naming the right values,
/// for a wrong one.
namespace hipspire::settings {

enum Id {
#define SETTING(id, variable, choices) id,
#include "support/settings.def"
#undef SETTING
};

std::string_view variable(Id setting);

/// The value as it is, which may be empty; nothing if the variable is not set.
std::optional<std::string> text(Id setting);

/// One of the setting's choices, in lower case: its default when unset or empty.
std::string choice(Id setting);

bool flag(Id setting, bool fallback);

std::optional<uint64_t> number(Id setting);

}  // namespace hipspire::settings
