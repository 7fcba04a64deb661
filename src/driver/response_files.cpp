#include "driver/response_files.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

#include "support/error.h"

namespace hipspire::driver {

std::vector<std::string> expandResponseFiles(const std::vector<std::string>& arguments) {
  llvm::SmallVector<const char*> words;
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  llvm::BumpPtrAllocator storage;
  llvm::cl::ExpansionContext context(storage, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error problem = context.expandResponseFiles(words)) {
    throw Error(Failure::InvalidValue, llvm::toString(std::move(problem)));
  }
  return {words.begin(), words.end()};
}

}  // namespace hipspire::driver
