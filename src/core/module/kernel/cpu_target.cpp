// The host's processor. hipspire-jit turns a kernel into an object, which the backend loads.

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <mutex>

#include "backend/checking.h"
#include "core/module/kernel/driver_build.h"
#include "core/module/kernel/lowering.h"
#include "format/jit_request.h"
#include "support/installation.h"
#include "support/log.h"
#include "support/server_process.h"
#include "support/settings.h"

namespace hipspire::core {
namespace {

constexpr uint64_t kSmallGridThreads = 1 << 30;
constexpr uint32_t kLargestBlock = 1024;
/// A CPU has no such budget for a thread, but programs divide by it.
constexpr uint32_t kNominalRegisters = 32;

/// A variant's build takes a few times as long, on a core that the kernel could use.
constexpr std::chrono::milliseconds kTimeBeforeTuning(100);

/// The compilers that are running and have nothing to do. To start one costs more than a small
/// kernel does; one that is left alone for a while ends by itself.
class IdleCompilers {
 public:
  static IdleCompilers& instance() {
    // A static destructor may still launch a kernel, so only the processes end at exit.
    static IdleCompilers& idle = *new IdleCompilers;
    [[maybe_unused]] static const int kRegistered = std::atexit([] {
      while (idle.take()) {
      }
    });
    return idle;
  }

  std::unique_ptr<ServerProcess> take() {
    const std::lock_guard lock(mutex_);
    if (compilers_.empty()) return nullptr;
    std::unique_ptr<ServerProcess> compiler = std::move(compilers_.back());
    compilers_.pop_back();
    return compiler;
  }

  void add(std::unique_ptr<ServerProcess> compiler) {
    const std::lock_guard lock(mutex_);
    compilers_.push_back(std::move(compiler));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<ServerProcess>> compilers_;
};

const std::filesystem::path& compilerPath() {
  static const auto& path = *new std::filesystem::path(installation::program("hipspire-jit"));
  return path;
}

const std::string& compilerIdentity() {
  static const auto& identity = *new std::string(identityOf(compilerPath()));
  return identity;
}

std::string compile(const std::string& request) {
  IdleCompilers& idle = IdleCompilers::instance();
  std::unique_ptr<ServerProcess> compiler = idle.take();
  std::optional<std::string> answer = compiler ? compiler->ask(request) : std::nullopt;
  if (!answer) {
    compiler = std::make_unique<ServerProcess>(Command{compilerPath(), "--serve"});
    answer = compiler->ask(request);
  }
  if (!answer) throw Error(Failure::BuildFailed, "hipspire-jit ended without an answer");
  idle.add(std::move(compiler));
  if (!answer->starts_with(format::kJitSuccess))
    throw Error(Failure::BuildFailed, answer->substr(1));
  return answer->substr(1);
}

class CpuTarget : public Target {
 public:
  explicit CpuTarget(const BuildSubject& subject) : subject_(subject) {}

  /// A known width makes a vector one row, or a fixed number of rows.
  KernelForm plan(Extent block, Extent grid) const override {
    const auto isHuge = [](uint32_t blocks, uint32_t threads) {
      return uint64_t{blocks} * std::bit_ceil(threads) >= kSmallGridThreads;
    };
    const bool hasHugeGrid =
        isHuge(grid.x, block.x) || isHuge(grid.y, block.y) || isHuge(grid.z, block.z);
    return {.block = block, .hasHugeGrid = hasHugeGrid};
  }

  KernelForm generalise(const KernelForm& form) const override {
    KernelForm general{.stackBytes = form.stackBytes, .hasHugeGrid = true};
    if (form.block.y == 1 && form.block.z == 1) general.block.y = general.block.z = 1;
    return general;
  }

  std::unique_ptr<backend::Kernel> build(const KernelForm& form) const override {
    requireFeatures(subject_);
    const auto& [code, kernel, device] = subject_;
    format::FatBinary input;
    input.record.kernels = {kernel};
    input.spirv = code.spirv().sliceKernel(kernel.name).binary;
    if (check_ != abi::CheckTool::Off) input.record.data = code.binary().record.data;
    input.record.data.relocations.clear();
    if (!isOrdinary()) {
      input.debugModule = code.binary().debugModule;
      input.isUnoptimised = code.binary().isUnoptimised;
    }
    const std::string binary = input.serialise();
    if (dumpsCode()) {
      dumpCode(kernel, {input.spirv}, ".spv");
      dumpCode(kernel, {compile(requestFor(form, true) + binary)}, ".s");
    }
    const std::string request = requestFor(form, false) + binary;
    const format::Cache cache = format::Cache::fromSettings();
    const std::string key = format::Cache::key({request, compilerIdentity()});
    std::optional<std::string> object = cache.load(key);
    if (object) {
      log::debug("found ", kernel.name, " in the cache");
    } else {
      object = compile(request);
      cache.store(key, *object);
    }
    return loadVariant(*object);
  }

  std::optional<VariantBuilder> variantBuilder(const KernelForm& form) const override {
    if (!isOrdinary()) return std::nullopt;
    return VariantBuilder{{compilerPath(), "--request=" + inHexadecimal(requestFor(form, false))},
                          compilerIdentity(),
                          kTimeBeforeTuning};
  }

  std::unique_ptr<backend::Kernel> loadVariant(const std::string& code) const override {
    return subject_.device.build({backend::CodeFormat::HostObject, {code}, subject_.kernel.name});
  }

  std::optional<backend::KernelInfo> infoWithoutBuild() const override {
    return backend::KernelInfo{.maxWorkGroupSize = kLargestBlock, .registers = kNominalRegisters};
  }

 private:
  bool isOrdinary() const {
    return check_ == abi::CheckTool::Off && !subject_.code.binary().isUnoptimised;
  }

  std::string requestFor(const KernelForm& form, bool wantsAssembly) const {
    format::JitRequest request{
        .block = {form.block.x, form.block.y, form.block.z},
        .hasSmallGrid = !form.hasHugeGrid,
        .stackBytes = form.stackBytes,
        .vectorises = isOrdinary() && settings::flag(settings::CpuVectorise, true),
        .wantsAssembly = wantsAssembly,
        .check = check_};
    std::ranges::copy(subject_.device.info().instructionSet, request.instructionSet.begin());
    return {reinterpret_cast<const char*>(&request), sizeof request};
  }

  const BuildSubject subject_;
  const abi::CheckTool check_ =
      backend::checkToolFor(subject_.kernel.name, subject_.kernel.usesDeviceState);
};

}  // namespace

std::unique_ptr<Target> makeCpuTarget(const BuildSubject& subject) {
  return std::make_unique<CpuTarget>(subject);
}

}  // namespace hipspire::core
