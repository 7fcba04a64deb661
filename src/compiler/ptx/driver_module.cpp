#include "compiler/ptx/driver_module.h"

#include <algorithm>

#include "backend/ptx.h"
#include "compiler/ptx/ptx.h"
#include "support/text.h"

namespace hipspire::compiler {
namespace {

/// The last line of a PTX module's header.
constexpr std::string_view kHeaderEnd = ".address_size 64\n";
/// Starts a kernel's declaration of the constants, which the driver module defines.
constexpr std::string_view kDeclaration = ".extern .const";

/// Each kernel's text numbers its source files from one. Returns the highest number afterwards.
unsigned renumberFiles(std::string& text, unsigned earlierFiles) {
  unsigned highest = earlierFiles;
  for (const std::string_view directive : {"\t.loc\t", "\t.file\t"}) {
    for (size_t at = text.find(directive); at != std::string::npos; at = text.find(directive, at)) {
      at += directive.size();
      const size_t digits = text.find(' ', at) - at;
      const unsigned number = earlierFiles + std::stoul(text.substr(at, digits));
      text.replace(at, digits, std::to_string(number));
      highest = std::max(highest, number);
    }
  }
  return highest;
}

}  // namespace

std::string driverModulePtx(const llvm::Module& module, const format::FatBinary& binary,
                            uint32_t architecture) {
  const abi::DataRecord& data = binary.record.data;
  std::string header;
  std::string bodies;
  unsigned files = 0;
  forEachKernel(module, binary.record.kernels, [&](const llvm::Module& part, const auto& kernel) {
    const bool readsConstantMemory = data.fitsConstantMemory() && kernel.readsConstants();
    const format::PtxImage* made = binary.findPtx(kernel.name, architecture);
    std::string text = made != nullptr && made->architecture == architecture && !readsConstantMemory
                           ? made->text
                           : compileToPtx(part, kernel, architecture, {readsConstantMemory});
    if (const size_t at = text.find(kDeclaration); at != std::string::npos)
      text.erase(at, text.find('\n', at) - at);
    files = renumberFiles(text, files);
    const size_t body = text.find(kHeaderEnd) + kHeaderEnd.size();
    // Headers differ only in their version.
    header = std::max(header, text.substr(0, body));
    bodies.append(text, body);
  });
  if (data.fitsConstantMemory()) {
    header += concat(".visible .const .align ", data.alignment, " .b8 ", abi::kConstantsSymbol, "[",
                     data.constantEnd, "];\n");
  }
  return backend::ptxForCuda(header + bodies);
}

}  // namespace hipspire::compiler
