// A SYCL program runs HIP kernels on its own queue and in its own memory.
#include <hip/hip_sycl_interop.h>

#include "matrices.h"

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  const hipspire::OwnedStream stream = hipspire::toHip(queue);

  float* const a = sycl::malloc_device<float>(kElements, queue);
  float* const b = sycl::malloc_device<float>(kElements, queue);
  float* const product = sycl::malloc_shared<float>(kElements, queue);

  // There is one queue, so nothing need wait in between.
  fillMatrices(stream, a, b);
  queue.parallel_for(kElements, [=](size_t i) { a[i] *= 2; });
  multiplyMatrices(stream, a, b, product);
  queue.parallel_for(kElements, [=](size_t i) { product[i] /= 2; });
  checkHip(hipStreamSynchronize(stream));

  const int status = reportProduct("sycl_chip_interop_usm", product);
  for (float* matrix : {a, b, product}) sycl::free(matrix, queue);
  return status;
}
