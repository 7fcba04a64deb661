#include "driver/leniency.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <ranges>
#include <vector>

#include "driver/messages.h"
#include "driver/stages.h"
#include "support/text.h"

namespace hipspire::driver {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;
using Groups = llvm::SmallVector<StringRef>;

/// Replaces a piece of the text, which may be empty. No edit adds or removes a line.
struct Edit {
  StringRef piece;
  std::string replacement;
};
using Edits = std::vector<Edit>;

/// Where an error is.
struct Place {
  StringRef statement;  ///< from the last semicolon before it
  StringRef rest;       ///< from the error on
};

/// Empty if there is no match.
Groups match(const char* pattern, StringRef text) {
  constexpr size_t kReach = 20000;
  Groups groups;
  llvm::Regex(pattern).match(text.take_front(kReach), &groups);
  return groups;
}

/// `__shared__ alignas(16) float x`: C's keyword may stand among the specifiers.
Edits moveAlignment(const Place& place) {
  if (!place.rest.starts_with("alignas")) return {};
  return {{place.rest.take_front(1), "_A"}};
}

/// `kernel << <grid, block >> > ()`, as some editors format it.
Edits joinChevrons(const Place& place) {
  const Groups launch = match("(<[ \t]*<[ \t]*<)([^;]*)", place.statement);
  if (launch.empty() || launch[1].begin() > place.rest.begin()) return {};
  const StringRef opening = launch[1];
  const Groups end = match("(>[ \t]*>[ \t]*>)[[:space:]]*\\(", launch[2]);
  if (end.empty() || opening.size() + end[1].size() == 6) return {};
  return {{opening, "<<<"}, {end[1], ">>>"}};
}

/// `"r"(a) "r"(b)` among the operands of an asm statement.
Edits separateOperands(const Place& place) {
  if (match("^\"[=+]?[a-z]\"[ \t]*\\(", place.rest).empty()) return {};
  return {{place.rest.take_front(0), ", "}};
}

/// nvcc runs no constructor or destructor of a shared variable. The declaration becomes that of a
/// pointer, which only carries the type, and the name becomes a constant reference to raw room.
Edits skipConstruction(const Place& place) {
  const Groups declarator =
      match("^([[:alnum:]_]+)([[:space:]]*\\[[^];]*\\])*[[:space:]]*(,[^;={}]*)?(;)", place.rest);
  if (declarator.empty() || declarator[1].starts_with("__hipspire")) return {};
  const std::string name = declarator[1].str();
  return {{declarator[1], concat("(*__hipspire_like_", name, ")")},
          {declarator[4].drop_front(), concat(" HIPSPIRE_UNCONSTRUCTED(", name, ");")}};
}

Edits addTemplateKeyword(const Place& place) {
  const Groups name = match("^(\\.|->|::)?([[:alnum:]_]+)[[:space:]]*<", place.rest);
  if (name.empty()) return {};
  return {{name[2].take_front(0), "template "}};
}

/// `Traits<T>::function<N>(x)` or `object.function<N>(x)`, which clang took for two comparisons.
Edits addTemplateKeywordInCall(const Place& place) {
  const Groups name = match("^([^;()]*::)?([[:alnum:]_]+)[ \t]*<[^;()]*>[ \t]*\\(", place.rest);
  if (name.empty()) return {};
  return {{name[2].take_front(0), "template "}};
}

Edits addTypenameKeyword(const Place& place) {
  if (match("^[[:alnum:]_:]+[ \t]*(<|::)", place.rest).empty()) return {};
  return {{place.rest.take_front(0), "typename "}};
}

struct Rule {
  std::string_view message;  ///< a part of clang's
  Edits (*edit)(const Place&);
};

constexpr Rule kRules[] = {
    {"an attribute list cannot appear here", moveAlignment},
    {"'alignas' attribute cannot be applied to types", moveAlignment},
    {"misplaced attributes", moveAlignment},
    {"expected ", joinChevrons},
    {"expected ')'", separateOperands},
    {"initialization is not supported for __shared__ variables", skipConstruction},
    {"as a dependent template name", addTemplateKeyword},
    {"missing 'template' keyword", addTemplateKeyword},
    {"reference to overloaded function could not be resolved", addTemplateKeywordInCall},
    {"reference to non-static member function must be called", addTemplateKeywordInCall},
    {"missing 'typename'", addTypenameKeyword},
};

/// Whether the message may be about a standard header that the vendors' headers happen to include.
bool lacksStandardHeader(std::string_view message) {
  constexpr std::string_view kSigns[] = {"in namespace 'std",
                                         "undefined template 'std::", "incomplete type 'std::"};
  return std::ranges::any_of(
      kSigns, [&](std::string_view sign) { return message.find(sign) != std::string_view::npos; });
}

Edits editsFor(const ErrorMessage& error, StringRef text) {
  StringRef rest = text;
  for (size_t line = 1; line < error.line && !rest.empty(); ++line) rest = rest.split('\n').second;
  rest = rest.substr(error.column - 1);
  if (rest.empty()) return {};
  const Place place{text.substr(text.drop_back(rest.size()).rfind(';') + 1), rest};
  for (const Rule& rule : kRules) {
    if (error.text.find(rule.message) == std::string::npos) continue;
    if (Edits edits = rule.edit(place); !edits.empty()) return edits;
  }
  return {};
}

/// Both passes, and every instance of a template, report the same place.
std::string edited(StringRef text, Edits edits) {
  const auto key = [](const Edit& edit) { return std::pair(edit.piece.data(), edit.replacement); };
  std::ranges::sort(edits, {}, key);
  edits.erase(std::ranges::unique(edits, {}, key).begin(), edits.end());
  std::string result;
  const char* done = text.begin();
  for (const auto& [piece, replacement] : edits) {
    if (piece.begin() < done) continue;
    result.append(done, piece.begin()) += replacement;
    done = piece.end();
  }
  return result.append(done, text.end());
}

}  // namespace

bool Leniency::adaptTo(std::string_view messages) {
  const bool includedMore = includesMore_;
  std::map<std::string, Edits> edits;
  for (const ErrorMessage& error : errorsIn(messages)) {
    includesMore_ |= lacksStandardHeader(error.text);
    std::error_code ignored;
    const std::string file = fs::canonical(error.file, ignored);
    // Clang's option cannot name a file with a semicolon.
    if (!fs::is_regular_file(file, ignored) || file.find(';') != std::string::npos) continue;
    if (!copies_.contains(file)) copies_[file].text = readFile(file);
    for (const Edit& edit : editsFor(error, copies_[file].text)) edits[file].push_back(edit);
  }
  for (const auto& [file, ofFile] : edits) {
    if (!folder_) folder_.emplace();
    Copy& copy = copies_[file];
    copy = {edited(copy.text, ofFile), *folder_ / concat(copiesWritten_++)};
    writeFile(copy.path, copy.text);
  }
  return !edits.empty() || includesMore_ != includedMore;
}

Command Leniency::flags() const {
  Command flags;
  if (includesMore_) flags += {"-include", "hip/detail/implied_headers.h"};
  if (folder_) flags += {"-include", "hip/detail/unconstructed.h"};
  for (const auto& [file, copy] : copies_) {
    if (!copy.path.empty()) flags += {"-Xclang", "-remap-file", "-Xclang", file + ";" + copy.path};
  }
  return flags;
}

}  // namespace hipspire::driver
