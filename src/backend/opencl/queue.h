#pragma once

#include "backend/opencl/device.h"

namespace hipspire::backend::opencl {

class Queue final : public backend::Queue {
 public:
  /// `queue` is in order, with profiling on.
  Queue(Device& device, QueueHandle queue);

  void launch(backend::Kernel& kernel, const Launch& launch) override;
  void copy(void* target, const void* source, size_t bytes) override;
  void copyBox(void* target, Strides targetStrides, const void* source, Strides sourceStrides,
               Box box) override;
  void fill(void* target, std::span<const std::byte> pattern, size_t bytes) override;
  std::shared_ptr<backend::Event> record(bool timed) override;
  void waitFor(const std::shared_ptr<backend::Event>& event) override;
  std::shared_ptr<backend::Gate> hold() override;
  void finish() override;

 private:
  void flush();
  void enqueueWait(cl_event event);

  Device& device_;
  QueueHandle queue_;
};

}  // namespace hipspire::backend::opencl
