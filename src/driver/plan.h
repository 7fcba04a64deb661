#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "driver/options.h"

namespace hipspire::driver {

/// The make rules that the commands leave for one source, to be joined into one.
struct DependencyFiles {
  std::vector<std::string> parts;
  std::string destination;  ///< "-" for standard output
};

struct Plan {
  std::vector<Command> commands;
  std::vector<DependencyFiles> dependencies;
};

/// The commands that do what the options ask, with their intermediate files in `scratch`.
/// Throws InvalidValue for options that contradict each other.
Plan makePlan(const Options& options, const std::filesystem::path& scratch);

}  // namespace hipspire::driver
