// Code objects, libraries with kernels, and compiling at run time.

#include <dlfcn.h>
#include <hip/hiprtc.h>

#include "runtime/fixtures.h"
#include "support/files.h"

namespace hipspire::test {
namespace {

/// For a kernel that takes a char and a pointer.
hipError_t launchWith(hipFunction_t function, char factor, unsigned* data,
                      hipStream_t stream = nullptr) {
  void* arguments[] = {&factor, &data};
  return hipModuleLaunchKernel(function, 1, 1, 1, kWords, 1, 1, 0, stream, arguments, nullptr);
}

/// What such a kernel makes of the value 1, with the factor 2.
unsigned outcomeOf(hipFunction_t function) {
  const Buffer data(1);
  check(launchWith(function, 2, data));
  return data.read()[0];
}

TEST(Modules, EachLoadHasItsOwnVariables) {
  const std::string image = readFile(Module::path());
  const Module fromFile;
  const Module fromData(resultOf(hipModuleLoadData, image.data()));
  const Module withOptions(resultOf(hipModuleLoadDataEx, image.data(), 0, nullptr, nullptr));
  size_t bytes = 0;
  const unsigned bias = 7;
  EXPECT_HIP(
      hipMemcpyHtoD(resultOf(hipModuleGetGlobal, &bytes, fromData, "bias"), &bias, sizeof bias));
  EXPECT_EQ(bytes, sizeof bias);
  EXPECT_EQ(outcomeOf(fromFile.scaleAndBias()), 102U);
  EXPECT_EQ(outcomeOf(fromData.scaleAndBias()), 9U);
  EXPECT_EQ(outcomeOf(withOptions.scaleAndBias()), 102U);
}

TEST(Modules, TakeArgumentsAsOneBuffer) {
  const Module module;
  const Buffer data(1);
  struct {
    char factor;
    unsigned* data;
  } packed{3, data};
  size_t size = sizeof packed;
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   HIP_LAUNCH_PARAM_END};
  const auto launchPacked = [&] {
    return hipModuleLaunchKernel(module.scaleAndBias(), 1, 1, 1, kWords, 1, 1, 0, nullptr, nullptr,
                                 extra);
  };
  EXPECT_HIP(launchPacked());
  --size;
  EXPECT_HIP_ERROR(hipErrorInvalidValue, launchPacked());
  EXPECT_EQ(data.read(), all(103));
}

TEST(Modules, AnImpossibleShapeIsAnInvalidValue) {
  const Buffer data;
  Affine call(data, 1, 1);
  hipFunction_t function = resultOf(hipGetFuncBySymbol, call.node()->func);
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipModuleLaunchKernel(function, 0, 1, 1, 1, 1, 1, 0,
                                                               nullptr, call.addresses, nullptr));
}

TEST(Modules, WhatIsMissingOrDamagedIsAnError) {
  hipModule_t loaded = nullptr;
  hipFunction_t function = nullptr;
  EXPECT_HIP_ERROR(hipErrorFileNotFound, hipModuleLoad(&loaded, besideProgram("missing").c_str()));
  EXPECT_HIP_ERROR(hipErrorNotFound, hipModuleGetFunction(&function, Module(), "bias"));
  EXPECT_HIP_ERROR(hipErrorNotFound, hipModuleGetGlobal(nullptr, nullptr, Module(), "missing"));
  std::string image = readFile(Module::path());
  image[image.size() / 2] ^= 1;
  EXPECT_HIP_ERROR(hipErrorInvalidImage, hipModuleLoadData(&loaded, image.data()));
  EXPECT_HIP_ERROR(hipErrorInvalidImage, hipModuleLoadData(&loaded, std::string(64, 'x').data()));
}

TEST(Modules, CanBeUnloadedWithALaunchInFlight) {
  const Buffer data(1);
  std::optional<Module> module(std::in_place);
  hipFunction_t function = module->scaleAndBias();
  EXPECT_HIP(launchWith(function, 1, data));
  Hold hold(nullptr);
  EXPECT_HIP(launchWith(function, 2, data));
  module.reset();
  EXPECT_HIP_ERROR(hipErrorInvalidHandle, launchWith(function, 2, data));
  hold.release();
  EXPECT_EQ(data.read(), all(302));
}

TEST(Libraries, CanBeOpenedAndClosedWithALaunchInFlight) {
  const std::filesystem::path path = besideProgram("libruntime_plugin.so");
  const Stream stream;
  const Buffer busy;
  const Buffer data;
  for (int round = 0; round < 3; ++round) {
    void* const library = dlopen(path.c_str(), RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    using Launcher = hipError_t(unsigned*, unsigned, hipStream_t);
    launch(stream, incrementSlowly, busy, kSlow);
    EXPECT_HIP(
        reinterpret_cast<Launcher*>(dlsym(library, "launchScaleAndBias"))(data, kWords, stream));
    const void* const kernel = dlsym(library, "scaleAndBias");
    EXPECT_EQ(dlclose(library), 0);
    hipFunction_t function = nullptr;
    EXPECT_HIP_ERROR(hipErrorInvalidDeviceFunction, hipGetFuncBySymbol(&function, kernel));
  }
  EXPECT_EQ(data.read(), all(700));
}

class Program {
 public:
  explicit Program(const char* source, const char* header = "") {
    const char* const name = "given/header.h";
    EXPECT_EQ(hiprtcCreateProgram(&program_, source, "source.hip", 1, &header, &name),
              HIPRTC_SUCCESS);
  }
  ~Program() { EXPECT_EQ(hiprtcDestroyProgram(&program_), HIPRTC_SUCCESS); }
  Program(const Program&) = delete;
  operator hiprtcProgram() const { return program_; }

  hiprtcResult compile(const std::vector<const char*>& options = {}) const {
    return hiprtcCompileProgram(program_, options.size(), options.data());
  }
  std::string log() const { return output(hiprtcGetProgramLogSize, hiprtcGetProgramLog); }
  std::string bitcode() const { return output(hiprtcGetBitcodeSize, hiprtcGetBitcode); }
  Module load() const {
    return Module(resultOf(hipModuleLoadData, output(hiprtcGetCodeSize, hiprtcGetCode).data()));
  }

 private:
  std::string output(hiprtcResult (*measure)(hiprtcProgram, size_t*),
                     hiprtcResult (*copy)(hiprtcProgram, char*)) const {
    size_t size = 0;
    EXPECT_EQ(measure(program_, &size), HIPRTC_SUCCESS);
    std::string text(size, '\0');
    EXPECT_EQ(copy(program_, text.data()), HIPRTC_SUCCESS);
    return text;
  }

  hiprtcProgram program_ = nullptr;
};

TEST(Rtc, TakesHeadersOptionsAndNameExpressions) {
  const Program program(R"(
    #include "given/header.h"
    namespace outer {
    __device__ unsigned variable = 4000;
    template <int kTerm> __global__ void add(char factor, unsigned* data) {
      data[threadIdx.x] = factor + kTerm + FROM_OPTION + kFromHeader + variable;
    }
    })",
                        "constexpr int kFromHeader = 300;");
  const char* const expressions[] = {"outer::add<10>", "&outer::variable"};
  const char* names[2] = {};
  for (const char* const expression : expressions)
    EXPECT_EQ(hiprtcAddNameExpression(program, expression), HIPRTC_SUCCESS);
  EXPECT_EQ(hiprtcGetLoweredName(program, expressions[0], names),
            HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  ASSERT_EQ(program.compile({"-DFROM_OPTION=50000", "--gpu-architecture=gfx90a"}), HIPRTC_SUCCESS)
      << program.log();
  for (const int i : {0, 1})
    ASSERT_EQ(hiprtcGetLoweredName(program, expressions[i], &names[i]), HIPRTC_SUCCESS);
  EXPECT_EQ(hiprtcGetLoweredName(program, "other", names), HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID);

  const Module module = program.load();
  EXPECT_EQ(outcomeOf(resultOf(hipModuleGetFunction, module, names[0])), 54312U);
  EXPECT_EQ(wordsAt(resultOf(hipModuleGetGlobal, nullptr, module, names[1]), 1), Words{4000});
}

TEST(Rtc, TheLogHasTheErrorAtItsLine) {
  const Program program("\n__global__ void kernel() { undeclared(); }");
  EXPECT_EQ(program.compile(), HIPRTC_ERROR_COMPILATION);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "source.hip:2:", program.log());
  EXPECT_STREQ(hiprtcGetErrorString(HIPRTC_ERROR_COMPILATION), "HIPRTC_ERROR_COMPILATION");
  EXPECT_EQ(hiprtcCompileProgram(nullptr, 0, nullptr), HIPRTC_ERROR_INVALID_PROGRAM);
}

TEST(Rtc, TheCacheServesUntilAnIncludedFileChanges) {
  const TemporaryFolder folder;
  const auto expectRun = [&](unsigned value, const char* message) {
    writeFile(folder / "value.h", "#define VALUE " + std::to_string(value));
    const Strings environment{"CHIP_MODULE_CACHE_DIR=" + (folder / "cache").string(),
                              "CHIP_LOGLEVEL=debug",
                              "RUNTIME_TEST_INCLUDE=-I" + folder.path().string()};
    inNewProcess({environment, {message}}, [&] {
      const Program program(R"(
        #include <value.h>
        extern "C" __global__ void set(char, unsigned* data) { data[threadIdx.x] = VALUE; })");
      ASSERT_EQ(program.compile({std::getenv("RUNTIME_TEST_INCLUDE")}), HIPRTC_SUCCESS);
      EXPECT_EQ(outcomeOf(resultOf(hipModuleGetFunction, program.load(), "set")), value);
    });
  };
  expectRun(1, "hiprtc: compiling");
  expectRun(1, "source.hip is in the cache");
  expectRun(2, "hiprtc: compiling");
}

TEST(Rtc, LinksRelocatableCodeUnderBothNames) {
  const Program caller(R"(
    __device__ unsigned helper(char);
    extern "C" __global__ void set(char factor, unsigned* data) { data[threadIdx.x] = helper(factor); })");
  const Program callee("__device__ unsigned helper(char factor) { return 21 * factor; }");
  ASSERT_EQ(caller.compile({"-fgpu-rdc"}), HIPRTC_SUCCESS) << caller.log();
  ASSERT_EQ(callee.compile({"-fgpu-rdc"}), HIPRTC_SUCCESS) << callee.log();
  const TemporaryFolder folder;
  const std::filesystem::path file = folder / "callee";
  writeFile(file, callee.bitcode());
  std::string data = caller.bitcode();
  void* code = nullptr;
  size_t size = 0;
  const auto expectLinked = [&] {
    const Module module(resultOf(hipModuleLoadData, code));
    EXPECT_EQ(outcomeOf(resultOf(hipModuleGetFunction, module, "set")), 42U);
  };
  constexpr hipJitInputType kType = hipJitInputLLVMBitcode;

  hiprtcLinkState rtcState = nullptr;
  ASSERT_EQ(hiprtcLinkCreate(0, nullptr, nullptr, &rtcState), HIPRTC_SUCCESS);
  EXPECT_EQ(hiprtcLinkAddData(rtcState, kType, data.data(), data.size(), "", 0, nullptr, nullptr),
            HIPRTC_SUCCESS);
  EXPECT_EQ(hiprtcLinkComplete(rtcState, &code, &size), HIPRTC_ERROR_LINKING);
  EXPECT_EQ(hiprtcLinkAddFile(rtcState, kType, file.c_str(), 0, nullptr, nullptr), HIPRTC_SUCCESS);
  ASSERT_EQ(hiprtcLinkComplete(rtcState, &code, &size), HIPRTC_SUCCESS);
  expectLinked();
  EXPECT_EQ(hiprtcLinkDestroy(rtcState), HIPRTC_SUCCESS);

  hipLinkState_t state = nullptr;
  ASSERT_HIP(hipLinkCreate(0, nullptr, nullptr, &state));
  EXPECT_HIP(hipLinkAddData(state, kType, data.data(), data.size(), "", 0, nullptr, nullptr));
  EXPECT_HIP(hipLinkAddFile(state, kType, file.c_str(), 0, nullptr, nullptr));
  ASSERT_HIP(hipLinkComplete(state, &code, &size));
  expectLinked();
  EXPECT_HIP(hipLinkDestroy(state));
}

}  // namespace
}  // namespace hipspire::test
