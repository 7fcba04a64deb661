// NVRTC, on top of hiprtc. PTX and CUBIN are both our code object, which cuModuleLoadData takes.
#ifndef HIPSPIRE_NVRTC_H
#define HIPSPIRE_NVRTC_H

#include <stdlib.h>

#include <hip/hiprtc.h>
#include <hipspire/cuda/version.h>
#include <hipspire/cuda/rtc_names.inc>

#define nvrtcGetCUBIN hiprtcGetCode
#define nvrtcGetCUBINSize hiprtcGetCodeSize
#define nvrtcGetPTX hiprtcGetCode
#define nvrtcGetPTXSize hiprtcGetCodeSize

#undef nvrtcCompileProgram
#undef nvrtcGetErrorString
#undef nvrtcGetProgramLog
#undef nvrtcGetProgramLogSize
#undef nvrtcVersion

static __inline__ nvrtcResult nvrtcVersion(int* major, int* minor) {
  if (!major || !minor) return NVRTC_ERROR_INVALID_INPUT;
  *major = HIPSPIRE_CUDA_MAJOR;
  *minor = HIPSPIRE_CUDA_MINOR;
  return NVRTC_SUCCESS;
}

static __inline__ const char* nvrtcGetErrorString(nvrtcResult result) {
#define HIPRTC_RESULT(name, value) \
  if (result == name) return HIPSPIRE_SPELLING_OF_##name;
#include <hip/detail/rtc_results.def>
#undef HIPRTC_RESULT
  return "NVRTC_ERROR unknown";
}

static __inline__ nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  if (!count) return NVRTC_ERROR_INVALID_INPUT;
  *count = 1;
  return NVRTC_SUCCESS;
}

static __inline__ nvrtcResult nvrtcGetSupportedArchs(int* architectures) {
  if (!architectures) return NVRTC_ERROR_INVALID_INPUT;
  *architectures = HIPSPIRE_CUDA_ARCH / 10;
  return NVRTC_SUCCESS;
}

/// Hands each option to the compiler as one of nvcc's, which also makes the source CUDA.
static __inline__ nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count,
                                                  const char* const* options) {
  const char** words;
  nvrtcResult result;
  int at;
  if (count < 0 || (count > 0 && !options)) return NVRTC_ERROR_INVALID_INPUT;
  words = (const char**)malloc(2 * ((size_t)count + 1) * sizeof(*words));
  if (!words) return NVRTC_ERROR_OUT_OF_MEMORY;
  for (at = 0; at <= count; ++at) {
    words[2 * at] = "-Xnvcc";
    words[2 * at + 1] = at < count ? options[at] : "-D__CUDACC_RTC__";
  }
  result = hiprtcCompileProgram(program, 2 * (count + 1), words);
  free(words);
  return result;
}

/// NVRTC's log always has its final zero, and hiprtc's only if it is not empty.
static __inline__ nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
  const nvrtcResult result = hiprtcGetProgramLogSize(program, size);
  if (result == NVRTC_SUCCESS && *size == 0) *size = 1;
  return result;
}

static __inline__ nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  if (!log) return NVRTC_ERROR_INVALID_INPUT;
  *log = 0;
  return hiprtcGetProgramLog(program, log);
}

#endif
