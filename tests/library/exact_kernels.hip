#include "library/case_kernel.h"

namespace hipspire::test {
namespace {

__device__ uint64_t integerCase(int line, int, const Operands& operands) {
  switch (line) {
#include "library/integer_cases.def"
    default:
      return 0;
  }
}

__device__ uint64_t roundingCase(int line, int variant, const Operands& operands) {
  switch (line) {
#include "library/rounding_cases.def"
    default:
      return 0;
  }
}

}  // namespace

CaseKernel integerKernel() { return caseKernel<integerCase>; }
CaseKernel roundingKernel() { return caseKernel<roundingCase>; }

}  // namespace hipspire::test
