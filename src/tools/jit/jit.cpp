// hipspire-jit: the CPU's compiler. The runtime keeps one running while it builds kernels, and
// starts others for variants. Given a file of LLVM IR instead, it prints what the vectoriser makes
// of that, for tests and for study.

#include <llvm/Support/CommandLine.h>
#include <unistd.h>

#include "compiler/cpu/compile.h"
#include "compiler/llvm_support.h"
#include "compiler/variant_job.h"
#include "llvm_passes/support/ir.h"
#include "support/error.h"
#include "support/server_process.h"

namespace hipspire::tools {
namespace {

using namespace compiler;

namespace cl = llvm::cl;

constexpr std::chrono::seconds kPatience(2);

cl::opt<bool> serves("serve", cl::desc("Answer the runtime's requests"));
cl::opt<std::string> input(cl::Positional, cl::desc("<LLVM IR with one spir_kernel>"));
cl::opt<std::string> instructionSet("isa", cl::init("avx512"), cl::desc("avx512, avx2 or x86-64"));
cl::list<uint32_t> block("block", cl::CommaSeparated, cl::desc("The block's shape, if it is fixed"),
                         cl::value_desc("X,Y,Z"));
cl::opt<std::string> variants(
    "variants", cl::value_desc("key"),
    cl::desc("Leave an object for --request and --facts in the cache; the input is a fat binary"));
cl::opt<std::string> variantRequest("request", cl::value_desc("hexadecimal bytes"));
cl::opt<std::string> facts("facts", cl::value_desc("hexadecimal bytes"));

void buildVariant() {
  const auto known = fromHexadecimal<format::LaunchFacts>(facts, "--facts");
  const auto request = fromHexadecimal<format::JitRequest>(variantRequest, "--request");
  std::vector<format::ModuleImage> built;
  try {
    built.push_back({0, compileForCpu(readOneKernel(input), request, &known)});
  } catch (const Error& problem) {
    if (problem.failure() != Failure::NotSupported) throw;
  }
  storeVariants(variants, std::move(built));
}

std::string answer(std::string_view message) {
  try {
    format::JitRequest request;
    message.copy(reinterpret_cast<char*>(&request), sizeof request);
    return format::kJitSuccess +
           compileForCpu(format::FatBinary::parse(message.substr(sizeof request)), request);
  } catch (const std::exception& problem) {
    return concat(format::kJitFailure, problem.what());
  }
}

void printVectorised(llvm::LLVMContext& context) {
  const auto module = readModule(input.getValue(), context);
  const auto kernels = passes::kernelsOf(*module);
  if (kernels.size() != 1) throw Error(Failure::InvalidValue, "the module must have one kernel");
  format::FatBinary binary;
  abi::KernelRecord& record = binary.record.kernels.emplace_back();
  record.name = kernels[0]->getName();
  for (const llvm::Argument& parameter : kernels[0]->args())
    record.parameters.push_back(
        {.size =
             static_cast<uint32_t>(module->getDataLayout().getTypeStoreSize(parameter.getType()))});
  format::JitRequest request{.hasSmallGrid = 1, .vectorises = 1};
  instructionSet.copy(request.instructionSet.data(), request.instructionSet.size() - 1);
  std::copy_n(block.begin(), std::min(block.size(), request.block.size()), request.block.begin());
  lowerForCpu(*module, binary, request);
  llvm::outs() << *module;
}

void run(llvm::LLVMContext& context) {
  if (!variants.empty()) return buildVariant();
  if (!serves) return printVectorised(context);
  serveRequests(answer, kPatience);
  // The program that it serves is waiting to end.
  _exit(0);
}

}  // namespace
}  // namespace hipspire::tools

int main(int argc, char** argv) {
  return hipspire::compiler::runTool(argc, argv, "Compiles kernels for the CPU",
                                     hipspire::tools::run);
}
