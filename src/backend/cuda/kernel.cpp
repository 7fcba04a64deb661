#include "backend/cuda/kernel.h"

#include "backend/common.h"
#include "backend/ptx.h"

namespace hipspire::backend::cuda {

Kernel::Kernel(const Context& context, const DeviceInfo& device, const Program& program)
    : context_(context), device_(device) {
  const std::string ptx = ptxForCuda(program.modules.at(0));
  std::string log(size_t{16} << 10, '\0');
  JitOption options[] = {JitOption::ErrorLog, JitOption::ErrorLogBytes};
  void* values[] = {log.data(), reinterpret_cast<void*>(log.size())};
  const Api& api = context_.enter();
  Result result =
      api.ModuleLoadDataEx(module_.receive(), ptx.c_str(), std::size(options), options, values);
  if (result == Result::Success) {
    result = api.ModuleGetFunction(&function_, module_.get(), program.entry.c_str());
  }
  // From IllegalAddress on, the results tell of an earlier kernel's fault.
  if (result == Result::OutOfMemory || result >= Result::IllegalAddress)
    fail(result, "load a kernel");
  if (result != Result::Success) {
    throw buildFailure(program, device, describe(result) + "\n" + log.c_str());
  }
  allowedLocalBytes_ = attribute(FunctionAttribute::MaxDynamicSharedBytes);
}

uint32_t Kernel::attribute(FunctionAttribute name) const {
  int value = 0;
  check(context_.enter().FuncGetAttribute(&value, name, function_), "query a kernel");
  return value;
}

// A kernel gets more than 48 KiB only by asking.
void Kernel::allowAllLocalMemory() {
  const size_t bytes = device_.localMemoryBytes - attribute(FunctionAttribute::StaticSharedBytes);
  check(
      context_.enter().FuncSetAttribute(function_, FunctionAttribute::MaxDynamicSharedBytes, bytes),
      "give a kernel more shared memory");
  allowedLocalBytes_.store(bytes, std::memory_order_release);
}

KernelInfo Kernel::info() const {
  return {.maxWorkGroupSize = attribute(FunctionAttribute::MaxThreadsPerBlock),
          .registers = attribute(FunctionAttribute::Registers),
          .privateBytes = attribute(FunctionAttribute::LocalBytes)};
}

uint32_t Kernel::residentGroups(uint32_t workGroupSize, size_t localBytes) {
  NativeFunction function = prepare(localBytes);
  int groups = 0;
  check(context_.enter().OccupancyMaxActiveBlocksPerMultiprocessor(&groups, function, workGroupSize,
                                                                   localBytes),
        "compute a kernel's occupancy");
  return groups;
}

}  // namespace hipspire::backend::cuda
