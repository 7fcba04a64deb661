// A layer for the OpenCL ICD loader that fails calls as the strict Level Zero driver does, and
// counts objects. OPENCL_LAYERS names it.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <tuple>
#include <utility>

#include "level_zero_driver/control.h"

namespace {

cl_icd_dispatch driver;
cl_icd_dispatch layer;
std::atomic<int64_t> liveObjects = 0;

std::mutex mutex;
uint64_t callsUntilFailure = 0;
bool losesDevice = false;
bool isLost = false;

cl_int statusOfNextCall() {
  const std::lock_guard lock(mutex);
  const bool fails = callsUntilFailure > 0 && --callsUntilFailure == 0;
  isLost |= fails && losesDevice;
  return isLost ? CL_DEVICE_NOT_AVAILABLE : fails ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

/// The last parameter, if it has that type.
template <typename Wanted, typename... Parameters>
Wanted last(Parameters... parameters) {
  const auto value = std::get<sizeof...(Parameters) - 1>(std::tuple(parameters...));
  if constexpr (std::is_same_v<decltype(value), const Wanted>) return value;
  return nullptr;
}

template <auto entry, typename... Parameters>
cl_int command(Parameters... parameters) {
  cl_int status = statusOfNextCall();
  if (status == CL_SUCCESS) status = (driver.*entry)(parameters...);
  if (status == CL_SUCCESS && last<cl_event*>(parameters...) != nullptr) ++liveObjects;
  return status;
}

template <auto entry, typename Object, typename... Parameters>
Object create(Parameters... parameters) {
  if (const cl_int failure = statusOfNextCall(); failure != CL_SUCCESS) {
    if (auto* const status = last<cl_int*>(parameters...)) *status = failure;
    return nullptr;
  }
  const Object object = (driver.*entry)(parameters...);
  if (object != nullptr) ++liveObjects;
  return object;
}

template <auto entry, typename Result, typename... Parameters>
Result release(Parameters... parameters) {
  --liveObjects;
  return (driver.*entry)(parameters...);
}

/// The driver below runs on, so a lost device shows only once the work has really ended.
template <auto entry, typename... Parameters>
cl_int wait(Parameters... parameters) {
  const cl_int status = statusOfNextCall();
  if (status == CL_OUT_OF_HOST_MEMORY) return status;
  return std::min(status, (driver.*entry)(parameters...));
}

cl_int getEventInfo(cl_event event, cl_event_info name, size_t bytes, void* value, size_t* size) {
  const cl_int status = wait<&cl_icd_dispatch::clGetEventInfo>(event, name, bytes, value, size);
  const bool isRunning = status == CL_DEVICE_NOT_AVAILABLE &&
                         name == CL_EVENT_COMMAND_EXECUTION_STATUS &&
                         *static_cast<cl_int*>(value) > CL_COMPLETE;
  return isRunning ? CL_SUCCESS : status;
}

}  // namespace

extern "C" {

uint64_t strictFailCall(uint64_t number, bool loseDevice) {
  const std::lock_guard lock(mutex);
  losesDevice = loseDevice;
  isLost = false;
  return std::exchange(callsUntilFailure, number);
}

int64_t liveOpenClObjects() { return liveObjects; }

cl_int clGetLayerInfo(cl_layer_info name, size_t bytes, void* value, size_t* size) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION || (value != nullptr && bytes < sizeof version))
    return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, &version, sizeof version);
  if (size != nullptr) *size = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* below, cl_uint* ownEntries,
                   const cl_icd_dispatch** own) {
  *ownEntries = std::min<cl_uint>(entries, sizeof layer / sizeof(void*));
  std::memcpy(&driver, below, *ownEntries * sizeof(void*));
  *own = &(layer = driver);
#define WRAP(kind, name) layer.cl##name = kind<&cl_icd_dispatch::cl##name>;
  // clang-format off
  WRAP(create, CreateContext) WRAP(release, ReleaseContext)
  WRAP(create, CreateCommandQueueWithProperties) WRAP(release, ReleaseCommandQueue)
  WRAP(create, CreateBuffer) WRAP(create, CreateBufferWithProperties) WRAP(release, ReleaseMemObject)
  WRAP(create, SVMAlloc) WRAP(release, SVMFree)
  WRAP(create, CreateProgramWithIL) WRAP(create, CreateProgramWithBinary) WRAP(create, LinkProgram)
  WRAP(command, BuildProgram) WRAP(command, CompileProgram) WRAP(release, ReleaseProgram)
  WRAP(create, CreateKernel) WRAP(release, ReleaseKernel)
  WRAP(command, GetProgramInfo) WRAP(command, GetKernelWorkGroupInfo) WRAP(command, GetCommandQueueInfo)
  WRAP(command, SetKernelArg) WRAP(command, SetKernelArgSVMPointer) WRAP(command, SetKernelExecInfo)
  WRAP(create, CreateUserEvent) WRAP(wait, SetUserEventStatus) WRAP(release, ReleaseEvent)
  WRAP(command, GetEventProfilingInfo) WRAP(wait, WaitForEvents) WRAP(wait, Finish) WRAP(command, Flush)
  WRAP(command, EnqueueNDRangeKernel) WRAP(command, EnqueueMarkerWithWaitList)
  WRAP(command, EnqueueBarrierWithWaitList) WRAP(command, EnqueueSVMMemcpy)
  WRAP(command, EnqueueSVMMemFill) WRAP(command, EnqueueReadBuffer) WRAP(command, EnqueueWriteBuffer)
  WRAP(command, EnqueueCopyBuffer) WRAP(command, EnqueueFillBuffer)
      // clang-format on
      layer.clGetEventInfo = getEventInfo;
  return CL_SUCCESS;
}
}
