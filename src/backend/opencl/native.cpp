#include "backend/opencl/native.h"

#include <dlfcn.h>

#include "support/peek.h"

namespace hipspire::backend::opencl {
namespace {

/// Every OpenCL object starts with the address of its driver's table of functions, which a loader
/// follows blindly. That also makes the handles of any copy of the loader good for ours. Returns
/// where the driver's library is mapped; null for what is no such object.
const void* driverOf(const void* handle) {
  constexpr size_t kGetPlatformInfo = 1;
  const auto table = peek<void* const*>(handle);
  const auto function = table ? peek<void*>(*table + kGetPlatformInfo) : std::nullopt;
  Dl_info library{};
  return function && dladdr(*function, &library) != 0 ? library.dli_fbase : nullptr;
}

void require(bool holds, const char* otherwise) {
  if (!holds) throw Error(Failure::InvalidValue, otherwise);
}

}  // namespace

void checkHandles(const NativeHandles& handles) {
  const void* const driver = driverOf(handles.platform);
  require(driver != nullptr, "the platform is no OpenCL object");
  require(driverOf(handles.device) == driver, "the device is no object of the OpenCL platform");
  require(driverOf(handles.context) == driver, "the context is no object of the OpenCL platform");
  require(driverOf(handles.queue) == driver, "the queue is no object of the OpenCL platform");
  const auto ofQueue = [&](cl_command_queue_info name) {
    return query<void*>(cl().GetCommandQueueInfo, static_cast<cl_command_queue>(handles.queue),
                        name);
  };
  require(ofQueue(CL_QUEUE_CONTEXT) == handles.context, "the queue is not one of the context");
  require(ofQueue(CL_QUEUE_DEVICE) == handles.device, "the queue is not one of the device");
  require(deviceValue<void*>(static_cast<cl_device_id>(handles.device), CL_DEVICE_PLATFORM) ==
              handles.platform,
          "the device is not one of the platform");
}

ContextHandle retainContext(const NativeHandles& handles) {
  auto* const context = static_cast<cl_context>(handles.context);
  check(cl().RetainContext(context), "borrow a context");
  return ContextHandle(context);
}

QueueHandle retainQueue(const NativeHandles& handles) {
  auto* const queue = static_cast<cl_command_queue>(handles.queue);
  check(cl().RetainCommandQueue(queue), "borrow a queue");
  return QueueHandle(queue);
}

EventHandle retainEvent(void* native, cl_context context) {
  require(driverOf(native) == driverOf(context), "the event is no object of HIP's OpenCL platform");
  auto* const event = static_cast<cl_event>(native);
  require(query<cl_context>(cl().GetEventInfo, event, CL_EVENT_CONTEXT) == context,
          "the event belongs to another context than HIP's");
  // Another queue may wait for ever on a command that was never flushed. A complete one may have
  // outlived its queue.
  if (query<cl_int>(cl().GetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_QUEUED) {
    auto* const queue = query<cl_command_queue>(cl().GetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
    if (queue != nullptr) check(cl().Flush(queue), "submit an event's command");
  }
  check(cl().RetainEvent(event), "borrow an event");
  return EventHandle(event);
}

}  // namespace hipspire::backend::opencl
