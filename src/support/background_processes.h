// Processes that nobody waits for, and that may outlive this one. They have a low priority,
// and none of our standard streams. Safe for any number of threads.
#pragma once

#include <string_view>

#include "support/process.h"

namespace hipspire::background {

/// Whether fewer run than half the processors.
bool hasRoom();

/// `input` is the process's standard input. Returns its id.
int start(const Command& command, std::string_view input);

bool hasEnded(int process);

}  // namespace hipspire::background
