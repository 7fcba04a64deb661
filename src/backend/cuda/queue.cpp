#include "backend/cuda/queue.h"

#include "backend/common.h"
#include "backend/cuda/kernel.h"

namespace hipspire::backend::cuda {

Queue::Queue(const Context& context, Events& events, StreamHandle stream)
    : context_(context), events_(events), stream_(std::move(stream)) {}

void Queue::launch(backend::Kernel& kernel, const Launch& launch) {
  static constexpr uint64_t kNoAddress = 0;
  size_t localBytes = 0;
  parameters_.clear();
  for (const Argument& argument : launch.arguments) {
    const bool local = argument.kind == Argument::Kind::Local;
    if (local) localBytes = argument.size;
    parameters_.push_back(local ? &kNoAddress : argument.data);
  }
  NativeFunction function = static_cast<Kernel&>(kernel).prepare(localBytes);
  const auto call = [&](auto launcher, auto... extra) {
    return launcher(function, launch.groups.x, launch.groups.y, launch.groups.z, launch.groupSize.x,
                    launch.groupSize.y, launch.groupSize.z, localBytes, stream_.get(),
                    parameters_.data(), extra...);
  };
  const Api& api = context_.enter();
  check(launch.cooperative ? call(api.LaunchCooperativeKernel) : call(api.LaunchKernel, nullptr),
        "launch a kernel");
}

void Queue::copy(void* target, const void* source, size_t bytes) {
  check(context_.enter().MemcpyAsync(target, source, bytes, stream_.get()), "copy memory");
}

void Queue::copyBox(void* target, Strides targetStrides, const void* source, Strides sourceStrides,
                    Box box) {
  if (targetStrides.slice == targetStrides.row * box.rows &&
      sourceStrides.slice == sourceStrides.row * box.rows) {
    box = {box.rowBytes, box.rows * box.slices, 1};
  }
  for (size_t slice = 0; slice < box.slices; ++slice) {
    void* to = static_cast<std::byte*>(target) + slice * targetStrides.slice;
    const void* from = static_cast<const std::byte*>(source) + slice * sourceStrides.slice;
    const Copy2D plane{.source = {.address = from, .pitch = sourceStrides.row},
                       .target = {.address = to, .pitch = targetStrides.row},
                       .rowBytes = box.rowBytes,
                       .rows = box.rows};
    const Result result = context_.enter().Memcpy2DAsync(&plane, stream_.get());
    if (result == Result::InvalidValue) {  // the driver does not take every pitch
      copyByRows(to, targetStrides, from, sourceStrides, {box.rowBytes, box.rows},
                 [this](auto... row) { copy(row...); });
    } else {
      check(result, "copy memory");
    }
  }
}

void Queue::fill(void* target, std::span<const std::byte> pattern, size_t bytes) {
  uint32_t value = 0;
  std::memcpy(&value, pattern.data(), pattern.size());
  const auto call = [&](auto memset) {
    check(memset(target, value, bytes / pattern.size(), stream_.get()), "fill memory");
  };
  const Api& api = context_.enter();
  if (pattern.size() == 1) return call(api.MemsetD8Async);
  if (pattern.size() == 2) return call(api.MemsetD16Async);
  call(api.MemsetD32Async);
}

std::shared_ptr<Event> Queue::record(bool timed) { return events_.record(stream_.get(), timed); }

void Queue::waitFor(const std::shared_ptr<Event>& event) { events_.waitFor(stream_.get(), *event); }

std::shared_ptr<Gate> Queue::hold() { return events_.hold(stream_.get()); }

void Queue::finish() {
  check(context_.enter().StreamSynchronize(stream_.get()), "finish the device's work");
}

}  // namespace hipspire::backend::cuda
