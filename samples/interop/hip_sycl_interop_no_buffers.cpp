// A HIP program fills two matrices, and has SYCL multiply them in HIP's memory, on the same stream.
#include <hip/hip_sycl_interop.h>

#include <vector>

#include "matrices.h"
#include "sycl_blas.h"

namespace {

sycl::event multiply(sycl::queue& queue, const float* a, const float* b, float* product) {
#ifdef WITH_BLAS
  constexpr auto kAsItIs = onemath::transpose::nontrans;
  // The library may work outside the queue, where only an event keeps it behind HIP's kernels.
  return onemath::blas::row_major::gemm(queue, kAsItIs, kAsItIs, kOrder, kOrder, kOrder, 1.0f, a,
                                        kOrder, b, kOrder, 0.0f, product, kOrder,
                                        {queue.single_task([] {})});
#else
  return queue.parallel_for(kElements, [=](size_t i) {
    const float* const row = a + i / kOrder * kOrder;
    const float* const column = b + i % kOrder;
    product[i] = 0;
    for (int k = 0; k < kOrder; ++k) product[i] += row[k] * column[k * kOrder];
  });
#endif
}

}  // namespace

int main() {
  hipStream_t stream = nullptr;
  checkHip(hipStreamCreate(&stream));
  float* const a = allocateMatrix();
  float* const b = allocateMatrix();
  float* const product = allocateMatrix();
  std::vector<float> result(kElements);
  {
    sycl::queue queue = hipspire::toSycl(stream);
    fillMatrices(stream, a, b);
    multiply(queue, a, b, product).wait_and_throw();
    checkHip(hipMemcpyAsync(result.data(), product, kBytes, hipMemcpyDeviceToHost, stream));
    checkHip(hipStreamSynchronize(stream));
  }
  for (float* matrix : {a, b, product}) checkHip(hipFree(matrix));
  checkHip(hipStreamDestroy(stream));
  return reportProduct("hip_sycl_interop_no_buffers", result.data());
}
