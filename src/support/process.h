#pragma once

#include <string>
#include <vector>

/// Runs programs directly, never through a shell. A command's first word is the program's path.
namespace hipspire {

using Command = std::vector<std::string>;

inline Command& operator+=(Command& command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

/// Runs with our standard streams. Returns the exit status, or 128 plus the fatal signal.
int runProcess(const Command& command);

/// The two halves of that. `input` becomes the child's standard input, and `output`, unless
/// negative, its standard output and standard error. The result is its id.
int startProcess(const Command& command, int input, int output = -1);
int waitForProcess(int child);

struct ProcessResult {
  int status = 0;
  std::string output;  ///< standard output and standard error together
};

ProcessResult runProcessCapturing(const Command& command);

/// The command as a shell would take it, for showing.
std::string quoted(const Command& command);

}  // namespace hipspire
