// CUDA's functions that convert and classify addresses, mostly for inline PTX.
#ifndef HIPSPIRE_CUDA_ADDRESSES_H
#define HIPSPIRE_CUDA_ADDRESSES_H

#include <hip/hip_common.h>
#include <stddef.h>

// A CPU cannot tell the spaces apart, so __isShared and its kin have no definition: headers can
// mention them, and a kernel that reaches one is a compile error.
#define HIPSPIRE_ADDRESS_SPACE(name, Name, space)                            \
  HIPSPIRE_DEVICE size_t __cvta_generic_to_##name(const void* pointer) {     \
    size_t address;                                                          \
    __asm__("cvta.to." space ".u64 %0, %1;" : "=l"(address) : "l"(pointer)); \
    return address;                                                          \
  }                                                                          \
  HIPSPIRE_DEVICE void* __cvta_##name##_to_generic(size_t address) {         \
    void* pointer;                                                           \
    __asm__("cvta." space ".u64 %0, %1;" : "=l"(pointer) : "l"(address));    \
    return pointer;                                                          \
  }                                                                          \
  __device__ unsigned __is##Name(const void* pointer);
HIPSPIRE_ADDRESS_SPACE(global, Global, "global")
HIPSPIRE_ADDRESS_SPACE(shared, Shared, "shared")
HIPSPIRE_ADDRESS_SPACE(local, Local, "local")
HIPSPIRE_ADDRESS_SPACE(constant, Constant, "const")
#undef HIPSPIRE_ADDRESS_SPACE

#endif
