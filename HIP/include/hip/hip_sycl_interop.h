// HIP and SYCL on the same queues, events and memory, for DPC++ on OpenCL or Level Zero. This
// header is all there is to it: compile with the SYCL compiler and link libhipspire.
//
//   sycl::queue queue = hipspire::toSycl(stream);
//   hipspire::OwnedStream stream = hipspire::toHip(queue);
//
// Failures throw sycl::exception.
#ifndef HIPSPIRE_HIP_SYCL_INTEROP_H
#define HIPSPIRE_HIP_SYCL_INTEROP_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
#include <dlfcn.h>
#include <hip/hip_interop.h>

#include <array>
#include <memory>
#include <string>
#include <sycl/ext/oneapi/backend/level_zero.hpp>
#include <sycl/sycl.hpp>

namespace hipspire {
namespace sycl_detail {

constexpr sycl::backend kOpenCl = sycl::backend::opencl;
constexpr sycl::backend kLevelZero = sycl::backend::ext_oneapi_level_zero;
constexpr auto kKeep = sycl::ext::oneapi::level_zero::ownership::keep;

inline void check(int result, const char* action) {
  if (result == hipSuccess) return;
  throw sycl::exception(sycl::errc::runtime, std::string("HIP could not ") + action + ": " +
                                                 hipGetErrorString(hipError_t(result)));
}

/// Calls the OpenCL loader that SYCL has loaded, so that programs need not link one.
template <typename Handle>
void callOpenCl(const char* function, Handle handle) {
  void* const loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
  if (loader == nullptr) throw sycl::exception(sycl::errc::runtime, dlerror());
  reinterpret_cast<cl_int (*)(Handle)>(dlsym(loader, function))(handle);
  dlclose(loader);
}

/// In the order of hipspireNativeHandle.
struct Handles {
  template <typename Native>
  Native get(hipspireNativeHandle which) const {
    return reinterpret_cast<Native>(words[which]);
  }
  void add(const void* handle) { words[count++] = reinterpret_cast<uintptr_t>(handle); }

  std::array<uintptr_t, hipspireMostHandles> words{};
  int count = 0;
};

/// DPC++ holds back the commands of any other Level Zero queue, or spreads them over several lists,
/// so HIP's would overtake them.
inline void requireOneList(bool holds, const char* remedy) {
  if (holds) return;
  throw sycl::exception(
      sycl::errc::invalid,
      std::string(
          "on Level Zero, HIP and SYCL can share only an in-order queue on an immediate list; ") +
          remedy);
}

/// They last as long as the queue.
inline Handles handlesOf(const sycl::queue& queue) {
  const sycl::device device = queue.get_device();
  Handles handles;
  if (queue.get_backend() == kOpenCl) {
    handles.add("opencl");
    handles.add(sycl::get_native<kOpenCl>(device.get_platform()));
    // SYCL adds a reference to each of these for the caller.
    const auto addCounted = [&](auto native, const char* release) {
      handles.add(native);
      callOpenCl(release, native);
    };
    addCounted(sycl::get_native<kOpenCl>(device), "clReleaseDevice");
    addCounted(sycl::get_native<kOpenCl>(queue.get_context()), "clReleaseContext");
    addCounted(sycl::get_native<kOpenCl>(queue), "clReleaseCommandQueue");
  } else if (queue.get_backend() == kLevelZero) {
    handles.add("level0");
    handles.add(sycl::get_native<kLevelZero>(device.get_platform()));
    handles.add(sycl::get_native<kLevelZero>(device));
    handles.add(sycl::get_native<kLevelZero>(queue.get_context()));
    const auto native = sycl::get_native<kLevelZero>(queue);
    const auto* const list = std::get_if<ze_command_list_handle_t>(&native);
    requireOneList(list != nullptr && queue.is_in_order(),
                   "give it the properties in_order and immediate_command_list");
    handles.add(nullptr);
    handles.add(*list);
  } else {
    throw sycl::exception(sycl::errc::backend_mismatch,
                          "the queue is not OpenCL's or Level Zero's");
  }
  return handles;
}

inline sycl::context contextOf(const Handles& handles, const sycl::device& device) {
  return sycl::make_context<kLevelZero>(
      {handles.get<ze_context_handle_t>(hipspireHandleContext), {device}, kKeep});
}

inline sycl::queue queueOf(const Handles& handles, const sycl::context* known) {
  if (std::string(handles.get<const char*>(hipspireHandleBackendName)) == "opencl") {
    const sycl::context context =
        known != nullptr
            ? *known
            : sycl::make_context<kOpenCl>(handles.get<cl_context>(hipspireHandleContext));
    return sycl::make_queue<kOpenCl>(handles.get<cl_command_queue>(hipspireHandleQueue), context);
  }
  const sycl::device device =
      sycl::make_device<kLevelZero>(handles.get<ze_device_handle_t>(hipspireHandleDevice));
  auto* const list = handles.get<ze_command_list_handle_t>(hipspireHandleImmediateList);
  requireOneList(list != nullptr, "leave CHIP_L0_IMM_CMD_LISTS unset");
  return sycl::make_queue<kLevelZero>({list, device, kKeep, sycl::property::queue::in_order()},
                                      known != nullptr ? *known : contextOf(handles, device));
}

inline Handles handlesOf(hipStream_t stream) {
  Handles handles;
  check(hipGetBackendNativeHandles(reinterpret_cast<uintptr_t>(stream), handles.words.data(),
                                   &handles.count),
        "give a stream's handles");
  return handles;
}

}  // namespace sycl_detail

/// These convert to the plain handle or pointer, and end it when the last copy goes.
template <typename Handle>
class Owned {
 public:
  template <typename End>
  Owned(Handle handle, End end) : handle_(handle, std::move(end)) {}
  operator Handle() const& { return get(); }  // NOLINT(google-explicit-constructor)
  operator Handle() const&& = delete;         // the handle would end with the statement
  Handle get() const { return static_cast<Handle>(handle_.get()); }

 private:
  std::shared_ptr<void> handle_;
};
using OwnedStream = Owned<hipStream_t>;
using OwnedEvent = Owned<hipEvent_t>;
using RegisteredMemory = Owned<void*>;

/// Runs HIP in the queue's context, with the queue as the null stream. If HIP was using another
/// context, all that the program made in that one is destroyed.
inline void startFrom(const sycl::queue& queue) {
  const sycl_detail::Handles handles = sycl_detail::handlesOf(queue);
  sycl_detail::check(hipInitFromNativeHandles(handles.words.data(), handles.count),
                     "start from a SYCL queue");
}

/// A stream on the queue, which it keeps alive. HIP must use the queue's context, or none yet.
inline OwnedStream toHip(const sycl::queue& queue, unsigned flags = hipStreamDefault) {
  const sycl_detail::Handles handles = sycl_detail::handlesOf(queue);
  hipStream_t stream = nullptr;
  sycl_detail::check(
      hipspireStreamCreateFromNativeHandles(&stream, handles.words.data(), handles.count, flags),
      "make a stream of a SYCL queue");
  return {stream, [queue](hipStream_t owned) { (void)hipStreamDestroy(owned); }};
}

/// A queue on the stream. On Level Zero the stream must outlive it.
inline sycl::queue toSycl(hipStream_t stream) {
  return sycl_detail::queueOf(sycl_detail::handlesOf(stream), nullptr);
}

/// The same in a SYCL context that stands for HIP's, so that queues can share buffers and kernels.
inline sycl::queue toSycl(hipStream_t stream, const sycl::context& context) {
  return sycl_detail::queueOf(sycl_detail::handlesOf(stream), &context);
}

/// For the event of a command in HIP's context. The result keeps it alive.
inline OwnedEvent toHip(sycl::event event) {
  using namespace sycl_detail;
  void* converted = nullptr;
  if (event.get_backend() == kLevelZero) {
    converted = hipGetHipEventFromNativeEvent(sycl::get_native<kLevelZero>(event));
  } else {
    const std::vector<cl_event> natives = sycl::get_native<kOpenCl>(event);
    if (natives.size() != 1) {
      throw sycl::exception(sycl::errc::invalid, "the SYCL event is not one OpenCL event");
    }
    converted = hipGetHipEventFromNativeEvent(natives[0]);
    callOpenCl("clReleaseEvent", natives[0]);
  }
  if (converted == nullptr) check(hipGetLastError(), "take a SYCL event");
  return {static_cast<hipEvent_t>(converted),
          [event](hipEvent_t owned) { (void)hipEventDestroy(owned); }};
}

/// The event's latest recording. On Level Zero, keep the event and do not record it again while
/// the result is in use.
inline sycl::event toSycl(hipEvent_t event, const sycl::context& context) {
  using namespace sycl_detail;
  void* const native = hipGetNativeEventFromHipEvent(event);
  if (native == nullptr) check(hipGetLastError(), "give an event's handle");
  if (context.get_backend() == kLevelZero) {
    return sycl::make_event<kLevelZero>({static_cast<ze_event_handle_t>(native), kKeep}, context);
  }
  return sycl::make_event<kOpenCl>({static_cast<cl_event>(native)}, context);
}

/// Makes a SYCL allocation known to all of HIP's functions. Let the result go before sycl::free.
[[nodiscard]] inline RegisteredMemory registerMemory(void* pointer, size_t bytes) {
  sycl_detail::check(hipspireRegisterMemory(pointer, bytes), "register memory");
  return {pointer, [](void* owned) { (void)hipspireUnregisterMemory(owned); }};
}

}  // namespace hipspire

#endif
