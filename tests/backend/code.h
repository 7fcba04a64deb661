// The compiled forms of this folder's OpenCL C files.
#pragma once

#include <string_view>

namespace hipspire::test {

std::string_view kernelsSpirv();
std::string_view kernelsPtx();
std::string_view importerSpirv();
std::string_view exporterSpirv();

}  // namespace hipspire::test
