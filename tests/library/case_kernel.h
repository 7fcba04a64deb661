// The device's side of cases.h.
#pragma once

#include <hip/hip_runtime.h>

#include "library/cases.h"

namespace hipspire::test {

template <uint64_t (*evaluate)(int, int, const Operands&)>
__global__ void caseKernel(int line, int variant, const Operands* operands, uint64_t* results,
                           int count) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < count) results[i] = evaluate(line, variant, operands[i]);
}

}  // namespace hipspire::test

#define EXACT(T, actual, expected) \
  case __LINE__: {                 \
    UNPACK(T, operands);           \
    return toBits(actual);         \
  }

#define PASTE(left, right) left##right
#define IN_MODES(T, name, arguments, expected)     \
  EXACT(T,                                         \
        variant == 0   ? PASTE(name, rn) arguments \
        : variant == 1 ? PASTE(name, rz) arguments \
        : variant == 2 ? PASTE(name, ru) arguments \
                       : PASTE(name, rd) arguments, )
