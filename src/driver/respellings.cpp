// Each rule looks at the text too, because a message's place can be that of a macro's use.

#include "driver/respellings.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "support/text.h"

namespace hipspire::driver {
namespace {

using llvm::StringRef;
using Groups = llvm::SmallVector<StringRef>;

/// Empty if there is no match.
Groups match(const char* pattern, StringRef text) {
  constexpr size_t kReach = 20000;
  Groups groups;
  llvm::Regex(pattern).match(text.take_front(kReach), &groups);
  return groups;
}

/// The text before the place, from the last of these characters.
StringRef since(const Remark& remark, StringRef characters) {
  return remark.before.substr(remark.before.find_last_of(characters) + 1);
}

StringRef untilEnd(StringRef start, const Remark& remark) {
  return {start.begin(), static_cast<size_t>(remark.rest.end() - start.begin())};
}

StringRef statementOf(const Remark& remark) {
  return untilEnd(since(remark, ";{}"), remark).split(';').first;
}

Edit insertBefore(StringRef text, std::string words) {
  return {text.take_front(0), std::move(words)};
}

bool isInName(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

/// Puts the qualifiers before a function's name, and before the scopes of that name.
Edit qualify(const Remark& name, StringRef qualifiers) {
  StringRef before = name.before;
  while (before.rtrim().ends_with("::")) {
    before = before.rtrim().drop_back(2).rtrim();
    for (int depth = 0; !before.empty() && (depth > 0 || before.back() == '>');
         before = before.drop_back()) {
      depth += static_cast<int>(before.back() == '>') - static_cast<int>(before.back() == '<');
    }
    while (!before.empty() && isInName(before.back())) before = before.drop_back();
  }
  return {{before.end(), 0}, concat(" ", qualifiers.str(), " ")};
}

/// Whether the place is the name that the error quotes first, and not a macro that holds it.
bool isAtName(const Remark& place, const Remark& error) {
  const Groups name = match("'(~?[[:alnum:]_]+)", error.text);
  return !name.empty() && place.rest.starts_with(name[1]);
}

/// nvcc gives a function the qualifiers of all its declarations.
Edits uniteQualifiers(const Remark& error, const Remark& note) {
  const Groups kinds = match("^(.*) function '.*' cannot overload (.*) function '", error.text);
  if (kinds.empty()) return {};
  const StringRef united = error.text.contains("__global__") ? "__global__" : "__host__ __device__";
  Edits edits;
  for (const auto& [place, kind] : {std::pair(error, kinds[1]), std::pair(note, kinds[2])}) {
    if (kind == united) continue;
    if (!isAtName(place, error) || since(place, ";{}").contains(united)) return {};
    edits.push_back(qualify(place, united));
  }
  return edits;
}

/// A member that is `__device__` in only one of its class and its definition.
Edits qualifyMember(const Remark& error, const Remark& note) {
  if (note.text != "member declaration nearly matches") return {};
  const Remark& bare = since(error, ";{}").contains("__device__") ? note : error;
  if (since(error, ";{}").contains("__device__") == since(note, ";{}").contains("__device__") ||
      !isAtName(bare, error)) {
    return {};
  }
  return {qualify(bare, "__device__")};
}

/// `template void kernel<int>(int*);`
Edits qualifyInstance(const Remark& error, const Remark& note) {
  const char* pattern = "__global__|(__host__|__device__)([[:space:]]+(__host__|__device__))?";
  const Groups qualifiers = match(pattern, since(note, ";{}"));
  if (!note.text.contains("target attributes do not match") || qualifiers.empty() ||
      qualifiers[0].contains('\n') || !match(pattern, since(error, ";{}")).empty()) {
    return {};
  }
  return {qualify(error, qualifiers[0])};
}

/// `__device__ __shared__` in a function.
Edits dropDeviceQualifier(const Remark& error, const Remark& /*note*/) {
  const Groups words =
      match("(__device__)[ \t]+__shared__|__shared__[ \t]+(__device__)", statementOf(error));
  if (words.empty()) return {};
  return {{words[1].empty() ? words[2] : words[1], ""}};
}

/// `__shared__ alignas(16) float x`: C's keyword may stand among the specifiers.
Edits moveAlignment(const Remark& error, const Remark& /*note*/) {
  if (!error.rest.starts_with("alignas")) return {};
  return {{error.rest.take_front(1), "_A"}};
}

/// `kernel << <grid, block >> > ()`, as some editors format it.
Edits joinChevrons(const Remark& error, const Remark& /*note*/) {
  const Groups launch = match("(<[ \t]*<[ \t]*<)([^;]*)", untilEnd(since(error, ";"), error));
  if (launch.empty() || launch[1].begin() > error.rest.begin()) return {};
  const Groups end = match("(>[ \t]*>[ \t]*>)[[:space:]]*\\(", launch[2]);
  if (end.empty() || launch[1].size() + end[1].size() == 6) return {};
  return {{launch[1], "<<<"}, {end[1], ">>>"}};
}

/// `kernel<<<{2, 3}, {8, 8}>>>()`
Edits nameDimensions(const Remark& error, const Remark& /*note*/) {
  if (!error.rest.starts_with("{") || !since(error, ";").contains("<<<")) return {};
  if (!error.before.rtrim().ends_with("<") && !error.before.rtrim().ends_with(",")) return {};
  return {insertBefore(error.rest, "dim3")};
}

/// `"r"(a) "r"(b)` among the operands of an asm statement.
Edits separateOperands(const Remark& error, const Remark& /*note*/) {
  if (match("^\"[=+]?[a-z]\"[ \t]*\\(", error.rest).empty() || !error.before.rtrim().ends_with(")"))
    return {};
  return {insertBefore(error.rest, ", ")};
}

/// nvcc ignores a `#pragma unroll` that it cannot follow. The error is on its line, or just after
/// it.
Edits dropUnrolling(const Remark& error, const Remark& /*note*/) {
  const Remark earlier{error.text, error.before.rtrim(), error.rest};
  for (const StringRef line : {since(error, "\n"), since(earlier, "\n")}) {
    const Groups pragma = match("^[ \t]*(#)[ \t]*pragma[ \t]+unroll", untilEnd(line, error));
    if (!pragma.empty()) return {{pragma[1], "//"}};
  }
  return {};
}

/// nvcc runs no constructor or destructor of a shared variable. The declaration becomes that of a
/// pointer, which only carries the type, and the name becomes a constant reference to raw room.
Edits skipConstruction(const Remark& error, const Remark& /*note*/) {
  const Groups declarator =
      match("^([[:alnum:]_]+)([[:space:]]*\\[[^];]*\\])*[[:space:]]*(,[^;={}]*)?(;)", error.rest);
  if (declarator.empty()) return {};
  const std::string name = declarator[1].str();
  return {{declarator[1], concat("(*__hipspire_like_", name, ")")},
          {declarator[4].drop_front(), concat(" HIPSPIRE_UNCONSTRUCTED(", name, ");")}};
}

/// nvcc computes with a constant such as `0.5L` in double.
Edits narrowConstant(const Remark& error, const Remark& /*note*/) {
  const Groups number = match(
      "([0-9]+\\.[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?([lL])($|[^[:alnum:]_])", statementOf(error));
  if (number.empty()) return {};
  return {insertBefore(number[1], "HIPSPIRE_LONG_DOUBLE("), {number[3], ")"}};
}

Edits addTemplateKeyword(const Remark& error, const Remark& /*note*/) {
  const Groups name = match("^(\\.|->|::)?([[:alnum:]_]+)[[:space:]]*<", error.rest);
  if (name.empty()) return {};
  return {insertBefore(name[2], "template ")};
}

/// `Traits<T>::function<N>(x)` or `object.function<N>(x)`, which clang took for two comparisons.
Edits addTemplateKeywordInCall(const Remark& error, const Remark& /*note*/) {
  const Groups name = match("^([^;()]*::)?([[:alnum:]_]+)[ \t]*<[^;()]*>[ \t]*\\(", error.rest);
  if (name.empty()) return {};
  const StringRef lead = name[1].empty() ? error.before : name[1];
  if (!lead.ends_with("::") && !lead.ends_with(".") && !lead.ends_with("->")) return {};
  return {insertBefore(name[2], "template ")};
}

Edits addTypenameKeyword(const Remark& error, const Remark& /*note*/) {
  if (match("^[[:alnum:]_:]+[ \t]*(<|::)", error.rest).empty()) return {};
  return {insertBefore(error.rest, "typename ")};
}

struct Rule {
  llvm::StringLiteral message;  ///< a part of clang's
  Edits (*edit)(const Remark& error, const Remark& note);
};

constexpr Rule kRules[] = {
    {"' cannot overload __", uniteQualifiers},
    {"out-of-line definition of", qualifyMember},
    {"explicit instantiation of", qualifyInstance},
    {"are not allowed on non-static local variables", dropDeviceQualifier},
    {"an attribute list cannot appear here", moveAlignment},
    {"'alignas' attribute cannot be applied to types", moveAlignment},
    {"misplaced attributes", moveAlignment},
    {"expected ", joinChevrons},
    {"expected expression", nameDimensions},
    {"expected ')'", separateOperands},
    {"'#pragma unroll", dropUnrolling},
    {"not an integral constant expression", dropUnrolling},
    {"must be positive", dropUnrolling},
    {"initialization is not supported for __shared__ variables", skipConstruction},
    {"'long double' type support", narrowConstant},
    {"as a dependent template name", addTemplateKeyword},
    {"missing 'template' keyword", addTemplateKeyword},
    {"reference to overloaded function could not be resolved", addTemplateKeywordInCall},
    {"reference to non-static member function must be called", addTemplateKeywordInCall},
    {"missing 'typename'", addTypenameKeyword},
};

}  // namespace

Edits respell(const Remark& error, const Remark& note) {
  for (const Rule& rule : kRules) {
    if (!error.text.contains(rule.message)) continue;
    if (Edits edits = rule.edit(error, note); !edits.empty()) return edits;
  }
  return {};
}

}  // namespace hipspire::driver
