// libFuzzer's entry points, for the parser that FUZZ_PARSER names. ./fuzz runs this.
#include <cstdio>
#include <cstdlib>

#include "formats/parsers.h"
#include "support/files.h"

namespace {

const hipspire::test::Parser* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  using hipspire::test::Parser;
  const std::vector<Parser>& all = hipspire::test::parsers();
  const char* const name = std::getenv("FUZZ_PARSER");
  const auto found = std::ranges::find(all, name != nullptr ? name : "", &Parser::name);
  if (found == all.end()) {
    for (const Parser& parser : all) std::puts(parser.name.c_str());
    std::exit(name != nullptr ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  chosen = &*found;
  if (const char* const corpus = std::getenv("FUZZ_CORPUS")) {
    int count = 0;
    for (const std::string& seed : chosen->seeds()) {
      hipspire::writeFile(hipspire::concat(corpus, "/seed", ++count), seed);
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen->accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}
