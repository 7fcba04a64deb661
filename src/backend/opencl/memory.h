#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <unordered_map>

#include "backend/backend.h"
#include "backend/opencl/api.h"
#include "backend/quirks.h"

namespace hipspire::backend::opencl {

/// The ways in which an OpenCL driver can give memory a pointer.
enum class Strategy { Usm, SystemSvm, FineSvm, CoarseSvm, BufferAddress };

/// The best that the device has, of those that CHIP_OCL_USE_ALLOC_STRATEGY allows.
std::optional<Strategy> chooseStrategy(cl_device_id device, const Quirks& quirks);
std::string_view nameOf(Strategy strategy);

/// Whether kernels and the host can use the same memory at the same address.
inline bool sharesWithHost(Strategy strategy) {
  return strategy != Strategy::CoarseSvm && strategy != Strategy::BufferAddress;
}

/// A context's memory under one strategy.
class Memory {
 public:
  /// What each allocation takes beyond its size. OpenCL aligns to 128 bytes at most, and drivers
  /// refuse a pointer just past an allocation's end; this cures both.
  static constexpr size_t kPadding = 256;

  /// With a platform, kernels can use its USM under this strategy, and `identify` knows that.
  explicit Memory(cl_context context, cl_platform_id usmPlatform = nullptr);
  virtual ~Memory() = default;

  void* allocate(cl_device_id device, MemoryKind kind, size_t bytes);
  void release(void* address);
  void fill(cl_command_queue queue, void* target, std::span<const std::byte> pattern, size_t bytes);

  /// As Device::identifyMemory. With no device, memory of any will do.
  std::optional<ForeignMemory> identify(cl_device_id device, const void* address) const;
  /// For another runtime's memory that `identify` does not know.
  void borrow(std::span<std::byte> range);
  /// Does nothing for an address that was not borrowed.
  void giveBack(void* start);

  virtual void copy(cl_command_queue queue, void* target, const void* source, size_t bytes) = 0;

  virtual cl_int setPointer(cl_kernel kernel, cl_uint index, void* pointer) = 0;

  /// Lets a kernel reach every allocation, for as long as the result is held. `generation` belongs
  /// to the kernel and starts at zero; with it, the driver is told only of changes.
  [[nodiscard]] virtual std::shared_lock<std::shared_mutex> declareAllocations(
      cl_kernel kernel, uint64_t& generation) = 0;

 protected:
  cl_context context() const { return context_; }

  /// Whether memory of this kind comes from the heap. The other hooks see only the rest.
  virtual bool usesHeap(MemoryKind kind) const = 0;
  /// Null on failure.
  virtual void* allocateBlock(cl_device_id device, MemoryKind kind, size_t bytes) = 0;
  virtual void releaseBlock(void* block) = 0;
  virtual cl_int fillBlock(cl_command_queue queue, void* target, std::span<const std::byte> pattern,
                           size_t bytes) = 0;
  /// Tells kernels of a block that another runtime allocated, or that it has gone.
  virtual void declareForeignBlock(void* /*block*/, bool /*present*/) {
    throw Error(Failure::NotSupported, "a buffer of another runtime has no address for kernels");
  }

 private:
  struct Block {
    void* start;
    size_t bytes;
    bool onHeap;
    bool borrowed = false;
  };

  bool isInDriverBlock(void* address);

  cl_context context_;
  clGetMemAllocInfoINTEL_fn describe_ = nullptr;
  std::mutex mutex_;
  std::map<void*, Block> blocks_;  ///< by the address given out
};

/// The allocations of a strategy under which each kernel has to be given a list of them all.
class AllocationList {
 public:
  explicit AllocationList(cl_kernel_exec_info parameter) : parameter_(parameter) {}

  void add(void* block);
  void remove(void* block);
  /// As Memory::declareAllocations. The list must not be empty.
  std::shared_lock<std::shared_mutex> declare(cl_kernel kernel, uint64_t& generation);

 private:
  cl_kernel_exec_info parameter_;
  std::shared_mutex mutex_;
  std::vector<void*> blocks_;
  std::unordered_map<void*, size_t> positions_;
  uint64_t generation_ = 1;
};

std::unique_ptr<Memory> makeUsmMemory(cl_platform_id platform, cl_context context);
std::unique_ptr<Memory> makeSvmMemory(cl_platform_id platform, cl_context context,
                                      Strategy strategy);
std::unique_ptr<Memory> makeBufferMemory(cl_platform_id platform, cl_context context);

}  // namespace hipspire::backend::opencl
