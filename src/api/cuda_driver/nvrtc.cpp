// NVRTC, on top of hiprtc. A CUBIN is our code object, and PTX is the same as text.
#include <algorithm>
#include <string>
#include <vector>

#include "api/cudart/cuda_api.h"
#include "format/code_text.h"

namespace hipspire::api::cuda {
namespace {

constexpr int kArchitectures[] = {70, 72, 75, 80, 86, 87, 89};

constexpr const char* kResultNames[] = {
    "NVRTC_SUCCESS",
    "NVRTC_ERROR_OUT_OF_MEMORY",
    "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
    "NVRTC_ERROR_INVALID_INPUT",
    "NVRTC_ERROR_INVALID_PROGRAM",
    "NVRTC_ERROR_INVALID_OPTION",
    "NVRTC_ERROR_COMPILATION",
    "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
    "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
    "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
    "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
    "NVRTC_ERROR_INTERNAL_ERROR",
    "NVRTC_ERROR_TIME_FILE_WRITE_FAILED",
};

bool asksForRelocatableCode(std::string_view option) {
  constexpr std::string_view kSpellings[] = {
      "-dc",   "--device-c",       "-rdc=true",
      "-dlto", "--dlink-time-opt", "--relocatable-device-code=true"};
  return std::ranges::count(kSpellings, option) > 0;
}

std::string read(nvrtcProgram program, decltype(hiprtcGetCodeSize) getSize,
                 decltype(hiprtcGetCode) get) {
  size_t size = 0;
  getSize(program, &size);
  std::string output(size, 0);
  if (size > 0) get(program, output.data());
  return output;
}

enum class Form { Text, Binary };

/// Empty if nothing has been compiled. Relocatable code is text in either form, because its loader
/// is told no size.
std::string outputOf(nvrtcProgram program, Form form) {
  std::string code = read(program, hiprtcGetCodeSize, hiprtcGetCode);
  if (code.empty()) {
    code = read(program, hiprtcGetBitcodeSize, hiprtcGetBitcode);
    form = Form::Text;
  }
  return form == Form::Text && !code.empty() ? format::codeAsText(code) + '\0' : code;
}

nvrtcResult giveSize(nvrtcProgram program, Form form, size_t* size) try {
  const nvrtcResult result = hiprtcGetCodeSize(program, size);
  if (result == NVRTC_SUCCESS) *size = outputOf(program, form).size();
  return result;
} catch (const std::bad_alloc&) {
  return NVRTC_ERROR_OUT_OF_MEMORY;
}

nvrtcResult give(nvrtcProgram program, Form form, char* buffer) try {
  const std::string output = outputOf(program, form);
  if (output.empty()) return NVRTC_ERROR_INVALID_PROGRAM;
  if (buffer == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  output.copy(buffer, output.size());
  return NVRTC_SUCCESS;
} catch (const std::bad_alloc&) {
  return NVRTC_ERROR_OUT_OF_MEMORY;
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  const auto code = static_cast<size_t>(result);
  return code < std::size(kResultNames) ? kResultNames[code] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  if (major == nullptr || minor == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *major = HIPSPIRE_CUDA_MAJOR;
  *minor = HIPSPIRE_CUDA_MINOR;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int* numArchs) {
  if (numArchs == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *numArchs = std::size(kArchitectures);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* supportedArchs) {
  if (supportedArchs == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(kArchitectures, supportedArchs);
  return NVRTC_SUCCESS;
}

/// Hands each option to the compiler as one of nvcc's, which also makes the source CUDA.
nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char* const* options) try {
  if (numOptions < 0 || (numOptions > 0 && options == nullptr)) return NVRTC_ERROR_INVALID_INPUT;
  std::vector<const char*> words{"-Xnvcc", "-D__CUDACC_RTC__"};
  for (const char* const option : std::span(options, numOptions)) {
    if (option == nullptr) return NVRTC_ERROR_INVALID_INPUT;
    if (asksForRelocatableCode(option)) {
      words.insert(words.end(), {"-fgpu-rdc", "-D__CUDACC_RDC__"});
    } else {
      words.insert(words.end(), {"-Xnvcc", option});
    }
  }
  return hiprtcCompileProgram(prog, static_cast<int>(words.size()), words.data());
} catch (const std::bad_alloc&) {
  return NVRTC_ERROR_OUT_OF_MEMORY;
}

/// NVRTC's log always has its final zero, and hiprtc's only if it is not empty.
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t* size) {
  const nvrtcResult result = hiprtcGetProgramLogSize(prog, size);
  if (result == NVRTC_SUCCESS && *size == 0) *size = 1;
  return result;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char* log) {
  if (log == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *log = 0;
  return hiprtcGetProgramLog(prog, log);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram prog, size_t* size) {
  return giveSize(prog, Form::Text, size);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram prog, char* ptx) { return give(prog, Form::Text, ptx); }

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t* size) {
  return giveSize(prog, Form::Binary, size);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char* cubin) {
  return give(prog, Form::Binary, cubin);
}

}  // namespace hipspire::api::cuda
