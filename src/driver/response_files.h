#pragma once

#include <string>
#include <vector>

namespace hipspire::driver {

/// Replaces each @FILE with the words in that file, as clang reads them. Throws InvalidValue.
std::vector<std::string> expandResponseFiles(const std::vector<std::string>& arguments);

/// Splits text into words as a response file is split.
std::vector<std::string> splitWords(const std::string& text);

}  // namespace hipspire::driver
