#include "library/cases.h"

#include "support/hip_test.h"

namespace hipspire::test {

std::vector<uint64_t> runCase(CaseKernel kernel, int line, int variant,
                              const std::vector<Operands>& operands) {
  constexpr unsigned kBlock = 64;
  const DeviceBuffer<Operands> input(operands);
  const DeviceBuffer<uint64_t> output(operands.size());
  const Operands* inputData = input.data();
  uint64_t* outputData = output.data();
  int count = static_cast<int>(operands.size());
  void* arguments[] = {&line, &variant, &inputData, &outputData, &count};
  check(hipLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(count / kBlock + 1),
                        dim3(kBlock), arguments, 0, nullptr));
  return output.read();
}

}  // namespace hipspire::test
