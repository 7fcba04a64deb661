#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "backend/backend.h"

namespace hipspire::core {

/// What the launches on one device share. It must outlive them. Safe for any number of threads.
class LaunchResources {
 public:
  /// Allocates nothing.
  explicit LaunchResources(backend::Device& device) : device_(device) {}
  ~LaunchResources();
  LaunchResources(const LaunchResources&) = delete;
  LaunchResources& operator=(const LaunchResources&) = delete;

  backend::Device& device() const { return device_; }

  /// Memory that holds `contents` for the queue's next kernel. Releasing the pointer, once that
  /// kernel is done, recycles it.
  std::shared_ptr<void> stage(backend::Queue& queue, std::span<const std::byte> contents);

  /// A kernel in the block form stores `number` at `address` when its threads wait for each other
  /// for ever.
  struct StallReport {
    void* address = nullptr;
    uint32_t number = 0;
  };
  StallReport watchForStall(std::string kernel);

  /// Call after waiting for the device. Throws LaunchFailed, naming the kernel, after a stall.
  void throwIfStalled();

  /// To be held for as long as a kernel that polls may run.
  std::shared_ptr<void> pollingToken() const { return pollingToken_; }
  bool mayBePolling() const { return pollingToken_.use_count() > 1; }

  /// The bytes of stack that each thread of a recursive kernel gets.
  uint32_t stackBytes() const { return stackBytes_; }
  void setStackBytes(uint32_t bytes) { stackBytes_ = bytes; }

 private:
  struct Slot {
    void* address = nullptr;
    std::vector<std::byte> source;  ///< what a pending copy reads
  };

  bool isWrittenInPlace() const;
  Slot& takeSlot(size_t bytes);

  backend::Device& device_;
  const std::shared_ptr<void> pollingToken_ = std::make_shared<char>();
  std::atomic<uint32_t> stackBytes_ = 1024;
  std::atomic<uint32_t*> stallWord_ = nullptr;
  /// Reads the word where kernels cannot write host memory, so that it lies in the device's.
  std::unique_ptr<backend::Queue> stallQueue_;
  std::mutex stallQueueMutex_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Slot>> slots_;
  std::multimap<size_t, Slot*> freeSlots_;
  std::vector<std::string> watchedKernels_;
};

}  // namespace hipspire::core
