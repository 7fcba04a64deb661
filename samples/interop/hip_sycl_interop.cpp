// A HIP program fills two matrices, and has SYCL multiply them in buffers, on the same stream.
#include <hip/hip_sycl_interop.h>

#include <vector>

#include "matrices.h"
#include "sycl_blas.h"

namespace {

using Matrix = sycl::buffer<float>;

void multiply(sycl::queue& queue, Matrix& a, Matrix& b, Matrix& product) {
#ifdef WITH_BLAS
  constexpr auto kAsItIs = onemath::transpose::nontrans;
  onemath::blas::row_major::gemm(queue, kAsItIs, kAsItIs, kOrder, kOrder, kOrder, 1.0f, a, kOrder,
                                 b, kOrder, 0.0f, product, kOrder);
#else
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor left(a, commands, sycl::read_only);
    const sycl::accessor right(b, commands, sycl::read_only);
    const sycl::accessor out(product, commands, sycl::write_only, sycl::no_init);
    commands.parallel_for(sycl::range(kOrder, kOrder), [=](sycl::item<2> at) {
      float sum = 0;
      for (int k = 0; k < kOrder; ++k) sum += left[at[0] * kOrder + k] * right[k * kOrder + at[1]];
      out[at.get_linear_id()] = sum;
    });
  });
#endif
}

Matrix bufferWith(sycl::queue& queue, const float* source) {
  Matrix buffer(kElements);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor out(buffer, commands, sycl::write_only, sycl::no_init);
    commands.parallel_for(kElements, [=](size_t i) { out[i] = source[i]; });
  });
  return buffer;
}

}  // namespace

int main() {
  hipStream_t stream = nullptr;
  checkHip(hipStreamCreate(&stream));
  float* const a = allocateMatrix();
  float* const b = allocateMatrix();
  fillMatrices(stream, a, b);

  std::vector<float> result(kElements);
  {
    sycl::queue queue = hipspire::toSycl(stream);
    Matrix left = bufferWith(queue, a);
    Matrix right = bufferWith(queue, b);
    Matrix product(result);
    multiply(queue, left, right, product);
  }  // The buffers wait for their work, and `product` writes itself back.

  for (float* matrix : {a, b}) checkHip(hipFree(matrix));
  checkHip(hipStreamDestroy(stream));
  return reportProduct("hip_sycl_interop", result.data());
}
