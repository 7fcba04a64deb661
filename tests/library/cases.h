// Runs one of many expressions on the device. A table of cases becomes one kernel, since each
// kernel costs a driver compile. The table's other half, the expected value, is compiled for the
// host; the line of a case is its number on both sides.
#pragma once

#include <hip/hip_runtime_api.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

namespace hipspire::test {

/// Values as their bits, in the low bytes.
struct Operands {
  uint64_t bits[4];
};

template <typename T>
__host__ __device__ T fromBits(uint64_t bits) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

template <typename T>
__host__ __device__ uint64_t toBits(T value) {
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

/// Declares x, y, z and w.
#define UNPACK(T, operands)                                     \
  [[maybe_unused]] const T x = fromBits<T>((operands).bits[0]), \
                           y = fromBits<T>((operands).bits[1]), \
                           z = fromBits<T>((operands).bits[2]), \
                           w = fromBits<T>((operands).bits[3])

/// `variant` tells apart the cases of one line, such as the rounding modes.
using CaseKernel = void (*)(int line, int variant, const Operands* operands, uint64_t* results,
                            int count);

std::vector<uint64_t> runCase(CaseKernel kernel, int line, int variant,
                              const std::vector<Operands>& operands);

CaseKernel integerKernel();
CaseKernel roundingKernel();
CaseKernel halfKernel();
CaseKernel bfloat16Kernel();
CaseKernel floatMathKernel();
CaseKernel doubleMathKernel();

uint64_t halfCaseOnHost(int line, int variant, const Operands& operands);
uint64_t bfloat16CaseOnHost(int line, int variant, const Operands& operands);

}  // namespace hipspire::test
