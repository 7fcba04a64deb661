#ifndef HIPSPIRE_DETAIL_IMPORT_H
#define HIPSPIRE_DETAIL_IMPORT_H

#include <hip/detail/qualifiers.h>

// Declares a device function whose result depends on its arguments alone, and which either the
// portable library or a variant in bitcode/ defines.
#define HIPSPIRE_PURE_FUNCTION extern "C" __device__ __attribute__((const))

#endif
