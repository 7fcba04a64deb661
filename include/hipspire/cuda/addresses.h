// CUDA's functions that convert and classify addresses, mostly for inline PTX.
#ifndef HIPSPIRE_CUDA_ADDRESSES_H
#define HIPSPIRE_CUDA_ADDRESSES_H

#include <hip/hip_common.h>
#include <stddef.h>

/// The number that NVPTX gives the address space. The compiler answers it.
extern "C" __device__ __attribute__((const)) unsigned __hipspire_space_of(const void* pointer);

#define HIPSPIRE_ADDRESS_SPACE(name, Name, space, number)                    \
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
  HIPSPIRE_DEVICE unsigned __is##Name(const void* pointer) {                 \
    return __hipspire_space_of(pointer) == number;                           \
  }
HIPSPIRE_ADDRESS_SPACE(global, Global, "global", 1)
HIPSPIRE_ADDRESS_SPACE(shared, Shared, "shared", 3)
HIPSPIRE_ADDRESS_SPACE(local, Local, "local", 5)
HIPSPIRE_ADDRESS_SPACE(constant, Constant, "const", 4)
#undef HIPSPIRE_ADDRESS_SPACE

#endif
