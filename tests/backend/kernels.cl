// The kernels of the backend tests. They become SPIR-V and PTX without Hipspire's compiler.

#ifdef __NVPTX__
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define THREADS __nvvm_read_ptx_sreg_ntid_x()
#define INDEX (__nvvm_read_ptx_sreg_ctaid_x() * THREADS + THREAD)
#define BARRIER() __syncthreads()
__asm__(".extern .shared .align 16 .b8 dynamicShared[];");
#else
#define THREAD get_local_id(0)
#define THREADS get_local_size(0)
#define INDEX get_global_id(0)
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#endif

// Gives another result in any other order.
kernel void step(global uint* values, uint addend) { values[INDEX] = values[INDEX] * 3 + addend; }

kernel void keepAddress(global ulong* result, global char* pointer) { *result = (ulong)pointer; }

kernel void follow(global ulong* link) { *(global uint*)*link += 100; }

// Passes the values through the end of `words` words of local memory.
kernel void reverse(global uint* values, uint words, local uint* scratch) {
#ifdef __NVPTX__
  if ((ulong)scratch == 0) __asm__("mov.u64 %0, dynamicShared;" : "=l"(scratch));
#endif
  local uint* end = scratch + words;
  end[-1 - (int)THREAD] = values[INDEX];
  BARRIER();
  values[INDEX] = (end - THREADS)[THREAD];
}
