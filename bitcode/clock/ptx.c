#include "bitcode/imports.h"

EXPORT long long __hipspire_clock_cycles(void) { return __nvvm_read_ptx_sreg_clock64(); }
