#include "backend/cuda/events.h"

#include <atomic>

#include "backend/common.h"
#include "support/polling.h"

namespace hipspire::backend::cuda {

class Events::Event final : public backend::Event {
 public:
  Event(Events& owner, bool timed) : owner_(owner), event_(owner.takeEvent(timed)), timed_(timed) {}

  /// A stream that waits for the event has bound itself to this recording, so it can be reused.
  ~Event() override {
    const std::lock_guard lock(owner_.mutex_);
    owner_.spareEvents_[timed_].push_back(std::move(event_));
  }

  NativeEvent get() const { return event_.get(); }

  bool isComplete() override {
    const Result result = owner_.context_.enter().EventQuery(get());
    if (result != Result::NotReady) check(result, "finish the device's work");
    return result == Result::Success;
  }

  // The driver either spins throughout or pays for an interrupt each time.
  void wait() override {
    pollUntil([this] { return isComplete(); });
  }

  double nanosecondsSince(backend::Event& start) override {
    float milliseconds = 0;
    check(owner_.context_.enter().EventElapsedTime(&milliseconds, static_cast<Event&>(start).get(),
                                                   get()),
          "read an event's time");
    return milliseconds * 1e6;
  }

 private:
  Events& owner_;
  EventHandle event_;
  bool timed_;
};

/// The stream waits for a counter in host memory to rise, so opening needs no call of the driver,
/// which may be blocked behind this very gate. Counters never fall, and so can be reused at once.
class Events::Gate final : public backend::Gate {
 public:
  explicit Gate(Events& owner)
      : owner_(owner), counter_(owner.takeCounter()), goal_(*counter_ + 1) {}

  ~Gate() override {
    open();
    const std::lock_guard lock(owner_.mutex_);
    owner_.spareCounters_.push_back(counter_);
  }

  void block(NativeStream stream) {
    check(owner_.context_.enter().StreamWaitValue32(stream, counter_, goal_, kWaitUntilReached),
          "hold a stream back");
  }

  void open() override { std::atomic_ref(*counter_).store(goal_); }

 private:
  Events& owner_;
  uint32_t* counter_;
  uint32_t goal_;
};

EventHandle Events::takeEvent(bool timed) {
  EventHandle event;
  std::unique_lock lock(mutex_);
  if (std::vector<EventHandle>& spares = spareEvents_[timed]; !spares.empty()) {
    event = std::move(spares.back());
    spares.pop_back();
    return event;
  }
  lock.unlock();
  check(context_.enter().EventCreate(event.receive(), timed ? 0 : kEventWithoutTiming),
        "create an event");
  return event;
}

uint32_t* Events::takeCounter() {
  std::unique_lock lock(mutex_);
  if (spareCounters_.empty()) {
    lock.unlock();
    constexpr size_t kCounters = 1024;
    PinnedMemory block;
    check(context_.enter().MemHostAlloc(block.receive(), kCounters * sizeof(uint32_t),
                                        kHostPortableAndMapped),
          "allocate host memory");
    lock.lock();
    for (uint32_t& counter : std::span(static_cast<uint32_t*>(block.get()), kCounters)) {
      counter = 0;
      spareCounters_.push_back(&counter);
    }
    counterBlocks_.push_back(std::move(block));
  }
  uint32_t* counter = spareCounters_.back();
  spareCounters_.pop_back();
  return counter;
}

std::shared_ptr<backend::Event> Events::record(NativeStream stream, bool timed) {
  auto event = std::make_shared<Event>(*this, timed);
  check(context_.enter().EventRecord(event->get(), stream), "record an event");
  return event;
}

void Events::waitFor(NativeStream stream, backend::Event& event) {
  check(context_.enter().StreamWaitEvent(stream, static_cast<Event&>(event).get(), 0),
        "wait for an event");
}

std::shared_ptr<backend::Gate> Events::hold(NativeStream stream) {
  auto gate = std::make_shared<Gate>(*this);
  gate->block(stream);
  return gate;
}

}  // namespace hipspire::backend::cuda
