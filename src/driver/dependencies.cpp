#include "driver/dependencies.h"

#include <set>
#include <vector>

#include "support/text.h"

namespace hipspire::driver {
namespace {

/// The words of the first rule, with their escapes. What follows the rule stays in `text`.
std::vector<std::string> takeRule(std::string_view& text) {
  std::vector<std::string> words(1);
  while (!text.empty() && text.front() != '\n') {
    const std::string_view letter = text.substr(0, text.front() == '\\' ? 2 : 1);
    text.remove_prefix(letter.size());
    if (letter == " " || letter == "\\\n") {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace

std::string mergeDependencies(std::string_view host, std::string_view device) {
  std::set<std::string> seen;
  std::string rule;
  std::string emptyRules;
  for (std::string_view text : {host, device}) {
    for (const std::string& word : takeRule(text)) {
      if (!seen.insert(word).second) continue;
      if (!rule.empty()) rule += rule.find(':') == std::string::npos ? " " : " \\\n  ";
      rule += word;
    }
    for (const std::string& line : split(text, '\n')) {
      if (seen.insert(line).second) emptyRules += line + "\n";
    }
  }
  return rule + "\n" + emptyRules;
}

}  // namespace hipspire::driver
