#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace hipspire::driver {

/// One of clang's messages, and the text of its file on both sides of its place.
struct Remark {
  llvm::StringRef text;
  llvm::StringRef before;
  llvm::StringRef rest;
};

/// Replaces a piece of a file's text, which may be empty. No edit adds or removes a line.
struct Edit {
  llvm::StringRef piece;
  std::string replacement;
};
using Edits = std::vector<Edit>;

/// What makes clang read the code as nvcc does; empty if nvcc would refuse it too. `note` is the
/// error's first note, and is empty if there is none.
Edits respell(const Remark& error, const Remark& note);

}  // namespace hipspire::driver
