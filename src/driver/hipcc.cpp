// hipcc: compiles HIP programs by running stock clang and our own device stages.

#include <iostream>
#include <map>

#include "driver/dependencies.h"
#include "driver/plan.h"
#include "driver/response_files.h"
#include "support/error.h"
#include "support/files.h"
#include "support/installation.h"

namespace hipspire::driver {
namespace {

constexpr std::string_view kUsage = R"(usage: hipcc [options] files...

Compiles HIP programs to binaries that run on any OpenCL, Level Zero or NVIDIA device.

  -c, -S, -E, -fsyntax-only   stop before linking, assembling, compiling or making code
  -M, -MM, -MD, -MMD, ...     make rules, for the host's and the device's headers together
  -O0 to -O3                  the default is -O3
  -shared                     make a shared library
  --genco                     make a code object for hipModuleLoad
  --offload-arch=sm_NN        also embed PTX, for NVIDIA machines without Hipspire's compiler
  -Xarch_host FLAG            a flag for host code alone
  -Xarch_device FLAG          a flag for device code alone
  --save-temps                keep the intermediate files in the current folder
  -v, -###                    show the commands; -### does not run them
  @FILE                       read more arguments from a file

Other options go to clang.
)";

void writeDependencies(const std::vector<DependencyFiles>& dependencies) {
  std::map<std::string, std::string> files;
  for (const auto& [parts, destination] : dependencies) {
    files[destination] += mergeDependencies(readFile(parts.back()), readFile(parts.front()));
  }
  for (const auto& [destination, rules] : files) {
    if (destination == "-") {
      std::cout << rules;
    } else {
      writeFile(destination, rules);
    }
  }
}

int run(const std::vector<std::string>& arguments) {
  const Options options = parseOptions(expandResponseFiles(arguments));
  if (options.showHelp) {
    std::cout << kUsage;
    return 0;
  }
  if (options.showVersion || (options.verbose && options.inputs.empty())) {
    std::cout << "Hipspire " << installation::version() << std::endl;
    return runProcess({installation::program("clang++-19"), "--version"});
  }

  const TemporaryFolder scratch;
  const Plan plan = makePlan(options, scratch.path());
  for (const Command& command : plan.commands) {
    if (options.dryRun || options.verbose) std::cerr << quoted(command) << "\n";
    if (options.dryRun) continue;
    const int status = runProcess(command);
    if (status > 128)
      throw Error(Failure::System, command.front(), " was ended by signal ", status - 128);
    if (status != 0) return status;
  }
  if (!options.dryRun) writeDependencies(plan.dependencies);
  return 0;
}

}  // namespace
}  // namespace hipspire::driver

int main(int argc, char** argv) {
  try {
    return hipspire::driver::run({argv + 1, argv + argc});
  } catch (const std::exception& problem) {
    std::cerr << "hipcc: error: " << problem.what() << "\n";
    return 1;
  }
}
