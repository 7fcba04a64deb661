#include "support/log.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "support/error.h"
#include "support/settings.h"

namespace hipspire::log {
namespace {

// In the order of the enum.
constexpr std::array<std::string_view, 7> kChoices = {"trace", "debug", "info", "warn",
                                                      "err",   "crit",  "off"};
constexpr std::array<std::string_view, 6> kLabels = {"trace",   "debug", "info",
                                                     "warning", "error", "critical"};

Level readThreshold() {
  try {
    const auto* found = std::ranges::find(kChoices, settings::choice(settings::LogLevel));
    return static_cast<Level>(found - kChoices.begin());
  } catch (const Error& problem) {
    writeLine(Level::Warning, problem.what());
    return Level::Warning;
  }
}

}  // namespace

bool enabled(Level level) {
  static const Level threshold = readThreshold();
  return level >= threshold;
}

void writeLine(Level level, std::string_view message) {
  // One write, so that lines of different threads stay apart.
  const std::string line = concat("hipspire ", kLabels.at(size_t(level)), ": ", message, "\n");
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace hipspire::log
