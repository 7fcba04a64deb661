#include "backend/level_zero/queue.h"

#include "backend/common.h"
#include "backend/level_zero/kernel.h"
#include "support/log.h"
#include "support/retry.h"

namespace hipspire::backend::level_zero {
namespace {

class Gate final : public backend::Gate {
 public:
  explicit Gate(std::shared_ptr<Event> event) : event_(std::move(event)) { event_->arm(); }
  ~Gate() override { signal(); }

  void open() override { check(signal(), "release a queue"); }

 private:
  ze_result_t signal() {
    if (opened_) return ZE_RESULT_SUCCESS;
    const ze_result_t result = ze().EventHostSignal(event_->get());
    opened_ = result == ZE_RESULT_SUCCESS;
    return result;
  }

  std::shared_ptr<Event> event_;
  std::atomic<bool> opened_ = false;
};

void appendBarrier(ze_command_list_handle_t list) {
  check(ze().CommandListAppendBarrier(list, nullptr, 0, nullptr), "order commands");
}

void appendCopy(ze_command_list_handle_t list, void* target, const void* source, size_t bytes) {
  check(ze().CommandListAppendMemoryCopy(list, target, source, bytes, nullptr, 0, nullptr),
        "copy memory");
}

}  // namespace

Queue::Queue(const Channel::Settings& settings, std::unique_ptr<Channel> compute, EventPool& events,
             Clock& clock)
    : settings_(settings), events_(events), clock_(clock), compute_(std::move(compute)) {}

// The driver counts no references, so nothing may be left running. Waiting itself needs memory.
Queue::~Queue() {
  for (int attemptsLeft = 3; attemptsLeft > 0; --attemptsLeft) {
    try {
      finish();
      compute_->drain();
      if (copy_) copy_->drain();
      return;
    } catch (const Error& error) {
      log::debug(error.what());
      if (error.failure() != Failure::OutOfMemory) return;
    }
  }
}

/// Calls `append` with a list in which its commands follow all earlier ones.
template <typename Append>
void Queue::submit(Append append, bool isBarrier) {
  ze_command_list_handle_t list = compute_->begin();
  for (const std::shared_ptr<Event>& prerequisite : prerequisites_) {
    ze_event_handle_t event = prerequisite->get();
    check(ze().CommandListAppendWaitOnEvents(list, 1, &event), "wait for an event");
  }
  const bool fenced = shared_ && !compute_->isInOrder();
  if ((needsBarrier_ || fenced) && !isBarrier) appendBarrier(list);
  needsBarrier_ = !compute_->isInOrder();
  append(list);
  // An error now would make the program append its command a second time.
  if (fenced && !isBarrier) retryingOnOutOfMemory([&] { appendBarrier(list); });
  compute_->submit();
  if (isBarrier) needsBarrier_ = false;
  std::ranges::move(prerequisites_, std::back_inserter(awaited_));
  prerequisites_.clear();
}

void Queue::submitBarrier() { submit(appendBarrier, true); }

std::shared_ptr<Event> Queue::mark(bool timed) {
  while (!loans_.empty() && loans_.front().until->isComplete()) loans_.pop_front();
  auto event = std::make_shared<Event>(events_, timed ? &clock_ : nullptr);
  const auto append = [&](ze_command_list_handle_t list) {
    check(timed ? ze().CommandListAppendWriteGlobalTimestamp(list, event->timestamp(), event->get(),
                                                             0, nullptr)
                : ze().CommandListAppendBarrier(list, event->get(), 0, nullptr),
          "record an event");
  };
  submit(append, !timed);
  event->arm();
  if (!awaited_.empty()) loans_.push_back({std::exchange(awaited_, {}), event});
  return event;
}

void Queue::launch(backend::Kernel& kernel, const Launch& launch) {
  const bool cooperative = launch.cooperative && settings_.device.compute.cooperative;
  const std::lock_guard lock(mutex_);
  submit([&](auto list) { static_cast<Kernel&>(kernel).append(list, launch, cooperative); });
}

/// Changing engines can cost hundreds of microseconds, and a copy engine is faster only over the
/// bus.
bool Queue::suitsCopyEngine(const void* target, const void* source, size_t bytes) const {
  constexpr size_t kLeastBytes = size_t{4} << 20;
  const auto isOnDevice = [this](const void* address) {
    auto memory =
        blank<ze_memory_allocation_properties_t>(ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
    check(ze().MemGetAllocProperties(settings_.context, address, &memory, nullptr),
          "classify memory");
    return memory.type == ZE_MEMORY_TYPE_DEVICE;
  };
  return settings_.device.copy && bytes >= kLeastBytes && isOnDevice(target) != isOnDevice(source);
}

void Queue::copyOnCopyEngine(void* target, const void* source, size_t bytes) {
  if (!copy_) copy_ = Channel::open(settings_, *settings_.device.copy);
  const auto done = std::make_shared<Event>(events_, nullptr);
  ze_event_handle_t ready = awaited_.emplace_back(mark(false))->get();
  check(ze().CommandListAppendMemoryCopy(copy_->begin(), target, source, bytes, done->get(), 1,
                                         &ready),
        "copy memory");
  copy_->submit();
  done->arm();
  prerequisites_.push_back(done);
}

void Queue::copy(void* target, const void* source, size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (!shared_ && suitsCopyEngine(target, source, bytes)) {
    return copyOnCopyEngine(target, source, bytes);
  }
  submit([&](auto list) { appendCopy(list, target, source, bytes); });
}

void Queue::copyBox(void* target, Strides targetStrides, const void* source, Strides sourceStrides,
                    Box box) {
  const auto reach = [&](Strides strides) {
    return std::max(strides.row * box.rows, strides.slice * box.slices);
  };
  const auto append = [&](ze_command_list_handle_t list) {
    if (std::max({reach(targetStrides), reach(sourceStrides), box.rowBytes}) > UINT32_MAX) {
      return copyByRows(target, targetStrides, source, sourceStrides, box,
                        [list](auto... row) { appendCopy(list, row...); });
    }
    ze_copy_region_t region{};
    region.width = box.rowBytes;
    region.height = box.rows;
    region.depth = box.slices > 1 ? box.slices : 0;
    check(ze().CommandListAppendMemoryCopyRegion(
              list, target, &region, targetStrides.row, targetStrides.slice, source, &region,
              sourceStrides.row, sourceStrides.slice, nullptr, 0, nullptr),
          "copy memory");
  };
  const std::lock_guard lock(mutex_);
  submit(append);
}

void Queue::fill(void* target, std::span<const std::byte> pattern, size_t bytes) {
  const std::lock_guard lock(mutex_);
  submit([&](auto list) {
    check(ze().CommandListAppendMemoryFill(list, target, pattern.data(), pattern.size(), bytes,
                                           nullptr, 0, nullptr),
          "fill memory");
  });
}

std::shared_ptr<backend::Event> Queue::record(bool timed) {
  const std::lock_guard lock(mutex_);
  return mark(timed);
}

void Queue::waitFor(const std::shared_ptr<backend::Event>& event) {
  const std::lock_guard lock(mutex_);
  prerequisites_.push_back(std::static_pointer_cast<Event>(event));
  if (shared_) submitBarrier();
}

std::shared_ptr<backend::Gate> Queue::hold() {
  const auto event = std::make_shared<Event>(events_, nullptr);
  auto gate = std::make_shared<Gate>(event);
  waitFor(event);
  return gate;
}

void Queue::finish() {
  std::unique_lock lock(mutex_);
  // A mark is also what lets go of awaited events.
  if (prerequisites_.empty() && awaited_.empty() && compute_->finishesSoon()) return;
  const std::shared_ptr<Event> end = mark(false);
  lock.unlock();
  end->wait();
}

NativeHandles Queue::share() {
  const std::lock_guard lock(mutex_);
  if (!shared_) submitBarrier();
  shared_ = true;
  NativeHandles handles{settings_.device.driver, settings_.device.device, settings_.context};
  compute_->describe(handles);
  return handles;
}

}  // namespace hipspire::backend::level_zero
