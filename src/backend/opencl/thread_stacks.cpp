#include "backend/opencl/thread_stacks.h"

#include <pthread.h>
#include <sys/resource.h>

#include <fstream>

namespace hipspire::backend::opencl {
namespace {

/// CUDA's limits: 1,024 threads with 512 KiB each.
constexpr size_t kBlockBytes = size_t{512} << 20;

/// Only the pages that are touched cost memory, unless the system counts addresses.
bool addressesAreFree() {
  constexpr int kNeverOvercommit = 2;
  for (const int resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return false;
  }
  int policy = 0;
  std::ifstream("/proc/sys/vm/overcommit_memory") >> policy;
  return policy != kNeverOvercommit;
}

/// Returns the size before, or zero if it cannot be changed.
template <typename Change>
size_t changeDefaultStack(Change newSize) {
  pthread_attr_t attributes;
  if (pthread_getattr_default_np(&attributes) != 0) return 0;
  size_t before = 0;
  pthread_attr_getstacksize(&attributes, &before);
  pthread_attr_setstacksize(&attributes, newSize(before));
  const bool isChanged = pthread_setattr_default_np(&attributes) == 0;
  pthread_attr_destroy(&attributes);
  return isChanged ? before : 0;
}

}  // namespace

BlockSizedStacks::BlockSizedStacks() {
  if (addressesAreFree())
    usualBytes_ = changeDefaultStack([](size_t usual) { return usual + kBlockBytes; });
}

BlockSizedStacks::~BlockSizedStacks() {
  if (usualBytes_ != 0) changeDefaultStack([&](size_t /*large*/) { return usualBytes_; });
}

}  // namespace hipspire::backend::opencl
