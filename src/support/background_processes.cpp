#include "support/background_processes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <mutex>
#include <thread>

#include "support/descriptor.h"
#include "support/files.h"

namespace hipspire::background {
namespace {

/// At the lowest priority, one would never end beside kernels that keep every core busy.
constexpr int kNiceness = 10;

std::mutex mutex;

/// Never destroyed, since a static destructor may still launch a kernel.
std::vector<int>& running() {
  static auto& processes = *new std::vector<int>;
  std::erase_if(processes, [](int each) { return waitpid(each, nullptr, WNOHANG) != 0; });
  return processes;
}

}  // namespace

bool hasRoom() {
  const std::lock_guard lock(mutex);
  return running().size() < std::max(std::thread::hardware_concurrency() / 2, 1U);
}

int start(const Command& command, std::string_view input) {
  const Descriptor file(memfd_create("input", MFD_CLOEXEC));
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  writeAll(file.get(), input, "the input of " + command.at(0));
  lseek(file.get(), 0, SEEK_SET);
  const int process = startProcess(command, file.get(), nowhere.get());
  setpriority(PRIO_PROCESS, process, kNiceness);
  const std::lock_guard lock(mutex);
  running().push_back(process);
  return process;
}

bool hasEnded(int process) {
  const std::lock_guard lock(mutex);
  return std::ranges::count(running(), process) == 0;
}

}  // namespace hipspire::background
