// Finds the fastest of a kernel's builds from the times of the program's own launches.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "format/launch_facts.h"

namespace hipspire::core {

/// Build 0 is the general kernel, and the others are its variants. The cache keeps a trial's bytes,
/// so that it can go on in the program's next run.
class Trial {
 public:
  static constexpr size_t kBuilds = 1 + format::kMostVariants;
  using Counts = std::array<uint8_t, kBuilds>;

  /// The build to time next, beside those whose launches are under way; none if these suffice.
  std::optional<size_t> next(const Counts& underWay = {}) const;
  bool isOver() const { return !next(); }

  void note(size_t build, float microseconds);
  /// For a variant that cannot run.
  void drop(size_t build) { builds_[build].isDropped = true; }
  bool isDropped(size_t build) const { return builds_[build].isDropped; }

  /// The general kernel, unless a variant has proven faster.
  size_t best() const;
  /// Each build's time, for the log.
  std::string describe() const;

 private:
  static constexpr uint8_t kRounds = 3;

  struct Build {
    std::array<float, kRounds> times{};  ///< in rising order
    uint8_t count = 0;
    bool isDropped = false;

    float median() const { return times[(count - 1) / 2]; }
  };

  std::array<Build, kBuilds> builds_{};
};

}  // namespace hipspire::core
