// A code object, or device IR, as text. NVRTC and `cucc -ptx` give this where programs expect PTX,
// which they keep as a C string.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hipspire::format {

std::string codeAsText(std::string_view code);

/// Nothing for an image that is no such text. It need not end in a zero unless it is one. Throws
/// InvalidImage for a damaged one.
std::optional<std::string> codeFromText(const char* image);

/// Whether an image is text with PTX's first directive in it, ours or real PTX.
bool looksLikePtx(const char* image);

}  // namespace hipspire::format
