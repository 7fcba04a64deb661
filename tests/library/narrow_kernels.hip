#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#include "library/case_kernel.h"

namespace hipspire::test {
namespace {

__host__ __device__ uint64_t halfCase(int line, int variant, const Operands& operands) {
  using Scalar = __half;
  using Pair = __half2;
  switch (line) {
#define NAME(before, after) before##half##after
#include "library/narrow_cases.def"
#undef NAME
    default:
      return 0;
  }
}

__host__ __device__ uint64_t bfloat16Case(int line, int variant, const Operands& operands) {
  using Scalar = __hip_bfloat16;
  using Pair = __hip_bfloat162;
  switch (line) {
#define NAME(before, after) before##bfloat16##after
#include "library/narrow_cases.def"
    default:
      return 0;
  }
}

}  // namespace

CaseKernel halfKernel() { return caseKernel<halfCase>; }
CaseKernel bfloat16Kernel() { return caseKernel<bfloat16Case>; }

uint64_t halfCaseOnHost(int line, int variant, const Operands& operands) {
  return halfCase(line, variant, operands);
}
uint64_t bfloat16CaseOnHost(int line, int variant, const Operands& operands) {
  return bfloat16Case(line, variant, operands);
}

}  // namespace hipspire::test
