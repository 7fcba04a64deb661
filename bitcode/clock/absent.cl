// OpenCL C has no cycle counter. The portable library takes zero to mean that.
#include "bitcode/imports.h"

EXPORT long __hipspire_clock_cycles(void) { return 0; }
EXPORT long __hipspire_clock_nanoseconds(void) { return 0; }
EXPORT void __hipspire_clock_sleep(u32 nanoseconds) { (void)nanoseconds; }
