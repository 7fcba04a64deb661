#include "backend/code.h"

// clang-format off
#define EMBED(name, file) \
  __asm__(".pushsection .rodata\n.balign 4\n" \
          #name "Begin: .incbin \"" CODE_FOLDER "/" file "\"\n" \
          #name "End:\n.popsection"); \
  extern "C" const char name##Begin[], name##End[]; \
  std::string_view hipspire::test::name() { return {name##Begin, name##End}; }
// clang-format on

EMBED(kernelsSpirv, "kernels.spv")
EMBED(kernelsPtx, "kernels.ptx")
EMBED(importerSpirv, "importer.spv")
EMBED(exporterSpirv, "exporter.spv")
