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

struct Recipe {
  abi::KernelRecord record;
  PtxOptions options;
};

/// The assembler's own limit on registers, none, and one that fills a multiprocessor.
std::vector<Recipe> recipesToTry(const abi::KernelRecord& kernel, uint32_t threads,
                                 uint32_t architecture) {
  std::vector<Recipe> recipes{{kernel, {}}, {kernel, {.stepsPointers = false}}};
  if (threads == 0 || kernel.minBlocksPerMultiprocessor != 0) return recipes;
  const auto warps = static_cast<uint32_t>(llvm::divideCeil(threads, abi::kWarpSize));
  const uint32_t filling = residentThreads(architecture) / abi::kWarpSize / warps;
  for (const uint32_t blocks : {1U, std::min(filling, kMostResidentBlocks)}) {
    abi::KernelRecord& record = recipes.emplace_back(kernel).record;
    record.maxThreadsPerBlock = threads;
    record.minBlocksPerMultiprocessor = blocks;
  }
  return recipes;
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

std::vector<format::ModuleImage> assembleVariants(const llvm::Module& module,
                                                  const abi::KernelRecord& kernel,
                                                  const LaunchFacts& facts, uint32_t architecture) {
  std::vector<format::ModuleImage> variants;
  if (!hasAssembler()) return variants;
  const auto special = specialiseExactly(module, kernel, facts, architecture);
  const auto threads = static_cast<uint32_t>(facts.block.volume());
  for (const auto& [record, options] : recipesToTry(kernel, threads, architecture)) {
    std::string code = assemble(
        backend::ptxForCuda(compileToPtx(*special, record, architecture, options)), architecture);
    if (!code.empty() && std::ranges::count(variants, code, &format::ModuleImage::code) == 0)
      variants.push_back({architecture, std::move(code)});
  }
  return variants;
}

}  // namespace hipspire::compiler
