// Modules, libraries and the linker. A library is a module that no context owns, and a kernel's
// handle is that of its function.
#include <algorithm>
#include <bit>
#include <chrono>
#include <map>
#include <mutex>

#include "api/cuda_driver/contexts.h"
#include "core/module/module.h"
#include "format/code_text.h"

namespace hipspire::api::cuda {
namespace {

using core::Function;
using core::Module;

/// The options of a compilation through which it reports. The others steer nothing.
class JitOptions {
 public:
  JitOptions() = default;
  JitOptions(unsigned count, const CUjit_option* options, void** values) {
    const std::span slots = listOf(values, count);
    for (size_t at = 0; const CUjit_option option : listOf(options, count)) {
      slots_[option] = &slots[at++];
    }
    info_ = bufferOf(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES);
    errors_ = bufferOf(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  }

  /// Runs a step, and puts the reason for its failure into the error log.
  template <typename Step>
  void run(const Step& step) {
    const auto start = std::chrono::steady_clock::now();
    write(info_, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
    write(errors_, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, "");
    try {
      step();
    } catch (const std::exception& error) {
      write(errors_, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, error.what());
      throw;
    }
    elapsed_ += std::chrono::steady_clock::now() - start;
    set(CU_JIT_WALL_TIME, std::bit_cast<uint32_t>(elapsed_.count()));
  }

 private:
  std::span<char> bufferOf(CUjit_option start, CUjit_option size) const {
    if (!slots_.contains(start) || !slots_.contains(size) || *slots_.at(start) == nullptr)
      return {};
    return {static_cast<char*>(*slots_.at(start)),
            static_cast<unsigned>(addressOf(*slots_.at(size)))};
  }

  void set(CUjit_option option, uintptr_t value) const {
    if (slots_.contains(option)) *slots_.at(option) = pointerAt(value);
  }

  void write(std::span<char> log, CUjit_option size, std::string_view text) const {
    if (log.empty()) return;
    const size_t length = text.copy(log.data(), log.size() - 1);
    log[length] = 0;
    set(size, length);
  }

  std::map<CUjit_option, void**> slots_;
  std::span<char> info_;
  std::span<char> errors_;
  std::chrono::duration<float, std::milli> elapsed_{};
};

/// The options that each link was created with.
struct Links {
  std::mutex mutex;
  std::map<CUlinkState, JitOptions> options;
};

Links& links() {
  static auto* const instance = new Links;
  return *instance;
}

JitOptions& optionsOf(CUlinkState state) {
  const std::lock_guard lock(links().mutex);
  return links().options[state];
}

/// CUDA has a code of its own for a bad image that is PTX.
template <typename Step>
void reportingBadPtx(bool isPtx, const Step& step) {
  try {
    step();
  } catch (const std::exception& error) {
    if (!isPtx || core::codeOf(error) != hipErrorInvalidImage) throw;
    fail(cudaErrorInvalidPtx, error.what());
  }
}

CUlibrary asLibrary(CUmodule module) {
  return reinterpret_cast<CUlibrary>(Module::createHandle(Module::destroyHandle(module)));
}

Function& functionOf(CUkernel kernel) { return *Function::from(kernel); }

}  // namespace

void cuModuleLoadData(CUmodule* module, const void* image) {
  const bool isPtx = format::looksLikePtx(static_cast<const char*>(nonNull(image, "the image")));
  reportingBadPtx(isPtx, [&] { api::hipModuleLoadData(module, image); });
}

void cuModuleLoad(CUmodule* module, const char* fname) {
  reportingBadPtx(format::looksLikePtx(readInput(fname).c_str()),
                  [&] { api::hipModuleLoad(module, fname); });
}

void cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned int numOptions,
                        CUjit_option* options, void** optionValues) {
  JitOptions(numOptions, options, optionValues).run([&] { cuda::cuModuleLoadData(module, image); });
}

void cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  out(mode) = core::buildsEagerly() ? CU_MODULE_EAGER_LOADING : CU_MODULE_LAZY_LOADING;
}

void cuModuleGetFunctionCount(unsigned int* count, CUmodule mod) {
  out(count) = Module::from(mod)->record().kernels.size();
}

void cuModuleEnumerateFunctions(CUfunction* functions, unsigned int numFunctions, CUmodule mod) {
  const auto module = Module::from(mod);
  const auto& kernels = module->record().kernels;
  const std::span wanted = listOf(functions, std::min<size_t>(numFunctions, kernels.size()));
  for (size_t at = 0; at < wanted.size(); ++at) {
    wanted[at] = module->function(kernels[at].name, hipErrorNotFound).handle();
  }
}

void cuFuncGetModule(CUmodule* hmod, CUfunction hfunc) {
  out(hmod) = Function::from(hfunc)->module().handle();
  require(*hmod != nullptr, hipErrorNotFound,
          "the kernel is a part of the program, not of a module");
}

void cuLinkCreate(unsigned int numOptions, CUjit_option* options, void** optionValues,
                  CUlinkState* stateOut) {
  JitOptions given(numOptions, options, optionValues);
  api::hipLinkCreate(0, nullptr, nullptr, stateOut);
  optionsOf(*stateOut) = std::move(given);
}

void cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, size_t size,
                   const char* name, unsigned int /*numOptions*/, CUjit_option* /*options*/,
                   void** /*optionValues*/) {
  optionsOf(state).run([&] {
    api::hipLinkAddData(state, static_cast<hipJitInputType>(type), data, size, name, 0, nullptr,
                        nullptr);
  });
}

void cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path,
                   unsigned int /*numOptions*/, CUjit_option* /*options*/,
                   void** /*optionValues*/) {
  optionsOf(state).run([&] {
    api::hipLinkAddFile(state, static_cast<hipJitInputType>(type), path, 0, nullptr, nullptr);
  });
}

void cuLinkComplete(CUlinkState state, void** cubinOut, size_t* sizeOut) {
  size_t size = 0;
  optionsOf(state).run([&] { api::hipLinkComplete(state, cubinOut, &size); });
  outIfWanted(sizeOut, size);
}

void cuLinkDestroy(CUlinkState state) {
  {
    const std::lock_guard lock(links().mutex);
    links().options.erase(state);
  }
  api::hipLinkDestroy(state);
}

void cuLibraryLoadData(CUlibrary* library, const void* code, CUjit_option* jitOptions,
                       void** jitOptionsValues, unsigned int numJitOptions,
                       CUlibraryOption* /*libraryOptions*/, void** /*libraryOptionValues*/,
                       unsigned int /*numLibraryOptions*/) {
  CUlibrary& loaded = out(library);
  const InPrimaryContext scope(thisThread().deviceOrdinal);
  CUmodule module = nullptr;
  cuda::cuModuleLoadDataEx(&module, code, numJitOptions, jitOptions, jitOptionsValues);
  loaded = asLibrary(module);
}

void cuLibraryLoadFromFile(CUlibrary* library, const char* fileName, CUjit_option* jitOptions,
                           void** jitOptionsValues, unsigned int numJitOptions,
                           CUlibraryOption* /*libraryOptions*/, void** /*libraryOptionValues*/,
                           unsigned int /*numLibraryOptions*/) {
  CUlibrary& loaded = out(library);
  const InPrimaryContext scope(thisThread().deviceOrdinal);
  CUmodule module = nullptr;
  JitOptions(numJitOptions, jitOptions, jitOptionsValues).run([&] {
    cuda::cuModuleLoad(&module, fileName);
  });
  loaded = asLibrary(module);
}

void cuLibraryGetModule(CUmodule* pMod, CUlibrary library) {
  out(pMod) = Module::from(library)->handle();
}

void cuLibraryGetManaged(CUdeviceptr* dptr, size_t* bytes, CUlibrary library, const char* name) {
  const std::span variable =
      Module::from(library)->managedVariable(nonNull(name, "the name"), &thisThread().context());
  if (variable.empty()) throw HipError(hipErrorNotFound, "there is no managed variable ", name);
  outIfWanted(dptr, addressOf(variable.data()));
  outIfWanted(bytes, variable.size());
}

void cuKernelGetFunction(CUfunction* pFunc, CUkernel kernel) {
  out(pFunc) = functionOf(kernel).handle();
}

void cuKernelGetAttribute(int* pi, CUfunction_attribute attrib, CUkernel kernel, CUdevice dev) {
  const InPrimaryContext scope(dev);
  cuda::cuFuncGetAttribute(pi, attrib, functionOf(kernel).handle());
}

void cuKernelSetAttribute(CUfunction_attribute attrib, int val, CUkernel kernel, CUdevice dev) {
  const InPrimaryContext scope(dev);
  api::hipFuncSetAttribute(kernel, static_cast<hipFuncAttribute>(attrib), val);
}

void cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice dev) {
  deviceAt(dev);
  api::hipFuncSetCacheConfig(kernel, static_cast<hipFuncCache_t>(config));
}

}  // namespace hipspire::api::cuda
