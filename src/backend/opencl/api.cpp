#include "backend/opencl/api.h"

#include <algorithm>

#include "backend/common.h"
#include "support/shared_library.h"

namespace hipspire::backend::opencl {
namespace {

Api load() {
  const SharedLibrary library("libOpenCL.so.1");
  Api api{};
#define HIPSPIRE_BIND(name) library.bind(api.name, "cl" #name);
  HIPSPIRE_OPENCL_FUNCTIONS(HIPSPIRE_BIND)
#undef HIPSPIRE_BIND
  return api;
}

#define HIPSPIRE_STATUS(code, failure) {code, #code, Failure::failure}
constexpr Status kStatuses[] = {
    HIPSPIRE_STATUS(CL_DEVICE_NOT_AVAILABLE, DeviceLost),
    HIPSPIRE_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, OutOfMemory),
    HIPSPIRE_STATUS(CL_OUT_OF_HOST_MEMORY, OutOfMemory),
    HIPSPIRE_STATUS(CL_INVALID_BUFFER_SIZE, OutOfMemory),
    HIPSPIRE_STATUS(CL_OUT_OF_RESOURCES, OutOfResources),
    HIPSPIRE_STATUS(CL_INVALID_WORK_GROUP_SIZE, OutOfResources),
    HIPSPIRE_STATUS(CL_INVALID_WORK_ITEM_SIZE, OutOfResources),
    HIPSPIRE_STATUS(CL_INVALID_GLOBAL_WORK_SIZE, OutOfResources),
    HIPSPIRE_STATUS(CL_MEM_COPY_OVERLAP, InvalidValue),
    HIPSPIRE_STATUS(CL_INVALID_VALUE, InvalidValue),
    HIPSPIRE_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, LaunchFailed),
    HIPSPIRE_STATUS(CL_BUILD_PROGRAM_FAILURE, BuildFailed),
    HIPSPIRE_STATUS(CL_COMPILE_PROGRAM_FAILURE, BuildFailed),
    HIPSPIRE_STATUS(CL_LINK_PROGRAM_FAILURE, BuildFailed),
    HIPSPIRE_STATUS(CL_INVALID_BINARY, BuildFailed),
    HIPSPIRE_STATUS(CL_INVALID_BUILD_OPTIONS, BuildFailed),
    HIPSPIRE_STATUS(CL_INVALID_COMPILER_OPTIONS, BuildFailed),
    HIPSPIRE_STATUS(CL_INVALID_KERNEL_NAME, BuildFailed),
    HIPSPIRE_STATUS(CL_INVALID_ARG_INDEX, Driver),
    HIPSPIRE_STATUS(CL_INVALID_ARG_SIZE, Driver),
    HIPSPIRE_STATUS(CL_INVALID_ARG_VALUE, Driver),
    HIPSPIRE_STATUS(CL_INVALID_KERNEL_ARGS, Driver),
    HIPSPIRE_STATUS(CL_INVALID_COMMAND_QUEUE, Driver),
    HIPSPIRE_STATUS(CL_INVALID_OPERATION, Driver),
    HIPSPIRE_STATUS(CL_PLATFORM_NOT_FOUND_KHR, Driver),
};
#undef HIPSPIRE_STATUS

}  // namespace

const Api& cl() {
  static const Api api = load();
  return api;
}

std::string describe(cl_int status) { return nameIn(kStatuses, status); }

void fail(cl_int status, const char* action) {
  throw Error(failureIn(kStatuses, status), "OpenCL could not ", action, ": ", describe(status));
}

bool hasExtension(cl_device_id device, std::string_view extension) {
  const std::string all = queryText(cl().GetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  return std::ranges::count(split(all, ' '), extension) != 0;
}

}  // namespace hipspire::backend::opencl
