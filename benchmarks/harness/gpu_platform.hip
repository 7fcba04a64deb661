// The platform over HIP when hipcc builds it, and over the CUDA runtime when nvcc does.

#include <map>

#include "harness/gpu_kernel.h"

namespace hipspire::bench {
namespace {

#ifdef __NVCC__
using DeviceProperties = cudaDeviceProp;
#else
using DeviceProperties = hipDeviceProp_t;
#endif

std::map<std::string, ExportedKernel>& exportedKernels() {
  static std::map<std::string, ExportedKernel> kernels;
  return kernels;
}

class GpuKernel final : public Kernel {
 public:
  GpuKernel(const ExportedKernel& kernel, GPU(Stream_t) stream)
      : kernel_(kernel), stream_(stream) {}

  void launch(Shape grid, Shape block, std::span<const Argument> arguments) override {
    kernel_.launch({grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, stream_,
                   arguments.data());
  }

  void setConstants(std::span<const std::byte> values) override {
    GPU_CALL(MemcpyToSymbol, kernel_.constants, values.data(), values.size());
  }

 private:
  const ExportedKernel& kernel_;
  GPU(Stream_t) stream_;
};

class GpuPlatform final : public Platform {
 public:
  GpuPlatform() {
    GPU_CALL(GetDeviceProperties, &properties_, 0);
    GPU_CALL(StreamCreate, &stream_);
  }
  ~GpuPlatform() override { (void)GPU(StreamDestroy)(stream_); }

  std::string deviceName() const override { return properties_.name; }
  bool hasWarps() const override { return true; }

  std::shared_ptr<Kernel> kernel(const std::string& name) override {
    return std::make_shared<GpuKernel>(exportedKernels().at(name), stream_);
  }

  void finish() override {
    GPU_CALL(StreamSynchronize, stream_);
    GPU_CALL(GetLastError);
  }

  std::function<void()> capture(const std::function<void()>& work) override {
    GPU(Graph_t) graph = nullptr;
    GPU_CALL(StreamBeginCapture, stream_, GPU(StreamCaptureModeGlobal));
    work();
    GPU_CALL(StreamEndCapture, stream_, &graph);
    const std::shared_ptr<void> graphOwner(graph, GPU(GraphDestroy));
    GPU(GraphExec_t) executable = nullptr;
    GPU_CALL(GraphInstantiateWithFlags, &executable, graph, 0);
    return [this, executable, owner = std::shared_ptr<void>(executable, GPU(GraphExecDestroy))] {
      GPU_CALL(GraphLaunch, executable, stream_);
    };
  }

  Memory allocate(size_t bytes) override {
    void* address = nullptr;
    GPU_CALL(Malloc, &address, bytes);
    return {address, GPU(Free)};
  }

  Memory allocatePinned(size_t bytes) override {
    void* address = nullptr;
    GPU_CALL(HostAlloc, &address, bytes, 0);
    return {address, GPU(FreeHost)};
  }

  void allocateAndFree(size_t bytes) override {
    void* address = nullptr;
#ifdef __NVCC__
    GPU_CALL(Malloc, &address, bytes);
    GPU_CALL(Free, address);
#else
    GPU_CALL(MallocAsync, &address, bytes, stream_);
    GPU_CALL(FreeAsync, address, stream_);
#endif
  }

  void write(const Memory& target, const void* source, size_t bytes) override {
    GPU_CALL(MemcpyAsync, target.get(), source, bytes, GPU(MemcpyHostToDevice), stream_);
    finish();
  }

  void read(void* target, const Memory& source, size_t bytes) override {
    GPU_CALL(MemcpyAsync, target, source.get(), bytes, GPU(MemcpyDeviceToHost), stream_);
    finish();
  }

 private:
  DeviceProperties properties_{};
  GPU(Stream_t) stream_ = nullptr;
};

}  // namespace

void addKernel(const char* name, ExportedKernel kernel) {
  exportedKernels().emplace(name, std::move(kernel));
}

Platform* openGpuPlatform() { return new GpuPlatform; }

}  // namespace hipspire::bench
