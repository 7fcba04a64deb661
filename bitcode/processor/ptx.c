#include "bitcode/imports.h"

EXPORT u32 __hipspire_processor_id(void) { return __nvvm_read_ptx_sreg_smid(); }
EXPORT u32 __hipspire_processor_count(void) { return __nvvm_read_ptx_sreg_nsmid(); }
