// Kernels that use the C++ library and HIP's class types.
#pragma once

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_vector_types.h>

namespace hipspire::test {

struct Outcome {
  int checks;
  int failedLine;  ///< in cpp_kernels.hip; zero if all held
};
void launchChecks(Outcome* outcome, float4* memory);
Outcome checksOnHost();

/// Over four warps: how many even and odd lanes there are, the sum of the lanes' numbers, how many
/// lanes there are, and the sum of each warp's largest lane number.
struct alignas(4) NarrowSums {
  __half halves[4];
  __hip_bfloat16 bfloat16;
};
void launchNarrowSums(NarrowSums* sums);

}  // namespace hipspire::test
