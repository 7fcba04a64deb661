#pragma once

#include "backend/level_zero/channel.h"
#include "backend/level_zero/events.h"

namespace hipspire::backend::level_zero {

/// Makes an in-order queue of channels that are not: barriers order the commands of the compute
/// engine, and events order a copy engine's among them.
class Queue final : public backend::Queue {
 public:
  Queue(const Channel::Settings& settings, std::unique_ptr<Channel> compute, EventPool& events,
        Clock& clock);
  ~Queue() override;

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

 private:
  using Events = std::vector<std::shared_ptr<Event>>;

  /// Events that commands wait for, and the later one that tells when they have stopped waiting.
  struct Loan {
    Events events;
    std::shared_ptr<Event> until;
  };

  template <typename Append>
  void submit(Append append, bool isBarrier = false);
  void submitBarrier();
  std::shared_ptr<Event> mark(bool timed);
  bool suitsCopyEngine(const void* target, const void* source, size_t bytes) const;
  void copyOnCopyEngine(void* target, const void* source, size_t bytes);

  Channel::Settings settings_;
  EventPool& events_;
  Clock& clock_;

  /// finish() appends too, and may run beside the other calls.
  std::mutex mutex_;
  Events prerequisites_;  ///< what the next command has to wait for
  Events awaited_;        ///< what commands since the last mark wait for
  std::deque<Loan> loans_;
  bool needsBarrier_ = false;
  /// Another runtime appends too, so nothing is put off, and each command is between barriers.
  bool shared_ = false;

  // Last, since lists refer to events until they are destroyed.
  std::unique_ptr<Channel> compute_;
  std::unique_ptr<Channel> copy_;  ///< opened at first need
};

}  // namespace hipspire::backend::level_zero
