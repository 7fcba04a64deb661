#include "driver/response_files.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/StringSaver.h>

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

std::vector<std::string> splitWords(const std::string& text) {
  llvm::SmallVector<const char*> words;
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver saver(storage);
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

}  // namespace hipspire::driver
