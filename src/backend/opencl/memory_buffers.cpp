// Memory through cl_ext_buffer_device_address: buffers whose address on the device is fixed.

#include "backend/opencl/memory.h"

namespace hipspire::backend::opencl {
namespace {

class BufferMemory final : public Memory {
 public:
  BufferMemory(cl_platform_id platform, cl_context context) : Memory(context) {
    bindExtension(setPointer_, platform, "clSetKernelArgDevicePointerEXT");
    allocate(nullptr, MemoryKind::Device, 1);  // keeps the list from being empty
  }

  void copy(cl_command_queue queue, void* target, const void* source, size_t bytes) override {
    const Place to = locate(target);
    const Place from = locate(source);
    cl_int status = CL_SUCCESS;
    if (to.buffer != nullptr && from.buffer != nullptr) {
      status = cl().EnqueueCopyBuffer(queue, from.buffer, to.buffer, from.offset, to.offset, bytes,
                                      0, nullptr, nullptr);
    } else if (to.buffer != nullptr) {
      status = cl().EnqueueWriteBuffer(queue, to.buffer, CL_FALSE, to.offset, bytes, source, 0,
                                       nullptr, nullptr);
    } else if (from.buffer != nullptr) {
      status = cl().EnqueueReadBuffer(queue, from.buffer, CL_FALSE, from.offset, bytes, target, 0,
                                      nullptr, nullptr);
    } else {
      // No command copies from host to host. A buffer lives until its commands are done.
      const BufferHandle staging(create("allocate a staging buffer", cl().CreateBuffer, context(),
                                        CL_MEM_READ_WRITE, bytes, nullptr));
      EventHandle written;  // a borrowed queue may be out of order
      check(cl().EnqueueWriteBuffer(queue, staging.get(), CL_FALSE, 0, bytes, source, 0, nullptr,
                                    written.receive()),
            "copy memory");
      cl_event first = written.get();
      status = cl().EnqueueReadBuffer(queue, staging.get(), CL_FALSE, 0, bytes, target, 1, &first,
                                      nullptr);
    }
    check(status, "copy memory");
  }

  cl_int setPointer(cl_kernel kernel, cl_uint index, void* pointer) override {
    if (pointer == nullptr) return cl().SetKernelArg(kernel, index, sizeof(cl_mem), nullptr);
    return setPointer_(kernel, index, reinterpret_cast<cl_mem_device_address_ext>(pointer));
  }

  std::shared_lock<std::shared_mutex> declareAllocations(cl_kernel kernel,
                                                         uint64_t& generation) override {
    return list_.declare(kernel, generation);
  }

 private:
  struct Buffer {
    BufferHandle handle;
    size_t bytes;
  };

  struct Place {
    cl_mem buffer = nullptr;  ///< null for host memory
    size_t offset = 0;
  };

  Place locate(const void* pointer) {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    const std::lock_guard lock(mutex_);
    const auto next = buffers_.upper_bound(address);
    if (next == buffers_.begin()) return {};
    const auto& [start, buffer] = *std::prev(next);
    return address - start < buffer.bytes ? Place{buffer.handle.get(), address - start} : Place{};
  }

  bool usesHeap(MemoryKind kind) const override { return kind != MemoryKind::Device; }

  void* allocateBlock(cl_device_id /*device*/, MemoryKind /*kind*/, size_t bytes) override {
    const cl_mem_properties properties[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
    BufferHandle buffer(cl().CreateBufferWithProperties(context(), properties, CL_MEM_READ_WRITE,
                                                        bytes, nullptr, nullptr));
    if (!buffer) return nullptr;
    const auto address = query<cl_mem_device_address_ext>(cl().GetMemObjectInfo, buffer.get(),
                                                          CL_MEM_DEVICE_ADDRESS_EXT);
    if (address == 0) return nullptr;
    list_.add(reinterpret_cast<void*>(address));
    const std::lock_guard lock(mutex_);
    buffers_.emplace(address, Buffer{std::move(buffer), bytes});
    return reinterpret_cast<void*>(address);
  }

  void releaseBlock(void* block) override {
    list_.remove(block);
    const std::lock_guard lock(mutex_);
    buffers_.erase(reinterpret_cast<uintptr_t>(block));
  }

  cl_int fillBlock(cl_command_queue queue, void* target, std::span<const std::byte> pattern,
                   size_t bytes) override {
    const Place place = locate(target);
    return cl().EnqueueFillBuffer(queue, place.buffer, pattern.data(), pattern.size(), place.offset,
                                  bytes, 0, nullptr, nullptr);
  }

  clSetKernelArgDevicePointerEXT_fn setPointer_ = nullptr;
  AllocationList list_{CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT};
  std::mutex mutex_;
  std::map<uintptr_t, Buffer> buffers_;
};

}  // namespace

std::unique_ptr<Memory> makeBufferMemory(cl_platform_id platform, cl_context context) {
  return std::make_unique<BufferMemory>(platform, context);
}

}  // namespace hipspire::backend::opencl
