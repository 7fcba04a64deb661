#include "support/shared_library.h"

#include <dlfcn.h>

#include "support/error.h"

namespace hipspire {

SharedLibrary::SharedLibrary(const char* soname)
    : soname_(soname), handle_(dlopen(soname, RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw Error(Failure::System, dlerror());
}

void* SharedLibrary::find(const char* symbol) const { return dlsym(handle_, symbol); }

void* SharedLibrary::require(const char* symbol) const {
  void* address = find(symbol);
  if (address == nullptr) throw Error(Failure::System, soname_, " has no function ", symbol);
  return address;
}

}  // namespace hipspire
