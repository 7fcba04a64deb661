#pragma once

#include "backend/opencl/device.h"

namespace hipspire::backend::opencl {

std::shared_ptr<backend::Event> makeEvent(const Device& device, EventHandle event);

class Queue final : public backend::Queue {
 public:
  /// A borrowed `queue` may be out of order, and may lack profiling.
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
  NativeHandles share() override;
  bool countsReferences() const override { return true; }

 private:
  template <typename Enqueue>
  void submit(Enqueue enqueue);
  void keepOrder();
  EventHandle timeOf(const EventHandle& marker);
  void flush();
  void enqueueWait(cl_event event);

  Device& device_;
  QueueHandle queue_;
  cl_command_queue_properties properties_ = 0;
  QueueHandle clock_;  ///< times the markers of a queue without profiling
};

}  // namespace hipspire::backend::opencl
