// usage: intel_gpu_modules TARGET FOLDER
// Builds each kernel of each program in the folder as the runtime would for an Intel GPU. The
// target is `driver`, for the Level Zero driver's device, or a device that ocloc knows.
// That takes long, so without INTEL_GPU_ALL_KERNELS=1 each run builds its own sample of them.
// The target `forms` takes one program, and only says which form each of its kernels gets.

#include <cstdlib>
#include <functional>
#include <iostream>
#include <set>

#include "core/module/kernel/target.h"
#include "support/files.h"
#include "support/process.h"
#include "support/settings.h"

namespace hipspire {
namespace {

using backend::Program;

/// A device that can only build. It remembers a failure, which a fallback might otherwise hide.
class Compiler final : public backend::Device {
 public:
  Compiler(backend::DeviceInfo info, std::function<void(const Program&)> compile)
      : info_(std::move(info)), compile_(std::move(compile)) {}

  const backend::DeviceInfo& info() const override { return info_; }
  void* allocate(backend::MemoryKind, size_t) override { throw std::bad_alloc(); }
  void release(backend::MemoryKind, void*) override {}
  std::unique_ptr<backend::Queue> createQueue(int) override { return nullptr; }

  std::unique_ptr<backend::Kernel> build(const Program& program) override {
    struct Built final : backend::Kernel {
      backend::KernelInfo info() const override { return {}; }
    };
    // Intel's compiler needs many minutes for the block form of a large kernel.
    constexpr size_t kLargestCode = 2 << 20;
    const std::string code = join(program.modules, "");
    try {
      if (code.size() > kLargestCode) {
        tooLarge.push_back(program.entry);
      } else if (seen_.insert(std::hash<std::string>()(code)).second) {
        compile_(program);
      }
    } catch (const Error& error) {
      failures.emplace_back(error.what());
    }
    return std::make_unique<Built>();
  }

  size_t distinctModules() const { return seen_.size(); }
  std::vector<std::string> failures;
  std::vector<std::string> tooLarge;

 private:
  backend::DeviceInfo info_;
  std::function<void(const Program&)> compile_;
  std::set<size_t> seen_;
};

Compiler offlineCompiler(const std::string& target) {
  using enum Feature;
  backend::DeviceInfo info;
  info.name = target;
  info.features = {Float16,       Int64Atomics,       FloatAtomics,    Subgroups,
                   ExactDivision, FloatDenormals,     GenericPointers, GroupCollectives,
                   SystemScope,   AtomicInstructions, SoundBranches};
  info.cachesVolatileAccesses = true;
  info.features.set(Float64, target == "pvc");
  info.features.set(DoubleAtomics, target == "pvc");
  return {
      info, [target](const Program& program) {
        const TemporaryFolder folder;
        writeFile(folder / "module.spv", program.modules.at(0));
        const ProcessResult result = runProcessCapturing(
            {std::getenv("OCLOC"), "compile", "-spirv_input", "-file", folder / "module.spv",
             "-device", target, "-out_dir", folder.path(), "-options",
             "-ze-fp32-correctly-rounded-divide-sqrt -ze-opt-greater-than-4GB-buffer-required"});
        if (result.status != 0)
          throw Error(Failure::BuildFailed, program.entry, ": ", result.output);
      }};
}

std::vector<format::FatBinary> fatBinariesIn(const std::filesystem::path& program) {
  constexpr std::string_view kMagic = "HIPSPIRE";
  const std::string bytes = readFile(program);
  std::vector<format::FatBinary> binaries;
  for (size_t at = bytes.find(kMagic); at != std::string::npos; at = bytes.find(kMagic, at + 1)) {
    try {
      binaries.push_back(format::FatBinary::parse(std::string_view(bytes).substr(at)));
    } catch (const Error&) {
      continue;  // the word also starts the names of settings
    }
  }
  return binaries;
}

bool isInSample(const core::ModuleCode& code, const std::string& kernel,
                const std::string& device) {
  if (std::getenv("INTEL_GPU_ALL_KERNELS") != nullptr) return true;
  constexpr size_t kOneIn = 16;
  constexpr size_t kMaxBytes = 32 << 10;
  return std::hash<std::string>()(kernel + device + settings::choice(settings::Linker)) % kOneIn ==
             0 &&
         code.spirv().sliceKernel(kernel).binary.size() <= kMaxBytes;
}

core::KernelForm buildForBlock(const core::BuildSubject& subject, uint32_t threads) {
  const auto target = core::makeTarget(subject);
  core::KernelForm form = target->plan({threads}, {});
  if (!target->build(form)) target->build(form = target->fallBack(form));
  return form;
}

/// For a block as large as the launch bounds, or else of 256 threads.
int listForms(const std::filesystem::path& program) {
  Compiler compiler(offlineCompiler("pvc").info(), [](const Program&) {});
  size_t kernels = 0;
  size_t avoiding = 0;
  for (format::FatBinary& binary : fatBinariesIn(program)) {
    const core::ModuleCode code(std::move(binary));
    for (const abi::KernelRecord& kernel : code.binary().record.kernels) {
      const uint32_t threads = kernel.maxThreadsPerBlock != 0 ? kernel.maxThreadsPerBlock : 256;
      const core::KernelForm form = buildForBlock({code, kernel, compiler}, threads);
      ++kernels;
      avoiding += form.isBlockForm() ? 0 : 1;
      std::cout << (form.isBlockForm()                            ? "block form: "
                    : form.kind == core::KernelForm::Kind::Native ? "native: "
                                                                  : "subgroups: ")
                << kernel.name << '\n';
    }
  }
  std::cout << avoiding << " of " << kernels << " kernels avoid the block form\n";
  return 0;
}

int buildAll(Compiler& compiler, const std::filesystem::path& folder) {
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (!file.is_regular_file()) continue;
    for (format::FatBinary& binary : fatBinariesIn(file)) {
      const core::ModuleCode code(std::move(binary));
      for (const abi::KernelRecord& kernel : code.binary().record.kernels) {
        if (!isInSample(code, kernel.name, compiler.info().name)) continue;
        buildForBlock({code, kernel, compiler}, 64);
      }
    }
  }
  for (const std::string& kernel : compiler.tooLarge)
    std::cout << "skipped for its size: " << kernel << '\n';
  for (const std::string& failure : compiler.failures) std::cout << failure << '\n';
  std::cout << compiler.info().name << ": " << compiler.failures.size() << " of "
            << compiler.distinctModules() << " modules failed\n";
  return compiler.failures.empty() && compiler.distinctModules() > 0 ? 0 : 1;
}

int run(const std::string& target, const std::filesystem::path& folder) {
  if (target == "forms") return listForms(folder);
  if (target != "driver") {
    Compiler compiler = offlineCompiler(target);
    return buildAll(compiler, folder);
  }
  const auto platforms = backend::discover("level0");
  const auto device = platforms.at(0).adapters.at(0)->open();
  if (!device->info().features.has(Feature::MultiInputLink)) {
    throw Error(Failure::NotSupported, "the driver cannot link");
  }
  Compiler compiler(device->info(), [&](const Program& program) { device->build(program); });
  return buildAll(compiler, folder);
}

}  // namespace
}  // namespace hipspire

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: intel_gpu_modules TARGET FOLDER");
  return hipspire::run(arguments[1], arguments[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
