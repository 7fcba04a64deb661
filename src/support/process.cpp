#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "support/descriptor.h"
#include "support/error.h"

namespace hipspire {
namespace {

[[noreturn]] void failToRun(const Command& command, int error) {
  throw Error(Failure::System, "cannot run '", command.at(0),
              "': ", std::generic_category().message(error));
}

/// Unless negative, `input` becomes the child's standard input, and `output` its standard output
/// and standard error.
pid_t spawn(const Command& command, int output, int input = -1) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (input >= 0) posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  if (output >= 0) {
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  }
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) failToRun(command, error);
  return child;
}

}  // namespace

int startProcess(const Command& command, int input, int output) {
  return spawn(command, output, input);
}

int waitForProcess(int child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    // A host program that ignores SIGCHLD leaves no status; a failure then shows as missing output.
    if (errno != EINTR) return 0;
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int runProcess(const Command& command) { return waitForProcess(spawn(command, -1)); }

ProcessResult runProcessCapturing(const Command& command) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) failToRun(command, errno);
  const Descriptor reader(ends[0]);
  const pid_t child = spawn(command, Descriptor(ends[1]).get());

  ProcessResult result;
  std::array<char, 4096> chunk;
  while (const ssize_t count = read(reader.get(), chunk.data(), chunk.size())) {
    if (count > 0) {
      result.output.append(chunk.data(), count);
    } else if (errno != EINTR) {
      break;
    }
  }
  result.status = waitForProcess(child);
  return result;
}

std::string quoted(const Command& command) {
  std::string line;
  for (const std::string& word : command) {
    line += " \"";
    for (const char letter : word) {
      if (std::string_view("\"\\$`").find(letter) != std::string_view::npos) line += '\\';
      line += letter;
    }
    line += '"';
  }
  return line;
}

}  // namespace hipspire
