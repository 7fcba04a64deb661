// hipconfig: tells build systems where Hipspire is and how to use it.

#include <hip/hip_version.h>

#include <algorithm>
#include <iomanip>
#include <iostream>

#include "driver/execution.h"
#include "driver/stages.h"
#include "support/error.h"
#include "support/installation.h"

namespace hipspire::driver {
namespace {

struct Fact {
  std::string option;
  std::string shortOption;
  std::string value;
};

std::vector<Fact> facts() {
  const std::string prefix = installation::prefix();
  std::string linkFlags;
  for (const std::filesystem::path library : runtimeLibraries())
    linkFlags += concat(" ", library.string(), " -Wl,-rpath,", library.parent_path().string());
  return {{"--version", "-v",
           concat(HIP_VERSION_MAJOR, '.', HIP_VERSION_MINOR, '.', HIP_VERSION_PATCH)},
          {"--platform", "-P", "spirv"},
          {"--compiler", "-c", "clang"},
          {"--runtime", "-r", "spirv"},
          {"--path", "-p", prefix},
          {"--rocmpath", "-R", prefix},
          {"--hipclangpath", "-l", clangFolder()},
          {"--cudapath", "", cudaToolkitFolder()},
          {"--cpp_config", "-C", concat("-D__HIP_PLATFORM_SPIRV__ -I", prefix, "/include")},
          {"--ldflags", "", linkFlags.substr(1)}};
}

int run(const Command& arguments) {
  const std::vector<Fact> all = facts();
  const auto has = [&](const char* option) { return std::ranges::count(arguments, option) > 0; };
  if (has("--help") || has("-h")) {
    std::cout
        << "usage: hipconfig [--full] [--newline] [OPTION...]\n\nEach option prints its value:\n";
  }
  if (arguments.empty() || has("--full") || has("-f") || has("--help") || has("-h")) {
    for (const auto& [option, shortOption, value] : all)
      std::cout << std::left << std::setw(3) << shortOption << std::setw(16) << option << value
                << "\n";
    return 0;
  }

  Command values;
  for (const std::string& argument : arguments) {
    if (argument == "--newline" || argument == "-n") continue;
    const auto fact = std::ranges::find_if(all, [&](const Fact& candidate) {
      return argument == candidate.option ||
             (!argument.empty() && argument == candidate.shortOption);
    });
    if (fact == all.end())
      throw Error(Failure::InvalidValue, "unknown option '", argument, "'; see --help");
    values.push_back(fact->value);
  }
  // CMake takes the output as a path without stripping it.
  std::cout << join(values, " ") << (has("--newline") || has("-n") ? "\n" : "");
  return 0;
}

}  // namespace
}  // namespace hipspire::driver

int main(int argc, char** argv) {
  return hipspire::driver::runTool("hipconfig", argc, argv, hipspire::driver::run);
}
