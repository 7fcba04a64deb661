#pragma once

#include <string>
#include <string_view>

namespace hipspire::spirv {

/// What spirv-val finds wrong with a module; empty if it is valid.
std::string validationErrors(std::string_view binary);

}  // namespace hipspire::spirv
