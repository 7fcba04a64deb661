// Raw OpenCL as the other runtime. INTEROP_OWN_LOADER makes it use a copy of the ICD loader under
// another name, as a library that ships its own does.
#include <dlfcn.h>

#include <cstring>

#include "backend/opencl/api.h"
#include "interop/foreign.h"
#include "support/files.h"
#include "support/shared_library.h"

namespace hipspire::test {
namespace {

using backend::opencl::Api;
using backend::opencl::check;
using backend::opencl::create;
using backend::opencl::query;

SharedLibrary loadLoader() {
  if (std::getenv("INTEROP_OWN_LOADER") == nullptr) return SharedLibrary("libOpenCL.so.1");
  std::string image = readFile(OPENCL_LOADER);
  image.replace(image.find("libOpenCL.so.1"), std::strlen("libOpenCL"), "libOtherL");
  const TemporaryFolder folder;
  const std::string path = folder / "libOtherL.so.1";
  writeFile(path, image);
  return SharedLibrary(path.c_str());
}

const Api& cl() {
  static const Api api = [] {
    const SharedLibrary library = loadLoader();
    Api loaded{};
#define BIND(name) library.bind(loaded.name, "cl" #name);
    HIPSPIRE_OPENCL_FUNCTIONS(BIND)
#undef BIND
    return loaded;
  }();
  return api;
}

class OpenCl final : public Foreign {
 public:
  /// Takes over one reference to the context and one to the queue.
  OpenCl(cl_platform_id platform, cl_device_id device, cl_context context, cl_command_queue queue)
      : platform_(platform), device_(device), context_(context), queue_(queue) {}

  ~OpenCl() override {
    cl().Finish(queue_);
    for (cl_event event : events_) cl().ReleaseEvent(event);
    for (void* block : memory_) extension<clMemFreeINTEL_fn>("clMemFreeINTEL")(context_, block);
    cl().ReleaseCommandQueue(queue_);
    cl().ReleaseContext(context_);
  }

  Handles handles() const override {
    return toHandles("opencl", platform_, device_, context_, queue_);
  }

  void* allocate(size_t bytes) override {
    return memory_.emplace_back(create("allocate",
                                       extension<clDeviceMemAllocINTEL_fn>("clDeviceMemAllocINTEL"),
                                       context_, device_, nullptr, bytes, 0));
  }

  void copy(void* target, const void* source, size_t bytes) override {
    check(extension<clEnqueueMemcpyINTEL_fn>("clEnqueueMemcpyINTEL")(
              queue_, CL_FALSE, target, source, bytes, 0, nullptr, nullptr),
          "copy");
  }

  void* record() override {
    check(cl().EnqueueMarkerWithWaitList(queue_, 0, nullptr, &events_.emplace_back()), "record");
    return events_.back();
  }

  void waitFor(void* event) override {
    auto* const native = static_cast<cl_event>(event);
    check(cl().EnqueueBarrierWithWaitList(queue_, 1, &native, nullptr), "wait");
  }

  void hold() override {
    gate_ = events_.emplace_back(create("make a gate", cl().CreateUserEvent, context_));
    waitFor(gate_);
  }
  void release() override { check(cl().SetUserEventStatus(gate_, CL_COMPLETE), "open a gate"); }
  void finish() override { check(cl().Finish(queue_), "finish"); }

  std::vector<unsigned> references() const override {
    return {query<cl_uint>(cl().GetContextInfo, context_, CL_CONTEXT_REFERENCE_COUNT),
            query<cl_uint>(cl().GetCommandQueueInfo, queue_, CL_QUEUE_REFERENCE_COUNT)};
  }

 private:
  template <typename Function>
  Function extension(const char* name) const {
    return reinterpret_cast<Function>(cl().GetExtensionFunctionAddressForPlatform(platform_, name));
  }

  cl_platform_id platform_;
  cl_device_id device_;
  cl_context context_;
  cl_command_queue queue_;
  std::vector<void*> memory_;
  std::vector<cl_event> events_;
  cl_event gate_ = nullptr;
};

/// The first with a CPU that takes SPIR-V, which is the one that the tests have HIP pick.
cl_platform_id findPlatform() {
  cl_uint count = 0;
  std::vector<cl_platform_id> platforms(16);
  check(cl().GetPlatformIDs(platforms.size(), platforms.data(), &count), "list platforms");
  platforms.resize(count);
  for (cl_platform_id platform : platforms) {
    cl_device_id device = nullptr;
    size_t size = 0;
    if (cl().GetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) != CL_SUCCESS)
      continue;
    cl().GetDeviceInfo(device, CL_DEVICE_IL_VERSION, 0, nullptr, &size);
    if (size > 1) return platform;
  }
  throw std::runtime_error("there is no OpenCL CPU device");
}

}  // namespace

std::unique_ptr<Foreign> makeForeign(unsigned devices) {
  cl_platform_id platform = findPlatform();
  std::vector<cl_device_id> ids(devices);
  cl_uint count = 0;
  check(cl().GetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, devices, ids.data(), &count), "list");
  if (count < devices) return nullptr;
  cl_context context =
      create("make a context", cl().CreateContext, nullptr, devices, ids.data(), nullptr, nullptr);
  return std::make_unique<OpenCl>(
      platform, ids.back(), context,
      create("make a queue", cl().CreateCommandQueueWithProperties, context, ids.back(), nullptr));
}

std::unique_ptr<Foreign> borrowForeign(const Handles& handles) {
  auto* const context = reinterpret_cast<cl_context>(handles[3]);
  auto* const queue = reinterpret_cast<cl_command_queue>(handles[4]);
  check(cl().RetainContext(context), "retain a context");
  check(cl().RetainCommandQueue(queue), "retain a queue");
  return std::make_unique<OpenCl>(reinterpret_cast<cl_platform_id>(handles[1]),
                                  reinterpret_cast<cl_device_id>(handles[2]), context, queue);
}

}  // namespace hipspire::test

int main(int argc, char** argv) {
  if (const char* backend = std::getenv("CHIP_BE");
      backend && std::strcmp(backend, "opencl") != 0) {
    std::puts("skipped: CHIP_BE names another backend than opencl");
    return 77;
  }
  if (std::getenv("RUSTICL_ENABLE") != nullptr) {
    std::puts("skipped: the other runtime allocates by Intel's USM, which rusticl lacks");
    return 77;
  }
  setenv("CHIP_BE", "opencl", 1);
  setenv("CHIP_DEVICE_TYPE", "cpu", 0);
  return hipspire::test::runScenarios(argc, argv);
}
