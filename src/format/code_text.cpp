#include "format/code_text.h"

#include <charconv>
#include <cstring>

#include "support/error.h"

namespace hipspire::format {
namespace {

constexpr std::string_view kFirstLine = "// Hipspire code as text, version 1";
/// Tools read these directives, and some rewrite them. The code follows in comments.
constexpr std::string_view kDirectives = "\n.version 8.4\n.target sm_70\n.address_size 64\n";
constexpr std::string_view kDataLine = "\n//# ";
constexpr std::string_view kLastLine = "\n// end";
constexpr size_t kBytesPerLine = 48;

[[noreturn]] void reject(const char* problem) {
  throw Error(Failure::InvalidImage, "the text from NVRTC is ", problem);
}

}  // namespace

std::string codeAsText(std::string_view code) {
  std::string text = concat(kFirstLine, kDirectives);
  for (size_t at = 0; const unsigned char byte : code) {
    if (at++ % kBytesPerLine == 0) text += kDataLine;
    text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  }
  return text.append(kLastLine) + "\n";
}

std::optional<std::string> codeFromText(const char* image) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (std::strncmp(image, kByteOrderMark.data(), kByteOrderMark.size()) == 0) image += 3;
  if (std::strncmp(image, kFirstLine.data(), kFirstLine.size()) != 0) return std::nullopt;
  std::string_view text = image;
  if (text.find(kLastLine) == std::string_view::npos) reject("cut off");
  std::string code;
  for (size_t line = 0; (line = text.find(kDataLine)) != std::string_view::npos;) {
    text.remove_prefix(line + kDataLine.size());
    for (; text.size() >= 2 && text[0] != '\r' && text[0] != '\n'; text.remove_prefix(2)) {
      unsigned char byte = 0;
      if (std::from_chars(text.data(), text.data() + 2, byte, 16).ptr != text.data() + 2) {
        reject("damaged");
      }
      code += static_cast<char>(byte);
    }
  }
  return code;
}

bool looksLikePtx(const char* image) { return std::strstr(image, ".version") != nullptr; }

}  // namespace hipspire::format
