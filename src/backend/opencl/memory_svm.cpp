// Memory through OpenCL 2.0's shared virtual memory.

#include "backend/opencl/memory.h"

namespace hipspire::backend::opencl {
namespace {

class SvmMemory final : public Memory {
 public:
  SvmMemory(cl_platform_id platform, cl_context context, Strategy strategy)
      : Memory(context, strategy == Strategy::SystemSvm ? platform : nullptr), strategy_(strategy) {
    anchor_ = allocate(nullptr, MemoryKind::Device, 1);
  }
  ~SvmMemory() override { release(anchor_); }  // NOLINT(bugprone-exception-escape): it is known

  void copy(cl_command_queue queue, void* target, const void* source, size_t bytes) override {
    check(cl().EnqueueSVMMemcpy(queue, CL_FALSE, target, source, bytes, 0, nullptr, nullptr),
          "copy memory");
  }

  cl_int setPointer(cl_kernel kernel, cl_uint index, void* pointer) override {
    return cl().SetKernelArgSVMPointer(kernel, index, pointer);
  }

  std::shared_lock<std::shared_mutex> declareAllocations(cl_kernel kernel,
                                                         uint64_t& generation) override {
    if (strategy_ == Strategy::SystemSvm) return {};
    return list_.declare(kernel, generation);
  }

 private:
  bool usesHeap(MemoryKind kind) const override {
    // The host would have to map coarse-grained memory around each use.
    if (strategy_ == Strategy::CoarseSvm) return kind != MemoryKind::Device;
    return strategy_ == Strategy::SystemSvm;
  }

  void* allocateBlock(cl_device_id /*device*/, MemoryKind kind, size_t bytes) override {
    const cl_svm_mem_flags grain = kind == MemoryKind::Device ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER;
    void* block = cl().SVMAlloc(context(), CL_MEM_READ_WRITE | grain, bytes, 0);
    if (block != nullptr) list_.add(block);
    return block;
  }

  void releaseBlock(void* block) override {
    list_.remove(block);
    cl().SVMFree(context(), block);
  }

  cl_int fillBlock(cl_command_queue queue, void* target, std::span<const std::byte> pattern,
                   size_t bytes) override {
    return cl().EnqueueSVMMemFill(queue, target, pattern.data(), pattern.size(), bytes, 0, nullptr,
                                  nullptr);
  }

  void declareForeignBlock(void* block, bool present) override {
    if (present) return list_.add(block);
    list_.remove(block);
  }

  Strategy strategy_;
  AllocationList list_{CL_KERNEL_EXEC_INFO_SVM_PTRS};
  void* anchor_ = nullptr;  ///< keeps the list from being empty
};

}  // namespace

std::unique_ptr<Memory> makeSvmMemory(cl_platform_id platform, cl_context context,
                                      Strategy strategy) {
  return std::make_unique<SvmMemory>(platform, context, strategy);
}

}  // namespace hipspire::backend::opencl
