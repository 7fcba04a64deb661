#include "compiler/ptx/variants.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "backend/ptx.h"
#include "compiler/llvm_support.h"
#include "compiler/ptx/cuda_toolkit.h"
#include "compiler/ptx/ptx.h"
#include "compiler/spirv/specialisation.h"
#include "support/error.h"

namespace hipspire::compiler {
namespace {

using format::LaunchFacts;

constexpr uint32_t kMostResidentBlocks = 16;

uint32_t residentThreads(uint32_t architecture) {
  if (architecture == 75) return 1024;
  const bool isForDataCentres = architecture % 10 == 0 && architecture <= 100;
  return isForDataCentres ? 2048 : 1536;
}

/// Unlimited registers, the assembler's own choice, and few enough to fill a multiprocessor.
std::vector<abi::KernelRecord> limitsToTry(const abi::KernelRecord& kernel, uint32_t threads,
                                           uint32_t architecture) {
  if (threads == 0 || kernel.minBlocksPerMultiprocessor != 0) return {kernel};
  std::vector records(format::kMostVariants, kernel);
  const auto warps = static_cast<uint32_t>(llvm::divideCeil(threads, abi::kWarpSize));
  records[0].maxThreadsPerBlock = records[2].maxThreadsPerBlock = threads;
  records[0].minBlocksPerMultiprocessor = 1;
  records[2].minBlocksPerMultiprocessor =
      std::min(residentThreads(architecture) / abi::kWarpSize / warps, kMostResidentBlocks);
  return records;
}

std::unique_ptr<llvm::Module> retarget(const llvm::Module& portable, const LaunchFacts& facts) {
  auto module = llvm::CloneModule(portable);
  specialise(*module, facts);
  runPasses(*module, "hipspire-to-nvptx,hipspire-rolled-loops");
  return module;
}

/// The assembler computes an approximation of a constant itself, and gets other bits than the GPU.
/// So the facts must make no new such constant.
std::unique_ptr<llvm::Module> specialiseExactly(const llvm::Module& portable,
                                                const abi::KernelRecord& kernel,
                                                const LaunchFacts& facts, uint32_t architecture) {
  auto general = retarget(portable, facts.onlyAlignment());
  try {
    auto special = retarget(portable, facts);
    if (approximatedConstants(*special, kernel, architecture) ==
        approximatedConstants(*general, kernel, architecture)) {
      return special;
    }
  } catch (const Error& problem) {
    if (problem.failure() != Failure::NotSupported) throw;
  }
  return general;
}

}  // namespace

std::vector<format::ModuleImage> buildVariants(const llvm::Module& module,
                                               const abi::KernelRecord& kernel,
                                               const LaunchFacts& facts, uint32_t architecture) {
  std::vector<format::ModuleImage> variants;
  if (!hasAssembler()) return variants;
  const auto special = specialiseExactly(module, kernel, facts, architecture);
  const auto threads = static_cast<uint32_t>(facts.block.volume());
  for (const abi::KernelRecord& record : limitsToTry(kernel, threads, architecture)) {
    const std::string ptx = backend::ptxForCuda(compileToPtx(*special, record, architecture));
    variants.push_back({architecture, assemble(ptx, architecture)});
  }
  return variants;
}

}  // namespace hipspire::compiler
