#pragma once

#include <deque>
#include <functional>

#include "level_zero_driver/driver.h"

namespace hipspire::strict {

struct Command {
  std::vector<std::shared_ptr<Signal>> waits;
  std::shared_ptr<Signal> signal;
  bool followsEarlier = false;
  bool holdsBackLater = false;
  std::vector<std::shared_ptr<Object>> uses;  ///< the waits and the signal too

  /// Under the driver's mutex, once earlier commands have written their results.
  std::function<void()> inspect;
  /// Outside the mutex. The queue is the engine's own, on the executing device.
  std::function<void(backend::Queue&)> run;
  size_t earlierLosses = 0;
};

/// Runs the commands of a queue or an immediate list on a thread of its own. Of those that nothing
/// orders, it always picks the latest.
class Engine {
 public:
  Engine() = default;
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  void submit(Command command);

 private:
  /// Shared with the thread, which ends some time after the engine.
  struct Backlog {
    std::deque<Command> commands;
    bool closed = false;
  };

  static void work(const std::shared_ptr<Backlog>& backlog);

  std::shared_ptr<Backlog> backlog_;
};

}  // namespace hipspire::strict
