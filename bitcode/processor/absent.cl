// OpenCL C does not tell where a work-group runs, so all count as sharing one multiprocessor.
#include "bitcode/imports.h"

EXPORT u32 __hipspire_processor_id(void) { return 0; }
EXPORT u32 __hipspire_processor_count(void) { return 1; }
