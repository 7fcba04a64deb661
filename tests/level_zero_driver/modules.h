#pragma once

#include "level_zero_driver/driver.h"
#include "level_zero_driver/reflection.h"

namespace hipspire::strict {

struct Module : Object {
  Module(std::shared_ptr<Object> context, ze_device_handle_t device)
      : Object("module", std::move(context)), device(device) {}

  ze_device_handle_t device;
  std::vector<uint32_t> words;
  Reflection reflection;
  bool wideOffsets = false;
};

struct Kernel : Object {
  struct Parameter {
    backend::Argument::Kind kind;
    size_t size = 0;  ///< zero until it is set
    std::string value;
  };

  explicit Kernel(std::shared_ptr<Object> module) : Object("kernel", std::move(module)) {}

  std::unique_ptr<backend::Kernel> code;
  std::vector<Parameter> parameters;
  std::optional<Extent> groupSize;
  ze_kernel_indirect_access_flags_t indirectAccess = 0;
};

}  // namespace hipspire::strict
