// Where CUDA's kernel language differs from HIP's.
#ifndef HIPSPIRE_CUDA_DEVICE_H
#define HIPSPIRE_CUDA_DEVICE_H

#include <ctype.h>
#include <limits.h>

#include <hip/hip_runtime.h>
#include <hipspire/cuda/addresses.h>
#include <hipspire/cuda/dpx.h>
#include <hipspire/cuda/host_math.h>
#include <utility>

// It only spares a copy of the argument.
#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
#define __grid_constant__ __attribute__((annotate("hipspire.grid_constant")))
#else
#define __grid_constant__
#endif
#define __maxnreg__(count)
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define __inline_hint__

// Denormals are never flushed, which is all that sets these apart.
#define __fmaf_ieee_rd __fmaf_rd
#define __fmaf_ieee_rn __fmaf_rn
#define __fmaf_ieee_ru __fmaf_ru
#define __fmaf_ieee_rz __fmaf_rz

/// What nvcc makes of assert.
extern "C" [[noreturn]] HIPSPIRE_DEVICE void __assertfail(const void* condition, const void* file,
                                                          unsigned line, const void* function,
                                                          size_t /*letterBytes*/) {
  __assert_fail((const char*)condition, (const char*)file, line, (const char*)function);
}

HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE double fdivide(double x, double y) { return x / y; }
/// Without a debugger, a breakpoint ends the kernel.
HIPSPIRE_DEVICE void __brkpt() { __trap(); }

// A set of lanes has 32 bits in CUDA and 64 in HIP, which shows in ~, sizeof and overloads.
HIPSPIRE_DEVICE unsigned __hipspire_cuda_activemask() { return (unsigned)__activemask(); }
HIPSPIRE_DEVICE unsigned __hipspire_cuda_ballot(int predicate) {
  return (unsigned)__ballot(predicate);
}
HIPSPIRE_DEVICE unsigned __hipspire_cuda_ballot_sync(unsigned mask, int predicate) {
  return (unsigned)__ballot_sync(mask, predicate);
}
template <typename T>
HIPSPIRE_DEVICE unsigned __hipspire_cuda_match_any_sync(unsigned mask, T value) {
  return (unsigned)__match_any_sync(mask, value);
}
template <typename T>
HIPSPIRE_DEVICE unsigned __hipspire_cuda_match_all_sync(unsigned mask, T value, int* predicate) {
  return (unsigned)__match_all_sync(mask, value, predicate);
}

#define __activemask __hipspire_cuda_activemask
#define __ballot __hipspire_cuda_ballot
#define __ballot_sync __hipspire_cuda_ballot_sync
#define __match_any_sync __hipspire_cuda_match_any_sync
#define __match_all_sync __hipspire_cuda_match_all_sync

#endif
