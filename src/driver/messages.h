#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace hipspire::driver {

struct Message {
  std::string file;
  size_t line = 0;
  size_t column = 0;
  std::string text;
};

struct ErrorMessage {
  Message error;
  Message note;  ///< the first one, or empty
};

/// The errors in clang's output that have a place. One that lies in a macro is listed again, at its
/// place there.
std::vector<ErrorMessage> errorsIn(std::string_view output);

/// Clang reads a HIP source twice, and most of what it has to say is the same both times.
class MessageFilter {
 public:
  /// One pass's output without the diagnostics of earlier passes, and without clang's closing
  /// count, which would be wrong then.
  std::string takeNew(std::string_view output);

 private:
  std::set<std::string> headings_;
};

}  // namespace hipspire::driver
