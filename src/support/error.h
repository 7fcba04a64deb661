#pragma once

#include <stdexcept>

#include "support/text.h"

namespace hipspire {

/// What went wrong, in terms that the layers below HIP share.
enum class Failure {
  InvalidValue,
  InvalidSetting,
  NotSupported,
  OutOfMemory,
  OutOfResources,  ///< a launch needs more than the device has
  InvalidImage,    ///< a fat binary or SPIR-V module is damaged or too new
  BuildFailed,
  LaunchFailed,  ///< a kernel trapped, or the driver failed work that it had accepted
  AssertionFailed,
  IllegalAddress,
  DeviceLost,
  System,  ///< a file, a process or a library
  Driver,  ///< any other error of a driver
};

/// The exception of the layers below HIP. Its message names the cause and is shown to users.
class Error : public std::runtime_error {
 public:
  template <typename... Parts>
  explicit Error(Failure failure, const Parts&... message)
      : std::runtime_error(concat(message...)), failure_(failure) {}

  Failure failure() const { return failure_; }

 private:
  Failure failure_;
};

}  // namespace hipspire
