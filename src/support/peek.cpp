#include "support/peek.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/error.h"

namespace hipspire {

// The kernel reports a bad address as an error. Sandboxes forbid process_vm_readv but not pipes,
// and the raw call keeps sanitizers from objecting to the address.
bool peek(void* target, const void* source, size_t bytes) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) throw Error(Failure::System, "cannot open a pipe");
  const auto all = static_cast<ssize_t>(bytes);
  const bool copied =
      syscall(SYS_write, ends[1], source, bytes) == all && read(ends[0], target, bytes) == all;
  close(ends[0]);
  close(ends[1]);
  return copied;
}

}  // namespace hipspire
