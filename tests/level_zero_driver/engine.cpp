#include "level_zero_driver/engine.h"

#include <thread>

namespace hipspire::strict {
namespace {

std::optional<size_t> pickLatestReady(const std::deque<Command>& commands) {
  constexpr size_t kWindow = 64;
  std::optional<size_t> latest;
  for (size_t index = 0; index < std::min(commands.size(), kWindow); ++index) {
    const Command& command = commands[index];
    // A lost device waits for nothing.
    const bool ready = driver().lost || std::ranges::all_of(command.waits, &Signal::signalled);
    if (ready && (index == 0 || !command.followsEarlier)) latest = index;
    if (command.holdsBackLater) break;
  }
  return latest;
}

void execute(const Command& command, std::unique_ptr<backend::Queue>& queue) {
  if (command.inspect) command.inspect();
  if (!command.run) return;
  try {
    const Unlocked unlocked;
    if (!queue) queue = driver().executor->createQueue(0);
    command.run(*queue);
  } catch (const Error& error) {
    reportViolation(concat("a command could not be executed: ", error.what()));
  }
}

}  // namespace

Engine::~Engine() {
  if (!backlog_) return;
  backlog_->closed = true;
  driver().changed.notify_all();
}

void Engine::submit(Command command) {
  command.earlierLosses = driver().losses;
  for (const std::shared_ptr<Object>& object : command.uses) ++object->uses;
  if (!backlog_) {
    backlog_ = std::make_shared<Backlog>();
    std::thread(work, backlog_).detach();
  }
  backlog_->commands.push_back(std::move(command));
  driver().changed.notify_all();
}

void Engine::work(const std::shared_ptr<Backlog>& backlog) {
  using namespace std::chrono_literals;
  Driver& state = driver();
  std::deque<Command>& commands = backlog->commands;
  std::unique_ptr<backend::Queue> queue;
  const std::lock_guard lock(state.mutex);
  while (true) {
    state.changed.wait(state.mutex, [&] { return backlog->closed || pickLatestReady(commands); });
    if (backlog->closed) return;
    // Gives the client time to append a command that can overtake.
    state.changed.wait_for(state.mutex, 200us,
                           [&] { return std::ranges::any_of(commands, &Command::holdsBackLater); });
    const std::optional<size_t> index = pickLatestReady(commands);
    if (!index) continue;
    const Command command = std::move(commands[*index]);
    commands.erase(commands.begin() + static_cast<ptrdiff_t>(*index));
    ++state.executing;
    // A test can bring the device back, but not the work that was lost with it.
    if (command.earlierLosses == state.losses) execute(command, queue);
    --state.executing;
    for (const std::shared_ptr<Object>& object : command.uses) --object->uses;
    if (command.signal) command.signal->signalled = true;
    state.changed.notify_all();
  }
}

}  // namespace hipspire::strict
