#pragma once

#include <map>

#include "backend/backend.h"

namespace hipspire::strict {

/// What a SPIR-V module offers and needs.
struct Reflection {
  std::map<std::string, std::vector<backend::Argument::Kind>> kernels;
  std::vector<std::string> importedFunctions;
};

/// Throws BuildFailed, with the validator's or the linker's words.
std::vector<uint32_t> validateAndLink(const std::vector<std::string_view>& modules);

/// For a valid module.
Reflection reflect(std::span<const uint32_t> words);

}  // namespace hipspire::strict
