#include <fstream>
#include <iostream>

#include "warps/generator/kernel.h"

using namespace hipspire::test::generator;

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: generate_warp_kernels FIRST_SEED COUNT FILE");
  const uint32_t firstSeed = std::stoul(argv[1]);
  std::vector<Kernel> kernels(std::stoul(argv[2]));
  for (uint32_t i = 0; i < kernels.size(); ++i) kernels[i] = randomKernel(firstSeed + i);
  std::ofstream out(argv[3]);
  printProgram(out, kernels);
  if (!out.flush()) throw std::runtime_error(std::string("cannot write ") + argv[3]);
} catch (const std::exception& error) {
  std::cerr << "generate_warp_kernels: " << error.what() << '\n';
  return 1;
}
