#pragma once

#include <mutex>

#include "backend/cuda/api.h"

namespace hipspire::backend::cuda {

/// Makes a device's events and gates, and reuses what they are made of.
class Events {
 public:
  explicit Events(const Context& context) : context_(context) {}

  std::shared_ptr<backend::Event> record(NativeStream stream, bool timed);
  void waitFor(NativeStream stream, backend::Event& event);
  std::shared_ptr<backend::Gate> hold(NativeStream stream);

 private:
  class Event;
  class Gate;

  EventHandle takeEvent(bool timed);
  uint32_t* takeCounter();

  const Context& context_;
  std::mutex mutex_;
  std::vector<EventHandle> spareEvents_[2];  ///< untimed, timed
  std::vector<PinnedMemory> counterBlocks_;
  std::vector<uint32_t*> spareCounters_;
};

}  // namespace hipspire::backend::cuda
