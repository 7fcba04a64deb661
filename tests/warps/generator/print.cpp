#include <array>

#include "warps/generator/kernel.h"

namespace hipspire::test::generator {
namespace {

constexpr std::array kFunctions{
    "__shfl_sync",         "__shfl_up_sync",    "__shfl_down_sync",  "__shfl_xor_sync",
    "__ballot_sync",       "__any_sync",        "__all_sync",        "__match_any_sync",
    "__reduce_add_sync",   "__reduce_min_sync", "__reduce_max_sync", "__reduce_and_sync",
    "__reduce_or_sync",    "__reduce_xor_sync", "__syncwarp",        "__syncthreads",
    "__syncthreads_count", "__syncthreads_and", "__syncthreads_or"};

std::string textOf(const Collective& call) {
  const Operation operation = call.operation;
  std::string arguments = isBarrier(operation) ? "" : call.mask.text;
  if (hasResult(operation)) arguments += (arguments.empty() ? "" : ", ") + call.value.text;
  if (isShuffle(operation))
    arguments += ", " + call.operand.text + ", " + std::to_string(call.width);
  std::string text = kFunctions[size_t(operation)] + ("(" + arguments + ")");
  // CUDA promises only "non-zero" for these.
  for (const Operation vote :
       {Operation::Any, Operation::All, Operation::BarrierAnd, Operation::BarrierOr}) {
    if (operation == vote) text += " != 0";
  }
  return hasResult(operation) ? call.target.name + " = " + text : text;
}

void print(std::ostream& out, const Statements& statements, size_t depth) {
  const auto line = [&](const auto&... parts) {
    ((out << std::string(2 * depth, ' ')) << ... << parts) << '\n';
  };
  const Overloaded printOne{
      [&](const Assign& assign) { line(assign.target.name, " = ", assign.value.text, ";"); },
      [&](const Load& load) { line(load.target.name, " = cells[", load.cell.text, "];"); },
      [&](const Store& store) { line("cells[", store.cell.text, "] = ", store.value.text, ";"); },
      [&](const Collective& call) { line(textOf(call), ";"); },
      [&](const If& branch) {
        line("if (", branch.condition.text, ") {");
        print(out, branch.then, depth + 1);
        if (!branch.otherwise.empty()) line("} else {");
        print(out, branch.otherwise, depth + 1);
        line("}");
      },
      [&](const Loop& loop) {
        line("for (;;) {");
        print(out, loop.body, depth + 1);
        line("}");
      },
      [&](const Break&) { line("break;"); },
      [&](const Return&) { line("FINISH;"); },
  };
  for (const Statement& statement : statements) std::visit(printOne, statement.kind);
}

void print(std::ostream& out, const Kernel& kernel) {
  const unsigned threads = kernel.shape.threads();
  out << "__global__ void seed" << kernel.seed << "(unsigned* results, unsigned* scratch) {\n"
      << "  START;\n";
  if (kernel.hasGlobalCells) {
    out << "  unsigned* cells = scratch + block * " << threads << ";\n";
  } else {
    out << "  __shared__ unsigned cells[" << threads << "];\n";
  }
  for (const Variable& temporary : kernel.temporaries)
    out << "  unsigned " << temporary.name << " = 0;\n";
  print(out, kernel.body, 1);
  out << "}\nconst unsigned expected" << kernel.seed << "[] = {";
  for (const uint32_t result : modelResults(kernel)) out << result << "U,";
  out << "};\n\n";
}

}  // namespace

void printProgram(std::ostream& out, const std::vector<Kernel>& kernels) {
  out << "// Written by generate_warp_kernels.\n"
         "#include \"warps/generator/harness.h\"\n\n"
         "using namespace hipspire::test;\n\n";
  for (const Kernel& kernel : kernels) print(out, kernel);
  out << "int main() {\n  return runCases({\n";
  for (const Kernel& kernel : kernels) {
    const auto [x, y, z] = kernel.shape;
    out << "      {" << kernel.seed << ", seed" << kernel.seed << ", " << kBlocks << ", dim3(" << x
        << ", " << y << ", " << z << "), expected" << kernel.seed << "},\n";
  }
  out << "  });\n}\n";
}

}  // namespace hipspire::test::generator
