#include "bitcode/imports.h"

EXPORT long long __hipspire_clock_cycles(void) { return __nvvm_read_ptx_sreg_clock64(); }

EXPORT long long __hipspire_clock_nanoseconds(void) {
  long long time;
  __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

EXPORT void __hipspire_clock_sleep(u32 nanoseconds) {
  __asm__ volatile("nanosleep.u32 %0;" : : "r"(nanoseconds));
}
