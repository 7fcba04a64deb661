// For devices without 64-bit atomics. As with 16 bytes, an aligned access moves as one, though no
// specification promises it. That is all that CUB's scans need.
#include "bitcode/atomic/opencl.h"

#define LOAD(pointer, scope, unused) *(pointer)
#define STORE(pointer, scope, value) (void)(*(pointer) = value)

EXPORT u64 __hipspire_atomic_load_u64(u64 address, u32 space,
                                      u32 scope){RETURN_IN_SPACE(u64, LOAD, 0)} EXPORT
    void __hipspire_atomic_store_u64(u64 address, u64 value, u32 space, u32 scope) {
  RETURN_IN_SPACE(u64, STORE, value)
}
