// NPP's element-wise arithmetic, which Eigen's GPU module computes its scalars with.

#include "libraries/common/launch.h"
#include "libraries/common/status.h"
// After HIP's headers, so that a stream has the type that it has in the rest of the library.
#include <npps_arithmetic_and_logical_operations.h>

namespace hipspire::math {
namespace {

enum class Operation { Add, Sub, Mul, Div };

template <typename Real>
struct Work {
  Operation operation;
  const Real* left;
  const Real* right;  ///< null for the constant
  Real constant;
  Real* result;
  Index length;
};

template <typename Real>
__global__ void combine(Work<Real> work) {
  const Index i = threadNumber();
  if (i >= work.length) return;
  const Real x = work.left[i];
  const Real y = work.right != nullptr ? work.right[i] : work.constant;
  work.result[i] = work.operation == Operation::Add   ? x + y
                   : work.operation == Operation::Sub ? x - y
                   : work.operation == Operation::Mul ? x * y
                                                      : x / y;
}

template <typename Real>
NppStatus run(const Work<Real>& work, hipStream_t stream) try {
  if (work.left == nullptr || work.result == nullptr) return NPP_NULL_POINTER_ERROR;
  if (work.length < 0) return NPP_SIZE_ERROR;
  launchThreads(stream, combine<Real>, work.length, work);
  return NPP_SUCCESS;
} catch (...) {
  reportFailure({}, "NPP's arithmetic");
  return NPP_CUDA_KERNEL_EXECUTION_ERROR;
}

}  // namespace

#define DEFINE(Name, bits)                                                                       \
  HIPSPIRE_ENTRY NppStatus npps##Name##_##bits##_Ctx(const Npp##bits* pSrc1,                     \
                                                     const Npp##bits* pSrc2, Npp##bits* pDst,    \
                                                     size_t nLength, NppStreamContext context) { \
    if (pSrc1 == nullptr) return NPP_NULL_POINTER_ERROR;                                         \
    return run<Npp##bits>({Operation::Name, pSrc2, pSrc1, 0, pDst, Index(nLength)},              \
                          context.hStream);                                                      \
  }                                                                                              \
  HIPSPIRE_ENTRY NppStatus npps##Name##C_##bits##_Ctx(const Npp##bits* pSrc, Npp##bits nValue,   \
                                                      Npp##bits* pDst, size_t nLength,           \
                                                      NppStreamContext context) {                \
    return run<Npp##bits>({Operation::Name, pSrc, nullptr, nValue, pDst, Index(nLength)},        \
                          context.hStream);                                                      \
  }
HIPSPIRE_NPP_OPERATIONS(DEFINE)

}  // namespace hipspire::math
