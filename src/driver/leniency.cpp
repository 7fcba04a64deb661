#include "driver/leniency.h"

#include <algorithm>
#include <functional>
#include <iterator>

#include "driver/messages.h"
#include "driver/respellings.h"
#include "driver/stages.h"
#include "support/text.h"

namespace hipspire::driver {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// Whether the message may be about a standard header that the vendors' headers happen to include.
bool lacksStandardHeader(std::string_view message) {
  constexpr std::string_view kSigns[] = {"in namespace 'std",
                                         "undefined template 'std::", "incomplete type 'std::"};
  return std::ranges::any_of(
      kSigns, [&](std::string_view sign) { return message.find(sign) != std::string_view::npos; });
}

Remark locate(const Message& message, StringRef text) {
  StringRef rest = text;
  for (size_t line = 1; line < message.line; ++line) rest = rest.substr(rest.find('\n')).substr(1);
  rest = rest.substr(message.column - 1);
  return {message.text, text.drop_back(rest.size()), rest};
}

/// Makes those edits that lie in the text, each once: both passes, and every instance of a
/// template, report the same place.
std::string edited(StringRef text, Edits edits) {
  const auto key = [](const Edit& edit) { return std::pair(edit.piece.data(), edit.replacement); };
  std::ranges::sort(edits, {}, key);
  edits.erase(std::ranges::unique(edits, {}, key).begin(), edits.end());
  std::string result;
  const char* done = text.begin();
  for (const auto& [piece, replacement] : edits) {
    if (std::less()(piece.begin(), done) || std::less()(text.end(), piece.end())) continue;
    result.append(done, piece.begin()) += replacement;
    done = piece.end();
  }
  return result.append(done, text.end());
}

}  // namespace

bool Leniency::adaptTo(std::string_view messages) {
  const bool includedMore = includesMore_;
  const auto remarkOf = [&](const Message& message) {
    std::error_code ignored;
    const std::string file = fs::canonical(message.file, ignored);
    // Clang's option cannot name a file with a semicolon.
    if (!fs::is_regular_file(file, ignored) || file.find(';') != std::string::npos) return Remark();
    if (!copies_.contains(file)) copies_[file].text = readFile(file);
    return locate(message, copies_[file].text);
  };
  Edits edits;
  for (const auto& [error, note] : errorsIn(messages)) {
    includesMore_ |= lacksStandardHeader(error.text);
    std::ranges::move(respell(remarkOf(error), remarkOf(note)), std::back_inserter(edits));
  }
  for (auto& [file, copy] : copies_) {
    std::string text = edited(copy.text, edits);
    if (text == copy.text) continue;
    if (!folder_) folder_.emplace();
    copy = {std::move(text), *folder_ / concat(copiesWritten_++)};
    writeFile(copy.path, copy.text);
  }
  return !edits.empty() || includesMore_ != includedMore;
}

Command Leniency::flags() const {
  Command flags;
  if (includesMore_) flags += {"-include", "hip/detail/implied_headers.h"};
  if (folder_) flags += {"-include", "hip/detail/respellings.h"};
  for (const auto& [file, copy] : copies_) {
    if (!copy.path.empty()) flags += {"-Xclang", "-remap-file", "-Xclang", file + ";" + copy.path};
  }
  return flags;
}

}  // namespace hipspire::driver
