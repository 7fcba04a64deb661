// hipconfig: tells build systems where Hipspire is and how to use it.

#include <hip/hip_version.h>

#include <algorithm>
#include <cerrno>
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
  // For build files that know no third platform. ROCm's hipconfig obeys this variable too.
  const char* platform = environmentValue("HIP_PLATFORM") == "amd" ? "amd" : "spirv";
  return {{"--version", "-v",
           concat(HIP_VERSION_MAJOR, '.', HIP_VERSION_MINOR, '.', HIP_VERSION_PATCH)},
          {"--platform", "-P", platform},
          {"--compiler", "-c", "clang"},
          {"--runtime", "-r", "spirv"},
          {"--path", "-p", prefix},
          {"--rocmpath", "-R", prefix},
          {"--hipclangpath", "-l", clangFolder()},
          {"--cudapath", "", cudaToolkitFolder()},
          {"--cpp_config", "-C", concat("-D__HIP_PLATFORM_SPIRV__ -I", prefix, "/include")},
          {"--ldflags", "", linkFlags.substr(1)}};
}

/// Commands for a POSIX shell, after which build systems find Hipspire before any other toolkit.
void showEnvironment() {
  const std::string prefix = installation::prefix();
  const std::string cuda = cudaToolkitFolder();
  const std::string rocm = rocmFolder();
  const std::pair<const char*, std::string> values[] = {{"CUDA_PATH", cuda},
                                                        {"CUDA_HOME", cuda},
                                                        {"CUDA_ROOT", cuda},
                                                        {"CUDA_BIN_PATH", cuda},
                                                        {"CUDAToolkit_ROOT", cuda},
                                                        {"CUDACXX", cuda + "/bin/nvcc"},
                                                        {"NVCC", cuda + "/bin/nvcc"},
                                                        {"ROCM_PATH", rocm},
                                                        {"HIP_PATH", rocm},
                                                        {"HIP_PLATFORM", "spirv"},
                                                        {"HIPCXX", clangFolder() / "clang++"}};
  const std::pair<const char*, Command> searchPaths[] = {
      {"PATH", {prefix + "/bin", cuda + "/bin"}},
      {"CMAKE_PREFIX_PATH", {prefix, cuda, rocm}},
      {"PKG_CONFIG_PATH", {prefix + "/lib/pkgconfig"}},
      // Not lib64, where CMake finds the libraries: it leaves these folders out of run paths.
      {"LIBRARY_PATH", {cuda + "/targets/x86_64-linux/lib", rocm + "/lib"}},
      // The linker records it in what it links. LD_LIBRARY_PATH would take NVIDIA's libraries away
      // from every other program too.
      {"LD_RUN_PATH", {cuda + "/lib64", rocm + "/lib", prefix + "/lib"}}};
  const auto show = [](const char* name, const std::string& value) {
    std::cout << "export " << name << '=' << quoted(Command{value}).substr(1) << '\n';
  };
  for (const auto& [name, value] : values) show(name, value);
  for (auto [name, folders] : searchPaths) {
    for (const std::string& folder : split(environmentValue(name), ':')) {
      if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
    }
    show(name, join(folders, ":"));
  }
}

/// As ROCm's and CUDA's programs of these names. Any AMD name gives the portable binary; this one's
/// warps have 32 lanes, as ours do. gfx000 is the host.
bool listArchitectures(std::string_view program) {
  if (program == "__nvcc_device_query") {
    std::cout << "89";
    return true;
  }
  if (program == "rocm_agent_enumerator") std::cout << "gfx000\n";
  const bool isAsked = program == "rocm_agent_enumerator" || program == "amdgpu-arch";
  if (isAsked) std::cout << "gfx1030\n";
  return isAsked;
}

int run(const Command& arguments) {
  if (listArchitectures(program_invocation_short_name)) return 0;
  if (arguments == Command{"--env"}) {
    showEnvironment();
    return 0;
  }
  const std::vector<Fact> all = facts();
  const auto has = [&](const char* option) { return std::ranges::count(arguments, option) > 0; };
  if (has("--help") || has("-h")) {
    std::cout << "usage: hipconfig [--full] [--newline] [OPTION...]\n"
                 "       eval \"$(hipconfig --env)\" sets a shell up for CUDA's and ROCm's build "
                 "systems\n\nEach option prints its value:\n";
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
