// What device code has of <stdio.h>, <stdlib.h>, <string.h>, <assert.h> and <time.h>.
#ifndef HIPSPIRE_DETAIL_C_LIBRARY_H
#define HIPSPIRE_DETAIL_C_LIBRARY_H

#include <hip/detail/qualifiers.h>

// Defined in the portable library.
extern "C" {
__device__ int printf(const char* __format, ...);
__device__ __attribute__((malloc)) void* malloc(__SIZE_TYPE__ __bytes);
__device__ void free(void* __memory);
__device__ __attribute__((noreturn, cold)) void __assert_fail(const char* __condition,
                                                              const char* __file, unsigned __line,
                                                              const char* __function);
__device__ long long __hipspire_clock();
}

HIPSPIRE_DEVICE __attribute__((noreturn)) void abort() { __builtin_trap(); }
HIPSPIRE_DEVICE long clock() { return __hipspire_clock(); }

HIPSPIRE_DEVICE void* memcpy(void* __target, const void* __source, __SIZE_TYPE__ __bytes) {
  return __builtin_memcpy(__target, __source, __bytes);
}
HIPSPIRE_DEVICE void* memset(void* __target, int __byte, __SIZE_TYPE__ __bytes) {
  return __builtin_memset(__target, __byte, __bytes);
}

// The most negative value is its own absolute value, as in CUDA.
HIPSPIRE_DEVICE int abs(int __x) { return __builtin_elementwise_abs(__x); }
HIPSPIRE_DEVICE long abs(long __x) { return __builtin_elementwise_abs(__x); }
HIPSPIRE_DEVICE long long abs(long long __x) { return __builtin_elementwise_abs(__x); }
HIPSPIRE_DEVICE long labs(long __x) { return abs(__x); }
HIPSPIRE_DEVICE long long llabs(long long __x) { return abs(__x); }

#endif
