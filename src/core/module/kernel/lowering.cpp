#include "core/module/kernel/lowering.h"

#include <format>

#include "support/background_processes.h"
#include "support/error.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/log.h"
#include "support/process.h"
#include "support/settings.h"

namespace hipspire::core {
namespace {

namespace fs = std::filesystem;

Command optionsFor(const KernelForm& form, uint32_t ptxArchitecture) {
  Command options;
  if (ptxArchitecture != 0) options.push_back(concat("--ptx=sm_", ptxArchitecture));
  if (form.isBlockForm()) {
    options.emplace_back(form.kind == KernelForm::Kind::SerialBlock ? "--block-form=serial"
                                                                    : "--block-form=parallel");
  } else if (form.kind == KernelForm::Kind::Subgroups) {
    options.emplace_back("--subgroup-form");
    if (form.warpsProgress) options.emplace_back("--warps-progress");
  }
  if (form.kind != KernelForm::Kind::Native)
    options.push_back(concat("--block=", form.block.x, ",", form.block.y, ",", form.block.z));
  if (form.stackBytes != 0) options.push_back(concat("--stack-bytes=", form.stackBytes));
  return options;
}

std::string optionFor(const format::LaunchFacts& facts) {
  return "--facts=" + inHexadecimal({reinterpret_cast<const char*>(&facts), sizeof facts});
}

/// What the tool made: a driver module, PTX or SPIR-V.
std::string run(const format::FatBinary& input, Command command, const format::Cache& cache) {
  const fs::path tool = installation::program("hipspire-lower");
  const std::string inputBytes = input.serialise();
  const std::string key = format::Cache::key({inputBytes, quoted(command), identityOf(tool)});
  if (auto cached = cache.load(key)) return std::move(*cached);

  const TemporaryFolder folder;
  writeFile(folder / "input", inputBytes);
  command.insert(command.begin(), {tool, folder / "input", "-o", folder / "output"});
  log::debug("running", quoted(command));
  const ProcessResult result = runProcessCapturing(command);
  if (result.status != 0 || !fs::exists(folder / "output")) {
    throw Error(Failure::BuildFailed, "hipspire-lower failed:\n", result.output);
  }
  if (fs::is_empty(folder / "output")) {
    log::info("the form does not suit the kernel: ", result.output);
    cache.store(key, "");
    return {};
  }
  format::FatBinary output = format::FatBinary::parse(readFile(folder / "output"));
  std::string code = std::move(!output.driverModules.empty() ? output.driverModules[0].code
                               : !output.ptx.empty()         ? output.ptx[0].text
                                                             : output.spirv);
  cache.store(key, code);
  return code;
}

format::FatBinary binaryOf(const std::string& spirv, const abi::KernelRecord& kernel) {
  format::FatBinary binary;
  binary.record.kernels = {kernel};
  binary.spirv = spirv;
  return binary;
}

}  // namespace

std::string identityOf(const fs::path& tool) {
  std::string identity = settings::text(settings::Libdevice).value_or("");
  const auto add = [&](const fs::path& file) {
    identity +=
        concat(file, fs::file_size(file), fs::last_write_time(file).time_since_epoch().count());
  };
  add(tool);
  for (const auto& file : fs::directory_iterator(installation::prefix() / "lib/hipspire"))
    add(file);
  return identity;
}

std::string lower(const std::string& spirv, const abi::KernelRecord& kernel, const KernelForm& form,
                  uint32_t ptxArchitecture, const format::Cache& cache) {
  return run(binaryOf(spirv, kernel), optionsFor(form, ptxArchitecture), cache);
}

std::string emulate(const std::string& linked, const abi::KernelRecord& kernel, FeatureSet absent,
                    const format::Cache& cache) {
  try {
    return run(binaryOf(linked, kernel), {"--emulate=" + join(absent.names(), ",")}, cache);
  } catch (const Error& problem) {
    if (problem.failure() != Failure::BuildFailed) throw;
    throw Error(Failure::NotSupported, "the device lacks ", join(absent.names(), " and "),
                ", which cannot be emulated for this kernel: ", problem.what());
  }
}

format::FatBinary specialise(const std::string& spirv, const abi::KernelRecord& kernel,
                             const format::LaunchFacts& facts, const format::Cache& cache) {
  return binaryOf(run(binaryOf(spirv, kernel), {optionFor(facts)}, cache), kernel);
}

int startBuildingVariants(Command builder, const std::string& spirv,
                          const abi::KernelRecord& kernel, const format::LaunchFacts& facts,
                          const std::string& cacheKey) {
  builder += {"/dev/stdin", optionFor(facts), "--variants=" + cacheKey};
  return background::start(builder, binaryOf(spirv, kernel).serialise());
}

std::string inHexadecimal(std::string_view bytes) {
  std::string text;
  for (const unsigned char each : bytes) text += std::format("{:02x}", each);
  return text;
}

std::string lowerToDriverModule(const format::FatBinary& binary, uint32_t ptxArchitecture,
                                const format::Cache& cache) {
  return run(binary, {concat("--ptx=sm_", ptxArchitecture), "--bundle"}, cache);
}

}  // namespace hipspire::core
