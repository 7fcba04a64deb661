// A driver's own handles, as they pass between a backend and another runtime in the process.
#pragma once

namespace hipspire::backend {

struct NativeHandles {
  void* platform = nullptr;  ///< an OpenCL platform or a Level Zero driver
  void* device = nullptr;
  void* context = nullptr;
  void* queue = nullptr;
  void* list = nullptr;  ///< a Level Zero immediate list, which stands in for the queue

  bool operator==(const NativeHandles&) const = default;
};

}  // namespace hipspire::backend
