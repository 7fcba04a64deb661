#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "support/files.h"
#include "support/process.h"

namespace hipspire::driver {

/// Lets through what nvcc or ROCm's compiler accepts and stock clang has no flag for. Where clang
/// reports such an error, it is run again on a private copy of the file that says the same in words
/// which it takes. The user's files are never written, and a source that compiles costs nothing.
class Leniency {
 public:
  /// Takes all messages of a failed attempt. Returns whether another attempt would differ.
  bool adaptTo(std::string_view messages);

  /// What the front end needs for the next attempt.
  Command flags() const;

 private:
  struct Copy {
    std::string text;
    std::string path;  ///< empty while the text is the original's
  };

  std::map<std::string, Copy> copies_;  ///< by the original's canonical path
  std::optional<TemporaryFolder> folder_;
  bool includesMore_ = false;
  int copiesWritten_ = 0;
};

}  // namespace hipspire::driver
