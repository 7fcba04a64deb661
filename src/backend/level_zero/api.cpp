#include "backend/level_zero/api.h"

#include "backend/common.h"
#include "support/shared_library.h"

namespace hipspire::backend::level_zero {
namespace {

Api load() {
  const SharedLibrary library("libze_loader.so.1");
  Api api{};
#define HIPSPIRE_BIND(name) library.bind(api.name, "ze" #name);
  HIPSPIRE_LEVEL_ZERO_FUNCTIONS(HIPSPIRE_BIND)
#undef HIPSPIRE_BIND
  if (const char* name = "zeCommandListHostSynchronize"; library.find(name) != nullptr) {
    library.bind(api.CommandListHostSynchronize, name);
  }
  return api;
}

#define HIPSPIRE_STATUS(name, failure) \
  {ZE_RESULT_ERROR_##name, "ZE_RESULT_ERROR_" #name, Failure::failure}
constexpr Status kStatuses[] = {
    HIPSPIRE_STATUS(DEVICE_LOST, DeviceLost),
    HIPSPIRE_STATUS(DEVICE_REQUIRES_RESET, DeviceLost),
    HIPSPIRE_STATUS(OUT_OF_HOST_MEMORY, OutOfMemory),
    HIPSPIRE_STATUS(OUT_OF_DEVICE_MEMORY, OutOfMemory),
    HIPSPIRE_STATUS(UNSUPPORTED_SIZE, OutOfMemory),
    HIPSPIRE_STATUS(INVALID_GROUP_SIZE_DIMENSION, OutOfResources),
    HIPSPIRE_STATUS(MODULE_BUILD_FAILURE, BuildFailed),
    HIPSPIRE_STATUS(MODULE_LINK_FAILURE, BuildFailed),
    HIPSPIRE_STATUS(INVALID_MODULE_UNLINKED, BuildFailed),
    HIPSPIRE_STATUS(INVALID_NATIVE_BINARY, BuildFailed),
    HIPSPIRE_STATUS(INVALID_KERNEL_NAME, BuildFailed),
    HIPSPIRE_STATUS(OVERLAPPING_REGIONS, InvalidValue),
    HIPSPIRE_STATUS(INVALID_ARGUMENT, InvalidValue),
    HIPSPIRE_STATUS(UNSUPPORTED_FEATURE, NotSupported),
    HIPSPIRE_STATUS(INVALID_KERNEL_ARGUMENT_INDEX, Driver),
    HIPSPIRE_STATUS(INVALID_KERNEL_ARGUMENT_SIZE, Driver),
    HIPSPIRE_STATUS(HANDLE_OBJECT_IN_USE, Driver),
    HIPSPIRE_STATUS(UNINITIALIZED, Driver),
    HIPSPIRE_STATUS(UNKNOWN, Driver),
};
#undef HIPSPIRE_STATUS

}  // namespace

const Api& ze() {
  static const Api api = load();
  return api;
}

std::string describe(ze_result_t result) { return nameIn(kStatuses, result); }

void fail(ze_result_t result, const char* action) {
  throw Error(failureIn(kStatuses, result), "Level Zero could not ", action, ": ",
              describe(result));
}

}  // namespace hipspire::backend::level_zero
