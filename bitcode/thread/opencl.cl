#include "bitcode/imports.h"

#define AXIS(axis, number)                                                                \
  EXPORT u32 __hipspire_thread_id_##axis(void) { return get_local_id(number); }           \
  EXPORT u32 __hipspire_thread_block_id_##axis(void) { return get_group_id(number); }     \
  EXPORT u32 __hipspire_thread_block_size_##axis(void) { return get_local_size(number); } \
  EXPORT u32 __hipspire_thread_grid_size_##axis(void) { return get_num_groups(number); }
AXIS(x, 0)
AXIS(y, 1)
AXIS(z, 2)

// Only released binaries ask.
EXPORT u32 __hipspire_thread_runs_as_loop(void) { return 0; }

#define ALL_MEMORY (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

EXPORT void __hipspire_thread_barrier(void) { barrier(ALL_MEMORY); }
EXPORT void __hipspire_thread_barrier_shared(void) { barrier(CLK_LOCAL_MEM_FENCE); }

EXPORT void __hipspire_thread_fence(u32 scope) {
  if (scope == kBlockScope) {
    atomic_work_item_fence(ALL_MEMORY, memory_order_seq_cst, memory_scope_work_group);
  } else if (scope == kDeviceScope) {
    atomic_work_item_fence(ALL_MEMORY, memory_order_seq_cst, memory_scope_device);
  } else {
    atomic_work_item_fence(ALL_MEMORY, memory_order_seq_cst, memory_scope_all_svm_devices);
  }
}

// Marks that only hipspire-lower acts on.
EXPORT void __hipspire_thread_keep_loop_rolled(void) {}
EXPORT u32 __hipspire_thread_stack_bytes(u64 stack, u32 bytes) { return (void)stack, bytes; }
