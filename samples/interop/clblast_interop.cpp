// A HIP program fills two matrices, and has CLBlast, an OpenCL library, multiply them in place on
// the same stream.
#define CL_TARGET_OPENCL_VERSION 300
#include <clblast_c.h>
#include <hip/hip_interop.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "matrices.h"

namespace {

void checkOpenCl(int status, const char* action) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "cannot %s: status %d\n", action, status);
  std::exit(EXIT_FAILURE);
}

/// A buffer that is made from shared virtual memory is that memory.
cl_mem bufferOver(cl_context context, float* matrix) {
  cl_int status = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, kBytes, matrix, &status);
  checkOpenCl(status, "make a buffer");
  return buffer;
}

}  // namespace

int main() {
  if (const char* backend = hipGetBackendName(); backend && std::string_view(backend) != "opencl") {
    std::puts("clblast_interop: skipped, because CLBlast needs the opencl backend");
    return 77;
  }
  hipStream_t stream = nullptr;
  checkHip(hipStreamCreate(&stream));
  uintptr_t handles[hipspireMostHandles];
  checkHip(hipGetBackendNativeHandles(reinterpret_cast<uintptr_t>(stream), handles, nullptr));
  auto* const context = reinterpret_cast<cl_context>(handles[hipspireHandleContext]);
  auto* queue = reinterpret_cast<cl_command_queue>(handles[hipspireHandleQueue]);

  float* const a = allocateMatrix();
  float* const b = allocateMatrix();
  float* const product = allocateMatrix();
  const cl_mem buffers[] = {bufferOver(context, a), bufferOver(context, b),
                            bufferOver(context, product)};

  // There is one queue, so nothing need wait in between.
  fillMatrices(stream, a, b);
  checkHip(hipMemsetAsync(product, 0, kBytes, stream));
  checkOpenCl(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, kOrder,
                           kOrder, kOrder, 1, buffers[0], 0, kOrder, buffers[1], 0, kOrder, 0,
                           buffers[2], 0, kOrder, &queue, nullptr),
              "multiply");
  std::vector<float> result(kElements);
  checkHip(hipMemcpyAsync(result.data(), product, kBytes, hipMemcpyDeviceToHost, stream));
  checkHip(hipStreamSynchronize(stream));

  CLBlastClearCache();
  for (cl_mem buffer : buffers) clReleaseMemObject(buffer);
  for (float* matrix : {a, b, product}) checkHip(hipFree(matrix));
  checkHip(hipStreamDestroy(stream));
  return reportProduct("clblast_interop", result.data());
}
