#include "core/module/kernel/trial.h"

#include <algorithm>
#include <format>

namespace hipspire::core {
namespace {

/// In microseconds. The delays of a launch are lost in such a time, so one is enough.
constexpr float kLongTime = 2000;
/// A variant must take less than this share of the general kernel's time.
constexpr float kMargin = 0.99F;

}  // namespace

std::optional<size_t> Trial::next(const Counts& underWay) const {
  const auto isShort = [](const Build& each) {
    return each.count != 0 && each.times[0] < kLongTime;
  };
  const auto started = [&](size_t build) { return builds_[build].count + underWay[build]; };
  const bool isAnyTimed = std::ranges::any_of(builds_, &Build::count);
  const int rounds = isAnyTimed && std::ranges::none_of(builds_, isShort) ? 1 : kRounds;
  std::optional<size_t> chosen;
  // The general kernel is the least likely to win, so it comes last in each round.
  for (size_t turn = 1; turn <= kBuilds; ++turn) {
    const size_t build = turn % kBuilds;
    if (!builds_[build].isDropped && started(build) < (chosen ? started(*chosen) : rounds))
      chosen = build;
  }
  const bool hasVariants = !std::all_of(builds_.begin() + 1, builds_.end(),
                                        [](const Build& each) { return each.isDropped; });
  return hasVariants ? chosen : std::nullopt;
}

void Trial::note(size_t build, float microseconds) {
  Build& noted = builds_[build];
  if (noted.count == kRounds) return;
  noted.times[noted.count++] = microseconds;
  std::sort(noted.times.begin(), noted.times.begin() + noted.count);
}

size_t Trial::best() const {
  size_t best = 0;
  float least = builds_[0].count != 0 ? builds_[0].median() * kMargin : 0;
  for (size_t i = 1; i < kBuilds; ++i) {
    if (builds_[i].isDropped || builds_[i].count == 0 || builds_[i].median() >= least) continue;
    best = i;
    least = builds_[i].median();
  }
  return best;
}

std::string Trial::describe() const {
  std::string text;
  for (const Build& each : builds_)
    text += each.count != 0 ? std::format("{:.1f} ", each.median()) : "- ";
  return text + "us";
}

}  // namespace hipspire::core
