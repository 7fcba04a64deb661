#include "bitcode/imports.h"

#define REGISTER(name, special) \
  EXPORT u32 __hipspire_thread_##name(void) { return __nvvm_read_ptx_sreg_##special(); }
#define AXIS(axis)                         \
  REGISTER(id_##axis, tid_##axis)          \
  REGISTER(block_id_##axis, ctaid_##axis)  \
  REGISTER(block_size_##axis, ntid_##axis) \
  REGISTER(grid_size_##axis, nctaid_##axis)
AXIS(x)
AXIS(y)
AXIS(z)

EXPORT u32 __hipspire_thread_runs_as_loop(void) { return 0; }

EXPORT void __hipspire_thread_barrier(void) { __syncthreads(); }

EXPORT u32 __hipspire_thread_barrier_count(u32 predicate) { return __nvvm_bar0_popc(predicate); }

EXPORT void __hipspire_thread_fence(u32 scope) {
  if (scope == kBlockScope) {
    __nvvm_membar_cta();
  } else if (scope == kDeviceScope) {
    __nvvm_membar_gl();
  } else {
    __nvvm_membar_sys();
  }
}

// The hardware needs neither mark: its scheduler makes progress, as CUDA programs expect.
EXPORT void __hipspire_thread_lockstep(void) {}
EXPORT void __hipspire_thread_yield(void) {}

EXPORT u32 __hipspire_thread_stack_bytes(u64 stack, u32 bytes) { return (void)stack, bytes; }
