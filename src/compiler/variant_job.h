// What the tools share that the runtime starts in the background, to build variants of a kernel.
#pragma once

#include <llvm/ADT/StringExtras.h>

#include <cstring>

#include "format/fat_binary.h"
#include "support/error.h"

namespace hipspire::compiler {

template <typename Plain>
Plain fromHexadecimal(const std::string& text, const char* option) {
  std::string bytes;
  Plain result;
  if (!llvm::tryGetFromHex(text, bytes) || bytes.size() != sizeof result)
    throw Error(Failure::InvalidValue, option, " needs ", sizeof result, " bytes");
  std::memcpy(&result, bytes.data(), sizeof result);
  return result;
}

/// Reads a fat binary whose record has one kernel, and drops the code of the others.
format::FatBinary readOneKernel(const std::string& path);

void storeVariants(const std::string& cacheKey, std::vector<format::ModuleImage> variants);

}  // namespace hipspire::compiler
