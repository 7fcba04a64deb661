// cucc: compiles CUDA programs, from nvcc's command line.

#include <hipspire/cuda/version.h>

#include <algorithm>
#include <iostream>

#include "driver/execution.h"
#include "driver/nvcc_options.h"
#include "driver/response_files.h"
#include "driver/stages.h"
#include "support/installation.h"
#include "support/text.h"

namespace hipspire::driver {
namespace {

namespace fs = std::filesystem;

constexpr int kArchitecture = HIPSPIRE_CUDA_ARCH / 10;

constexpr std::string_view kUsage = R"(usage: cucc [options] files...

Compiles CUDA programs to binaries that run on any OpenCL, Level Zero or NVIDIA device.
It takes nvcc's options, and accepts those that mean nothing here.

  -c, -E, -M, -MD, -lib, -shared   as under nvcc
  -dc, -rdc=true, -dlink           separate compilation; -dlink is only for another linker
  -ptx, -cubin, -fatbin            make a code object for cuModuleLoad
  -arch, -gencode                  also embed PTX if it can be made; SPIR-V is always there
  --offload-arch=sm_NN             embed PTX, or fail
  -O0 to -O3, -G                   the host's optimisation; the least for device code
  -Xcompiler, -Xlinker             flags for clang, which compiles the host code, and the linker
  -keep, -v, -dryrun               keep intermediate files; show the commands; only show them
)";

/// Build systems know the compiler by nvcc's exact name, and read the last line. Without the name
/// CMake 3.25 finds a toolkit that has no version.
void showVersion() {
  const std::string release = concat(HIPSPIRE_CUDA_MAJOR, '.', HIPSPIRE_CUDA_MINOR);
  std::cout << "cucc, of Hipspire " << installation::version()
            << ", in the place of nvcc: NVIDIA (R) Cuda compiler driver\n"
            << "Cuda compilation tools, release " << release << ", V" << release << ".0\n";
}

/// Build systems learn from nvcc's verbose output where the toolkit is, and how to link without
/// nvcc. sccache runs those of its lines that set no variable and that define __NVCC__.
void describeToolkit() {
  const std::string toolkit = cudaToolkitFolder();
  const std::string libraries = quoted(Command{"-L" + toolkit + "/lib64"});
  const std::pair<const char*, std::string> variables[] = {
      {"_HERE_", toolkit + "/bin"},
      {"_THERE_", toolkit + "/bin"},
      {"_TARGET_SIZE_", "64"},
      {"TOP", toolkit},
      {"PATH", concat(clangFolder().string(), ':', environmentValue("PATH"))},
      {"NVVMIR_LIBRARY_DIR", toolkit + "/nvvm/libdevice"},
      {"INCLUDES", quoted(Command{"-I" + toolkit + "/include"})},
      {"LIBRARIES", libraries},
      {"DEFAULT_ARCHITECTURE", concat("-arch compute_", kArchitecture)}};
  for (const auto& [name, value] : variables) std::cerr << "#$ " << name << '=' << value << '\n';
  // CMake strips the mark only after a line break that no variable ends with.
  std::cerr << "\n#$ clang++" << libraries << " -lcudadevrt -lcudart_static -lstdcxx_additions\n";
}

/// sccache asks for the steps with --dryrun --keep, and caches each that a host compiler does. It
/// is told one, in which hipcc has that part.
void describeAsOneStep(const Command& arguments, const Options& build) {
  const std::string& source = build.inputs.front().text;
  Command step{
      clangFolder() / "clang++", "-D__NVCC__", "-x", "c++", "-c", source, "-o", build.output};
  constexpr std::string_view kLeftOut[] = {"--dryrun", "--keep", "-c"};
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word == "-o" || *word == "--keep-dir") {
      ++word;
    } else if (*word != source && std::ranges::count(kLeftOut, *word) == 0) {
      step.push_back("--nvcc=" + *word);
    }
  }
  std::cerr << "#$" << quoted(step) << '\n';
}

int run(const Command& commandLine) {
  Command arguments = splitWords(environmentValue("NVCC_PREPEND_FLAGS"));
  arguments += expandResponseFiles(commandLine);
  arguments += splitWords(environmentValue("NVCC_APPEND_FLAGS"));
  NvccOptions options = parseNvccOptions(arguments);
  Options& build = options.build;
  if (build.showHelp) {
    std::cout << kUsage;
    return 0;
  }
  if (build.showVersion) {
    showVersion();
    return 0;
  }
  if (!options.architectureListPrefix.empty()) {
    for (const int number : {70, 72, 75, 80, 86, 87, 89})
      std::cout << options.architectureListPrefix << number << "\n";
    return 0;
  }
  if (!build.questions.empty()) {
    Command query = clang(build);
    return runProcess(query += build.questions);
  }
  const bool compilesKernels = std::ranges::any_of(
      build.inputs, [](const Input& input) { return input.language == Language::Hip; });
  if (!options.note.empty() && compilesKernels && !std::ranges::count(build.hostFlags, "-w"))
    std::cerr << "cucc: note: " << options.note << "\n";
  if (build.verbose || build.dryRun) describeToolkit();
  if (build.dryRun && build.saveTemporaries && build.goal <= Goal::Object &&
      build.inputs.size() == 1 && !build.output.empty())
    describeAsOneStep(arguments, build);

  const int status = execute(build);
  if (status != 0 || !options.runsProgram || build.dryRun) return status;
  Command program{fs::absolute(linkOutput(build))};
  return runProcess(program += options.runArguments);
}

}  // namespace
}  // namespace hipspire::driver

int main(int argc, char** argv) {
  return hipspire::driver::runTool("cucc", argc, argv, hipspire::driver::run);
}
