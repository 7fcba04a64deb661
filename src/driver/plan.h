#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "driver/job.h"
#include "driver/options.h"

namespace hipspire::driver {

/// The make rules that the commands leave for one source, to be joined into one.
struct DependencyFiles {
  std::vector<std::string> parts;
  std::string destination;  ///< "-" for standard output
};

/// What the two passes over one source leave for -E, to be joined into one.
struct PreprocessedFiles {
  std::string device;
  std::string host;
  std::string destination;  ///< "-" for standard output
};

struct Plan {
  std::map<std::string, std::string> files;  ///< to write, by path, before the first job
  std::vector<Job> jobs;
  std::vector<DependencyFiles> dependencies;
  std::vector<PreprocessedFiles> preprocessed;
  std::string codeAsText;  ///< if not empty, a code object to turn into text at the end
  std::vector<std::string> headerLists;  ///< to check for headers from `vendorFolders`
  Command linkerInputs;  ///< what is left for planLink; empty if the goal needs no link
};

/// The commands that compile the sources, with their intermediate files in `scratch`.
/// Throws InvalidValue for options that contradict each other.
Plan planCompilation(const Options& options, const std::filesystem::path& scratch);

/// The commands that link. This comes after compiling, because it reads the objects.
Plan planLink(const Options& options, Command inputs, const std::filesystem::path& scratch);

/// The file that the link makes.
std::string linkOutput(const Options& options);

}  // namespace hipspire::driver
