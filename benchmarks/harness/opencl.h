// Raw OpenCL for the baselines. Nothing here goes through Hipspire.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

namespace hipspire::bench::opencl {

template <typename Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

void require(cl_int status, const char* call);

/// Calls a function that returns a new object and stores its status through its last parameter.
template <typename Handle, typename Function, typename... Arguments>
Owned<Handle> create(cl_int (*release)(Handle), Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Handle handle = function(arguments..., &status);
  require(status, "creating an object");
  return {handle, release};
}

/// A device, found by its name, with a context and a queue.
struct Session {
  explicit Session(const std::string& deviceName);

  Owned<cl_program> buildSource(const std::string& source) const;
  Owned<cl_program> buildBinary(const std::string& binary) const;
  Owned<cl_mem> allocate(size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE) const;

  cl_device_id device;
  Owned<cl_context> context;
  Owned<cl_command_queue> queue;
};

std::string binaryOf(cl_program program);

}  // namespace hipspire::bench::opencl
