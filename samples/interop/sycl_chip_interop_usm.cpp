// A SYCL program runs HIP kernels on its own queue and in its own memory.
#include <hip/hip_sycl_interop.h>

#include "matrices.h"

namespace {

int multiplyInTurns(sycl::queue& queue) {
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

}  // namespace

int main() {
  sycl::queue queue(
      sycl::property_list{sycl::property::queue::in_order(),
                          sycl::ext::intel::property::queue::immediate_command_list()});
  const int status = multiplyInTurns(queue);
  // On Level Zero, HIP must let go of what it made in the context before SYCL destroys that.
  checkHip(hipDeviceReset());
  return status;
}
