#include "backend/cuda/module.h"

#include "backend/cuda/kernel.h"

namespace hipspire::backend::cuda {

Module::Module(const Context& context, const DeviceInfo& device, const std::string& image)
    : context_(context), device_(device) {
  std::string log(size_t{16} << 10, '\0');
  JitOption options[] = {JitOption::ErrorLog, JitOption::ErrorLogBytes};
  void* values[] = {log.data(), reinterpret_cast<void*>(log.size())};
  const Result result = context_.enter().ModuleLoadDataEx(module_.receive(), image.c_str(),
                                                          std::size(options), options, values);
  // From IllegalAddress on, the results tell of an earlier kernel's fault.
  if (result == Result::OutOfMemory || result >= Result::IllegalAddress)
    fail(result, "load a kernel");
  if (result != Result::Success)
    throw Error(Failure::BuildFailed, describe(result), "\n", log.c_str());
}

std::unique_ptr<backend::Kernel> Module::kernel(const std::string& entry) {
  NativeFunction function = nullptr;
  const Result result = context_.enter().ModuleGetFunction(&function, module_.get(), entry.c_str());
  if (result == Result::NotFound) return nullptr;
  check(result, "load a kernel");
  return std::make_unique<Kernel>(context_, device_, shared_from_this(), function);
}

std::span<std::byte> Module::variable(const char* name) {
  void* address = nullptr;
  size_t bytes = 0;
  const Result result = context_.enter().ModuleGetGlobal(&address, &bytes, module_.get(), name);
  if (result == Result::NotFound) return {};
  check(result, "find a variable");
  return {static_cast<std::byte*>(address), bytes};
}

}  // namespace hipspire::backend::cuda
