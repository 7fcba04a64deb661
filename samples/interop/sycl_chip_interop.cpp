// A SYCL program starts HIP on its own queue, with the C calls, and orders the two by events.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <hip/hip_interop.h>

#include <sycl/sycl.hpp>
#include <vector>

#include "matrices.h"

int main() {
  constexpr sycl::backend kOpenCl = sycl::backend::opencl;
  sycl::queue queue(
      [](const sycl::device& device) { return device.get_backend() == kOpenCl ? 1 : -1; });
  const cl_context context = sycl::get_native<kOpenCl>(queue.get_context());
  const cl_command_queue nativeQueue = sycl::get_native<kOpenCl>(queue);
  const uintptr_t handles[] = {
      reinterpret_cast<uintptr_t>(sycl::get_native<kOpenCl>(queue.get_device().get_platform())),
      reinterpret_cast<uintptr_t>(sycl::get_native<kOpenCl>(queue.get_device())),
      reinterpret_cast<uintptr_t>(context), reinterpret_cast<uintptr_t>(nativeQueue)};
  checkHip(hipInitFromNativeHandles(handles, 4));
  // SYCL gave these a reference, and HIP has taken its own.
  clReleaseCommandQueue(nativeQueue);
  clReleaseContext(context);

  float* const a = allocateMatrix();
  float* const b = allocateMatrix();
  float* const product = allocateMatrix();
  fillMatrices(nullptr, a, b);
  multiplyMatrices(nullptr, a, b, product);
  hipEvent_t multiplied = nullptr;
  checkHip(hipEventCreate(&multiplied));
  checkHip(hipEventRecord(multiplied, nullptr));

  // SYCL's queue is out of order, so its copy names what it waits for.
  const sycl::event ready = sycl::make_event<kOpenCl>(
      {static_cast<cl_event>(hipGetNativeEventFromHipEvent(multiplied))}, queue.get_context());
  std::vector<float> result(kElements);
  queue.memcpy(result.data(), product, kBytes, ready).wait_and_throw();

  checkHip(hipEventDestroy(multiplied));
  for (float* matrix : {a, b, product}) checkHip(hipFree(matrix));
  return reportProduct("sycl_chip_interop", result.data());
}
