#pragma once

#include <exception>

#include "backend/backend.h"
#include "support/retry.h"

namespace hipspire::backend {

/// Calls `commands`, which adds to the queue, and waits for the queue. It also waits if that
/// throws, because the commands before the failure still use the caller's memory.
template <typename Commands>
void runAndWait(Queue& queue, const Commands& commands) {
  std::exception_ptr failure;
  try {
    commands();
  } catch (...) {
    failure = std::current_exception();
  }
  retryingOnOutOfMemory([&] { queue.finish(); });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hipspire::backend
