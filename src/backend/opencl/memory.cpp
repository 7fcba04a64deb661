#include "backend/opencl/memory.h"

#include <sys/mman.h>

#include <cstdlib>

#include "backend/common.h"
#include "support/settings.h"

namespace hipspire::backend::opencl {
namespace {

bool supports(cl_device_id device, Strategy strategy) {
  const auto has = [&](cl_device_info name, cl_bitfield bit) {
    return (deviceValue<cl_bitfield>(device, name) & bit) != 0;
  };
  switch (strategy) {
    case Strategy::Usm:
      return hasExtension(device, "cl_intel_unified_shared_memory") &&
             has(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL) &&
             has(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL);
    case Strategy::SystemSvm:
      return has(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
    case Strategy::FineSvm:
      return has(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
    case Strategy::CoarseSvm:
      return has(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    case Strategy::BufferAddress:
      return hasExtension(device, "cl_ext_buffer_device_address");
  }
  return false;
}

std::vector<Strategy> allowedStrategies(const Quirks& quirks) {
  using enum Strategy;
  const std::string choice = settings::choice(settings::OpenClAllocation);
  if (choice == "usm" || choice == "intelusm") return {Usm};
  if (choice == "svm") return {SystemSvm, FineSvm, CoarseSvm};
  if (choice == "finegrain") return {FineSvm};
  if (choice == "coarsegrain") return {CoarseSvm};
  if (choice == "bufferdevaddr") return {BufferAddress};
  // USM goes first where it costs no more, because SYCL libraries understand it.
  if (quirks.slowIndirectAccess) return {SystemSvm, Usm, FineSvm, CoarseSvm, BufferAddress};
  return {Usm, SystemSvm, FineSvm, CoarseSvm, BufferAddress};
}

/// Kernels stream through large arrays, and small pages cost them faults and TLB misses.
void askForHugePages(void* start, size_t bytes) {
  constexpr size_t kHugePageBytes = size_t{2} << 20;
  if (std::align(kHugePageBytes, kHugePageBytes, start, bytes) != nullptr)
    madvise(start, bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
}

}  // namespace

std::optional<Strategy> chooseStrategy(cl_device_id device, const Quirks& quirks) {
  for (const Strategy strategy : allowedStrategies(quirks)) {
    if (supports(device, strategy)) return strategy;
  }
  return std::nullopt;
}

std::string_view nameOf(Strategy strategy) {
  constexpr std::string_view kNames[] = {"USM", "system SVM", "fine-grained SVM",
                                         "coarse-grained SVM", "buffer device addresses"};
  return kNames[static_cast<int>(strategy)];
}

Memory::Memory(cl_context context, cl_platform_id usmPlatform) : context_(context) {
  if (usmPlatform == nullptr) return;
  describe_ = reinterpret_cast<clGetMemAllocInfoINTEL_fn>(
      cl().GetExtensionFunctionAddressForPlatform(usmPlatform, "clGetMemAllocInfoINTEL"));
}

void* Memory::allocate(cl_device_id device, MemoryKind kind, size_t bytes) {
  static_assert(kPadding >= kAllocationAlignment);
  size_t space = bytes + kPadding;
  const bool onHeap = usesHeap(kind);
  void* start = nullptr;
  if (space > bytes) start = onHeap ? std::malloc(space) : allocateBlock(device, kind, space);
  if (start == nullptr) {
    throw Error(Failure::OutOfMemory, "OpenCL could not allocate ", bytes, " bytes");
  }
  if (onHeap) askForHugePages(start, space);
  void* address = start;
  std::align(kAllocationAlignment, bytes, address, space);
  const std::lock_guard lock(mutex_);
  blocks_.emplace(address, Block{start, bytes, onHeap});
  return address;
}

void Memory::release(void* address) {
  std::unique_lock lock(mutex_);
  const auto entry = blocks_.extract(address);
  lock.unlock();
  if (entry.empty()) throw Error(Failure::InvalidValue, address, " is not an allocation");
  if (entry.mapped().onHeap) return std::free(entry.mapped().start);
  releaseBlock(entry.mapped().start);
}

std::optional<ForeignMemory> Memory::identify(cl_device_id device, const void* address) const {
  if (describe_ == nullptr) return std::nullopt;
  const auto type = query<cl_uint>(describe_, context_, address, CL_MEM_ALLOC_TYPE_INTEL);
  if (type == 0 || type == CL_MEM_TYPE_UNKNOWN_INTEL) return std::nullopt;
  if (type == CL_MEM_TYPE_DEVICE_INTEL && device != nullptr &&
      query<cl_device_id>(describe_, context_, address, CL_MEM_ALLOC_DEVICE_INTEL) != device) {
    return std::nullopt;
  }
  return ForeignMemory{
      type == CL_MEM_TYPE_DEVICE_INTEL ? MemoryKind::Device
      : type == CL_MEM_TYPE_HOST_INTEL ? MemoryKind::Host
                                       : MemoryKind::Shared,
      {query<std::byte*>(describe_, context_, address, CL_MEM_ALLOC_BASE_PTR_INTEL),
       query<size_t>(describe_, context_, address, CL_MEM_ALLOC_SIZE_INTEL)}};
}

void Memory::borrow(std::span<std::byte> range) {
  declareForeignBlock(range.data(), true);
  const std::lock_guard lock(mutex_);
  blocks_.emplace(range.data(),
                  Block{range.data(), range.size(), usesHeap(MemoryKind::Device), true});
}

void Memory::giveBack(void* start) {
  std::unique_lock lock(mutex_);
  const auto entry = blocks_.find(start);
  if (entry == blocks_.end() || !entry->second.borrowed) return;
  blocks_.erase(entry);
  lock.unlock();
  declareForeignBlock(start, false);
}

bool Memory::isInDriverBlock(void* address) {
  const std::lock_guard lock(mutex_);
  const auto next = blocks_.upper_bound(address);
  if (next == blocks_.begin()) return false;
  const auto& [first, block] = *std::prev(next);
  return !block.onHeap && address < static_cast<std::byte*>(first) + block.bytes;
}

void Memory::fill(cl_command_queue queue, void* target, std::span<const std::byte> pattern,
                  size_t bytes) {
  if (isInDriverBlock(target) || identify(nullptr, target))
    return check(fillBlock(queue, target, pattern, bytes), "fill memory");
  // Drivers fill only what they know, so the memory is lent to a buffer, which lives until its
  // commands are done. Reading it onto itself is free where the driver made no copy.
  const BufferHandle buffer(create("fill memory", cl().CreateBuffer, context_,
                                   CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, target));
  EventHandle filled;  // a borrowed queue may be out of order
  check(cl().EnqueueFillBuffer(queue, buffer.get(), pattern.data(), pattern.size(), 0, bytes, 0,
                               nullptr, filled.receive()),
        "fill memory");
  cl_event first = filled.get();
  check(cl().EnqueueReadBuffer(queue, buffer.get(), CL_FALSE, 0, bytes, target, 1, &first, nullptr),
        "fill memory");
}

void AllocationList::add(void* block) {
  const std::lock_guard lock(mutex_);
  positions_[block] = blocks_.size();
  blocks_.push_back(block);
  ++generation_;
}

void AllocationList::remove(void* block) {
  const std::lock_guard lock(mutex_);
  const auto removed = positions_.extract(block);
  if (removed.empty()) return;
  if (void* const last = blocks_.back(); last != block) {
    blocks_[removed.mapped()] = last;
    positions_[last] = removed.mapped();
  }
  blocks_.pop_back();
  ++generation_;
}

std::shared_lock<std::shared_mutex> AllocationList::declare(cl_kernel kernel,
                                                            uint64_t& generation) {
  std::shared_lock lock(mutex_);
  if (generation != generation_) {
    check(
        cl().SetKernelExecInfo(kernel, parameter_, blocks_.size() * sizeof(void*), blocks_.data()),
        "declare the allocations that a kernel may reach");
    generation = generation_;
  }
  return lock;
}

}  // namespace hipspire::backend::opencl
