#include "spirv/validate.h"

#include <spirv-tools/libspirv.hpp>

#include "spirv/module.h"

namespace hipspire::spirv {

std::string validationErrors(std::string_view binary) {
  std::string errors;
  // The OpenCL environments would reject 64-bit atomics, which devices add by extension.
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_3);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                               const char* message) { errors += message; });
  return tools.Validate(toWords(binary)) ? "" : errors;
}

}  // namespace hipspire::spirv
