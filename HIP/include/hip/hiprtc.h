// Compiling HIP source while the program runs. libhipspire has these functions too.
#ifndef HIPSPIRE_HIPRTC_H
#define HIPSPIRE_HIPRTC_H

#include <stddef.h>

#include <hip/hip_common.h>
#include <hip/linker_types.h>

typedef enum hiprtcResult {
#define HIPRTC_RESULT(name, value) name = value,
#include <hip/detail/rtc_results.def>
#undef HIPRTC_RESULT
} hiprtcResult;

typedef struct _hiprtcProgram* hiprtcProgram;
typedef struct ihiprtcLinkState* hiprtcLinkState;

// The names that the linker's types had before HIP 7.
#define hiprtcJIT_option hipJitOption
#define hiprtcJITInputType hipJitInputType
#define HIPRTC_JIT_INPUT_LLVM_BITCODE hipJitInputLLVMBitcode
#define HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE hipJitInputLLVMBundledBitcode
#define HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE hipJitInputLLVMArchivesOfBundledBitcode
#define HIPRTC_JIT_INPUT_SPIRV hipJitInputSpirv
#define HIPRTC_JIT_IR_TO_ISA_OPT_EXT hipJitOptionIRtoISAOptExt
#define HIPRTC_JIT_IR_TO_ISA_OPT_COUNT_EXT hipJitOptionIRtoISAOptCountExt

#ifdef __cplusplus
extern "C" {
#endif

HIP_PUBLIC_API const char* hiprtcGetErrorString(hiprtcResult result);
HIP_PUBLIC_API hiprtcResult hiprtcVersion(int* major, int* minor);

HIP_PUBLIC_API hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* source,
                                                const char* name, int headerCount,
                                                const char* const* headers,
                                                const char* const* includeNames);
HIP_PUBLIC_API hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program);

/// Before compiling: asks for a kernel or variable, such as "scale<float>" or "&table".
HIP_PUBLIC_API hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char* expression);
/// The options are hipcc's. With -fgpu-rdc the result is bitcode for the linker, and not code.
HIP_PUBLIC_API hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int optionCount,
                                                 const char* const* options);
HIP_PUBLIC_API hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char* expression,
                                                 const char** loweredName);

/// The size counts the log's final zero, and is 0 for an empty log.
HIP_PUBLIC_API hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* size);
HIP_PUBLIC_API hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* log);
HIP_PUBLIC_API hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* size);
HIP_PUBLIC_API hiprtcResult hiprtcGetCode(hiprtcProgram program, char* code);
HIP_PUBLIC_API hiprtcResult hiprtcGetBitcodeSize(hiprtcProgram program, size_t* size);
HIP_PUBLIC_API hiprtcResult hiprtcGetBitcode(hiprtcProgram program, char* bitcode);

HIP_PUBLIC_API hiprtcResult hiprtcLinkCreate(unsigned int optionCount, hipJitOption* options,
                                             void** optionValues, hiprtcLinkState* state);
HIP_PUBLIC_API hiprtcResult hiprtcLinkAddFile(hiprtcLinkState state, hipJitInputType type,
                                              const char* path, unsigned int optionCount,
                                              hipJitOption* options, void** optionValues);
HIP_PUBLIC_API hiprtcResult hiprtcLinkAddData(hiprtcLinkState state, hipJitInputType type,
                                              void* image, size_t size, const char* name,
                                              unsigned int optionCount, hipJitOption* options,
                                              void** optionValues);
/// The code lasts as long as the state.
HIP_PUBLIC_API hiprtcResult hiprtcLinkComplete(hiprtcLinkState state, void** code, size_t* size);
HIP_PUBLIC_API hiprtcResult hiprtcLinkDestroy(hiprtcLinkState state);

#ifdef __cplusplus
}
#endif

#endif
