// cucc: compiles CUDA programs, from nvcc's command line.

#include <hipspire/cuda/version.h>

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

/// Build systems know the compiler by "nvcc: ... Cuda compiler driver", and read the last line.
void showVersion() {
  const std::string release = concat(HIPSPIRE_CUDA_MAJOR, '.', HIPSPIRE_CUDA_MINOR);
  std::cout << "cucc, in the place of nvcc: Hipspire " << installation::version()
            << " Cuda compiler driver\nCuda compilation tools, release " << release << ", V"
            << release << ".0\n";
}

/// CMake learns from nvcc's verbose output where the toolkit is, and how to link without nvcc.
void describeToolkit() {
  const fs::path toolkit = cudaToolkitFolder();
  const std::string libraries = quoted(Command{concat("-L", (toolkit / "lib64").string())});
  std::cerr << "#$ TOP=" << toolkit.string() << "\n#$ PATH=" << clangFolder().string()
            << "\n#$ NVVMIR_LIBRARY_DIR=" << (toolkit / "nvvm/libdevice").string()
            << "\n#$ INCLUDES=" << quoted(Command{concat("-I", (toolkit / "include").string())})
            << "\n#$ LIBRARIES=" << libraries << "\n#$ device -arch compute_" << kArchitecture
            << "\n#$ clang++" << libraries << " -lcudadevrt -lcudart_static"
            << quoted(runtimeLibraries()) << "\n";
}

int run(const Command& arguments) {
  NvccOptions options = parseNvccOptions(expandResponseFiles(arguments));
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
    std::cout << options.architectureListPrefix << kArchitecture << "\n";
    return 0;
  }
  if (build.verbose || build.dryRun) describeToolkit();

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
