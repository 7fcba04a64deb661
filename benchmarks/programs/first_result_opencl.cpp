// usage: bench_first_opencl DEVICE SOURCE BINARY
// What first_result.hip does, in raw OpenCL. The first run saves the binary that later ones load.

#include <iostream>

#include "harness/opencl.h"
#include "support/files.h"

using namespace hipspire;
using namespace hipspire::bench::opencl;

int main(int count, char** arguments) try {
  if (count != 4) throw std::runtime_error("wrong arguments; use ./dev bench");
  const Session session(arguments[1]);
  const bool isSaved = std::filesystem::exists(arguments[3]);
  const auto program = isSaved ? session.buildBinary(readFile(arguments[3]))
                               : session.buildSource(readFile(arguments[2]));
  const auto kernel = create(clReleaseKernel, clCreateKernel, program.get(), "increase");
  cl_uint value = 1;
  const cl_uint amount = 41;
  const size_t one = 1;
  const auto owner = session.allocate(sizeof value);
  cl_mem counter = owner.get();
  cl_command_queue queue = session.queue.get();
  require(
      clEnqueueWriteBuffer(queue, counter, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr),
      "write");
  require(clSetKernelArg(kernel.get(), 0, sizeof amount, &amount), "argument");
  require(clSetKernelArg(kernel.get(), 1, sizeof(void*), &counter), "argument");
  require(clEnqueueNDRangeKernel(queue, kernel.get(), 1, nullptr, &one, &one, 0, nullptr, nullptr),
          "launch");
  require(
      clEnqueueReadBuffer(queue, counter, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr),
      "read");
  if (!isSaved) writeFile(arguments[3], binaryOf(program.get()));
  return value == 42 ? 0 : 1;
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
