#include <type_traits>

#include "library/case_kernel.h"

namespace hipspire::test {
namespace {

template <typename Real>
__device__ Real normOf(Real x, Real y, Real z, bool reciprocal) {
  const Real values[] = {x, y, z};
  if constexpr (std::is_same_v<Real, float>) {
    return reciprocal ? rnormf(3, values) : normf(3, values);
  } else {
    return reciprocal ? rnorm(3, values) : norm(3, values);
  }
}

#define PTX(instruction, x)                                          \
  [&] {                                                              \
    float result = 0;                                                \
    asm(#instruction ".f32 %0, %1;" : "=f"(result) : "f"(float(x))); \
    return result;                                                   \
  }()

template <typename Real>
__device__ uint64_t mathCase(int line, int, const Operands& operands) {
  UNPACK(Real, operands);
  switch (line) {
#define ULPS(actual, ...) \
  case __LINE__:          \
    return toBits<Real>(actual);
#define ABSOLUTE ULPS
#include "library/math_cases.def"
    default:
      return 0;
  }
}

}  // namespace

CaseKernel floatMathKernel() { return caseKernel<mathCase<float>>; }
CaseKernel doubleMathKernel() { return caseKernel<mathCase<double>>; }

}  // namespace hipspire::test
