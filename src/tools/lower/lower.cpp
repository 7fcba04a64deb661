// hipspire-lower: turns the portable SPIR-V of a fat binary into a device's form. hipcc runs it for
// --offload-arch, and the runtime for a kernel or a driver module.

#include <llvm/Support/CommandLine.h>

#include "compiler/llvm_support.h"
#include "compiler/ptx/cuda_toolkit.h"
#include "compiler/ptx/driver_module.h"
#include "compiler/ptx/ptx.h"
#include "compiler/ptx/variants.h"
#include "compiler/spirv/block_form.h"
#include "compiler/spirv/emulation.h"
#include "compiler/spirv/specialisation.h"
#include "compiler/spirv/subgroup_form.h"
#include "compiler/variant_job.h"
#include "format/fat_binary.h"
#include "support/error.h"
#include "support/files.h"

namespace hipspire::tools {
namespace {

using namespace compiler;

namespace cl = llvm::cl;

cl::opt<std::string> input(cl::Positional, cl::Required, cl::desc("<fat binary>"));
cl::opt<std::string> output("o", cl::desc("The fat binary to write"));
cl::list<std::string> architectures("ptx", cl::desc("Add PTX for this architecture"),
                                    cl::value_desc("sm_NN"));
cl::opt<bool> machineCode("machine-code", cl::desc("Add ptxas's code too, if it can be had"));
cl::opt<bool> asOneModule("bundle", cl::desc("Put the PTX of all kernels into one bundle"));
cl::opt<BlockScheduler> scheduler(
    "block-form", cl::desc("Make the block form of the one kernel"),
    cl::values(clEnumValN(BlockScheduler::Serial, "serial", "for CPUs"),
               clEnumValN(BlockScheduler::Parallel, "parallel", "for GPUs")));
cl::opt<bool> subgroupForm("subgroup-form",
                           cl::desc("Make the subgroup form of the one kernel, or else say why "
                                    "not and write an empty file"));
cl::opt<bool> warpsProgress("warps-progress",
                            cl::desc("A subgroup that spins does not stop the others"));
cl::list<std::string> emulated("emulate", cl::CommaSeparated,
                               cl::desc("Make a linked kernel do without these features"));
cl::list<uint32_t> block("block", cl::CommaSeparated, cl::desc("The block's shape"),
                         cl::value_desc("X,Y,Z"));
cl::opt<std::string> facts("facts", cl::desc("Specialise the one kernel for these launch facts"),
                           cl::value_desc("hexadecimal bytes"));
cl::opt<std::string> variants(
    "variants", cl::value_desc("key"),
    cl::desc("Leave machine code for --facts and --ptx in the cache, in place of an output"));
cl::opt<uint32_t> stackBytes("stack-bytes", cl::desc("Enlarge the stack of recursive functions"));

uint32_t numberOf(llvm::StringRef architecture) {
  uint32_t number = 0;
  llvm::StringRef rest = architecture;
  if (!rest.consume_front("sm_") || rest.consumeInteger(10, number)) {
    throw Error(Failure::InvalidValue, "'", architecture.str(),
                "' is not an architecture like sm_90");
  }
  return number;
}

void addNvidiaCode(const llvm::Module& module, uint32_t architecture, format::FatBinary& binary) {
  if (asOneModule) {
    binary.driverModules.push_back({architecture, driverModulePtx(module, binary, architecture)});
    return;
  }
  forEachKernel(module, binary.record.kernels, [&](const llvm::Module& part, const auto& kernel) {
    binary.ptx.push_back({kernel.name, architecture, compileToPtx(part, kernel, architecture)});
  });
  if (!machineCode || !hasAssembler()) return;
  std::string code = assemble(driverModulePtx(module, binary, architecture), architecture);
  if (!code.empty()) binary.driverModules.push_back({architecture, std::move(code)});
}

Extent blockShape() {
  if (block.size() != 3) throw Error(Failure::InvalidValue, "this form needs --block=X,Y,Z");
  return {block[0], block[1], block[2]};
}

format::LaunchFacts launchFacts() { return fromHexadecimal<format::LaunchFacts>(facts, "--facts"); }

void buildVariants(llvm::LLVMContext& context) {
  if (architectures.size() != 1) throw Error(Failure::InvalidValue, "--variants needs one --ptx");
  const format::FatBinary binary = readOneKernel(input);
  storeVariants(variants,
                assembleVariants(*fromSpirv(binary.spirv, context), binary.record.kernels[0],
                                 launchFacts(), numberOf(architectures[0])));
}

void lower(llvm::LLVMContext& context) {
  if (!variants.empty()) return buildVariants(context);
  if (output.empty()) throw Error(Failure::InvalidValue, "-o must name the output");
  format::FatBinary binary = format::FatBinary::parse(readFile(input.getValue()));
  if (!binary.record.kernels.empty()) {
    const auto module = fromSpirv(binary.spirv, context);
    enlargeStacks(*module, stackBytes);
    if (!facts.empty()) specialise(*module, launchFacts());
    if (scheduler.getNumOccurrences() > 0) lowerToBlockForm(*module, scheduler, blockShape());
    if (subgroupForm) {
      const std::string whyUnusable = lowerToSubgroupForm(*module, blockShape(), warpsProgress);
      llvm::errs() << whyUnusable;
      if (!whyUnusable.empty()) return writeFile(output.getValue(), "");
    }
    if (!emulated.empty()) emulateFeatures(*module, FeatureSet::fromNames(emulated));
    if (architectures.empty()) {
      binary.spirv = toSpirv(*module, /*isLinked=*/!emulated.empty());
    } else {
      runPasses(*module, "hipspire-to-nvptx,hipspire-rolled-loops");
    }
    for (const std::string& name : architectures) addNvidiaCode(*module, numberOf(name), binary);
  }
  writeFile(output.getValue(), binary.serialise());
}

}  // namespace
}  // namespace hipspire::tools

int main(int argc, char** argv) {
  return hipspire::compiler::runTool(argc, argv, "Turns portable SPIR-V into a device's form",
                                     hipspire::tools::lower);
}
