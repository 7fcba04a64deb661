// Modules, their logs and their kernels.

#include "level_zero_driver/modules.h"

#include <cstdio>
#include <cstring>

namespace hipspire::strict {
namespace {

using Kind = backend::Argument::Kind;

/// A native binary is one of these, then the linked SPIR-V.
constexpr std::string_view kNativeNarrow = "strict32";
constexpr std::string_view kNativeWide = "strict64";

struct Log : Object {
  explicit Log(std::string text) : Object("build log"), text(std::move(text)) {}
  std::string text;
};

std::string_view viewOf(const void* data, size_t size) {
  return {static_cast<const char*>(data), size};
}
std::string_view spirvOf(const Module& module) {
  return viewOf(module.words.data(), module.words.size() * 4);
}

/// Returns whether they ask for 64-bit offsets.
bool readOptions(const char* text) {
  const std::vector<std::string> options = split(text != nullptr ? text : "", ' ');
  for (const std::string& option : options) {
    if (!option.starts_with("-ze-") && !option.starts_with("-cl-") && option != "-g") {
      throw Error(Failure::BuildFailed, "unknown option ", option);
    }
  }
  return std::ranges::count(options, "-ze-opt-greater-than-4GB-buffer-required") != 0;
}

void build(Module& module, const ze_module_desc_t& descriptor,
           const ze_module_program_exp_desc_t* several) {
  std::vector<std::string_view> inputs;
  if (several != nullptr) {
    module.wideOffsets = several->pBuildFlags != nullptr;
    for (uint32_t index = 0; index < several->count; ++index) {
      inputs.push_back(viewOf(several->pInputModules[index], several->inputSizes[index]));
      if (several->pBuildFlags != nullptr)
        module.wideOffsets &= readOptions(several->pBuildFlags[index]);
    }
  } else {
    std::string_view& input =
        inputs.emplace_back(viewOf(descriptor.pInputModule, descriptor.inputSize));
    if (descriptor.format == ZE_MODULE_FORMAT_NATIVE) {
      module.wideOffsets = input.starts_with(kNativeWide);
      if (!module.wideOffsets && !input.starts_with(kNativeNarrow)) {
        throw Error(Failure::BuildFailed, "this is no native binary");
      }
      input.remove_prefix(kNativeWide.size());
    } else {
      module.wideOffsets = readOptions(descriptor.pBuildFlags);
    }
  }
  module.words = validateAndLink(inputs);
  module.reflection = reflect(module.words);
}

void createModule(ze_context_handle_t context, ze_device_handle_t device,
                  const ze_module_desc_t* descriptor, ze_module_handle_t* result,
                  ze_module_build_log_handle_t* log) {
  find<Device>(device);
  const auto* several = findExtension<ze_module_program_exp_desc_t>(
      descriptor->pNext, ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC);
  require(several == nullptr || driver().settings.multiInputLink,
          "several inputs are given to a driver without that extension");
  auto module = std::make_shared<Module>(find<Context>(context), device);
  std::optional<std::string> failure;
  try {
    const Unlocked unlocked;
    build(*module, *descriptor, several);
  } catch (const Error& error) {
    failure = error.what();
  }
  if (log != nullptr) {
    publish(
        std::make_shared<Log>(failure.value_or(join(module->reflection.importedFunctions, " "))),
        log);
  }
  if (failure) throw Refusal{ZE_RESULT_ERROR_MODULE_BUILD_FAILURE};
  publish(std::move(module), result);
}

void getModuleProperties(ze_module_handle_t module, ze_module_properties_t* properties) {
  const bool open = !find<Module>(module)->reflection.importedFunctions.empty();
  properties->flags = open ? ZE_MODULE_PROPERTY_FLAG_IMPORTS : 0;
}

/// Answers a query that ends in a size and a buffer.
void handOut(std::string_view bytes, size_t* size, void* buffer) {
  if (buffer != nullptr) std::memcpy(buffer, bytes.data(), std::min(*size, bytes.size()));
  *size = bytes.size();
}

void getNativeBinary(ze_module_handle_t handle, size_t* size, uint8_t* binary) {
  const auto module = find<Module>(handle);
  handOut(concat(module->wideOffsets ? kNativeWide : kNativeNarrow, spirvOf(*module)), size,
          binary);
}

void getLog(ze_module_build_log_handle_t log, size_t* size, char* text) {
  handOut(find<Log>(log)->text + '\0', size, text);
}

void createKernel(ze_module_handle_t handle, const ze_kernel_desc_t* descriptor,
                  ze_kernel_handle_t* result) {
  const auto module = find<Module>(handle);
  const Reflection& reflection = module->reflection;
  if (!reflection.importedFunctions.empty()) throw Refusal{ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED};
  const auto signature = reflection.kernels.find(descriptor->pKernelName);
  if (signature == reflection.kernels.end()) throw Refusal{ZE_RESULT_ERROR_INVALID_KERNEL_NAME};
  auto kernel = std::make_shared<Kernel>(module);
  for (const Kind kind : signature->second) kernel->parameters.push_back({kind, 0, {}});
  try {
    const Unlocked unlocked;
    kernel->code = driver().executor->build(
        {backend::CodeFormat::Spirv, {spirvOf(*module)}, signature->first});
  } catch (const Error& error) {
    std::fprintf(stderr, "strict Level Zero: %s\n", error.what());
    throw Refusal{ZE_RESULT_ERROR_MODULE_BUILD_FAILURE};
  }
  publish(std::move(kernel), result);
}

void getKernelProperties(ze_kernel_handle_t handle, ze_kernel_properties_t* properties) {
  const auto kernel = find<Kernel>(handle);
  const backend::KernelInfo info = kernel->code->info();
  properties->numKernelArgs = kernel->parameters.size();
  properties->maxSubgroupSize = 32;
  properties->maxNumSubgroups = std::min(info.maxWorkGroupSize, kMaxGroupSize) / 32;
  properties->privateMemSize = info.privateBytes;
}

void setIndirectAccess(ze_kernel_handle_t kernel, ze_kernel_indirect_access_flags_t flags) {
  find<Kernel>(kernel)->indirectAccess = flags;
}

void setGroupSize(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z) {
  const Extent size{x, y, z};
  if (size.volume() == 0 || size.volume() > kMaxGroupSize) {
    throw Refusal{ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION};
  }
  find<Kernel>(kernel)->groupSize = size;
}

void suggestGroupSize(ze_kernel_handle_t, uint32_t, uint32_t, uint32_t, uint32_t* x, uint32_t* y,
                      uint32_t* z) {
  *x = *y = *z = 1;
}

void setArgument(ze_kernel_handle_t handle, uint32_t index, size_t size, const void* value) {
  const auto kernel = find<Kernel>(handle);
  require(index < kernel->parameters.size(), "a kernel has no such argument",
          ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX);
  Kernel::Parameter& parameter = kernel->parameters[index];
  // A null value stands for a null pointer, and DPC++ passes any eight bytes of zeros so.
  const bool fits = parameter.kind == Kind::Local ? size != 0 && value == nullptr
                    : parameter.kind == Kind::Value && value != nullptr ? size != 0
                                                                        : size == sizeof(void*);
  require(fits, "an argument does not fit its parameter",
          ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE);
  parameter.size = size;
  parameter.value =
      value != nullptr ? std::string(viewOf(value, size)) : std::string(sizeof(void*), '\0');
}

}  // namespace

TABLE(Module, module) {
  REQUIRE_VERSION_1;
  ENTRY(Module, Create, createModule);
  ENTRY(Module, Destroy, destroy<Module, ze_module_handle_t>);
  ENTRY(Module, GetProperties, getModuleProperties);
  ENTRY(Module, GetNativeBinary, getNativeBinary);
  return ZE_RESULT_SUCCESS;
}

TABLE(ModuleBuildLog, module_build_log) {
  REQUIRE_VERSION_1;
  ENTRY(ModuleBuildLog, GetString, getLog);
  ENTRY(ModuleBuildLog, Destroy, destroy<Log, ze_module_build_log_handle_t>);
  return ZE_RESULT_SUCCESS;
}

TABLE(Kernel, kernel) {
  REQUIRE_VERSION_1;
  ENTRY(Kernel, Create, createKernel);
  ENTRY(Kernel, Destroy, destroy<Kernel, ze_kernel_handle_t>);
  ENTRY(Kernel, GetProperties, getKernelProperties);
  ENTRY(Kernel, SetIndirectAccess, setIndirectAccess);
  ENTRY(Kernel, SuggestGroupSize, suggestGroupSize);
  ENTRY(Kernel, SetGroupSize, setGroupSize);
  ENTRY(Kernel, SetArgumentValue, setArgument);
  return ZE_RESULT_SUCCESS;
}

}  // namespace hipspire::strict
