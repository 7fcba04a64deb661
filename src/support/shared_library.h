#pragma once

#include <string>

namespace hipspire {

/// A driver library, loaded by its soname. It is never unloaded: drivers leave threads and exit
/// handlers behind.
class SharedLibrary {
 public:
  /// Throws System with the dynamic loader's reason.
  explicit SharedLibrary(const char* soname);

  /// Null if the library has no such symbol.
  void* find(const char* symbol) const;

  /// Throws System if the library has no such symbol.
  template <typename Function>
  void bind(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(require(symbol));
  }

 private:
  void* require(const char* symbol) const;

  std::string soname_;
  void* handle_;
};

}  // namespace hipspire
