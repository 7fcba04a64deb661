#pragma once

#include <string_view>

#include "support/text.h"

/// Lines on standard error, filtered by CHIP_LOGLEVEL. Usable at any time, also during exit.
namespace hipspire::log {

enum class Level { Trace, Debug, Info, Warning, Error, Critical, Off };

bool enabled(Level level);
void writeLine(Level level, std::string_view message);

template <Level level>
inline constexpr auto kWriter = [](const auto&... parts) {
  if (enabled(level)) writeLine(level, concat(parts...));
};

inline constexpr auto debug = kWriter<Level::Debug>;
inline constexpr auto info = kWriter<Level::Info>;
inline constexpr auto warning = kWriter<Level::Warning>;
inline constexpr auto error = kWriter<Level::Error>;

}  // namespace hipspire::log
