#include <type_traits>

#include "library/cpp_kernels.h"
#include "support/hip_test.h"

extern "C" float productFromC(void);

namespace hipspire::test {
namespace {

static_assert(alignof(float4) == 16 && sizeof(float3) == 12 && alignof(char2) == 2 &&
              alignof(double4) == 32);
static_assert(std::is_trivial_v<int3> && std::is_standard_layout_v<int3>);
static_assert(std::is_trivial_v<__half> && std::is_trivial_v<__hip_bfloat162> &&
              alignof(__half2) == 4);

TEST(Cpp, LibraryAndTypesWorkInKernels) {
  const DeviceBuffer<Outcome> outcome(1);
  const DeviceBuffer<float4> memory(1);
  launchChecks(outcome.data(), memory.data());
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(outcome.read()[0].failedLine, 0);
  EXPECT_GT(outcome.read()[0].checks, checksOnHost().checks);
}

TEST(Cpp, TheSameChecksHoldOnTheHost) { EXPECT_EQ(checksOnHost().failedLine, 0); }

TEST(Cpp, VectorsAndComplexNumbersWorkInC) { EXPECT_EQ(productFromC(), -5); }

TEST(Cpp, NarrowTypesShuffleAndAddAtomically) {
  const DeviceBuffer<NarrowSums> buffer(1);
  launchNarrowSums(buffer.data());
  ASSERT_HIP(finishLaunches());
  const NarrowSums sums = buffer.read()[0];
  EXPECT_EQ(std::vector<float>(sums.halves, sums.halves + 4),
            (std::vector<float>{64, 64, 4 * 496, 128}));
  EXPECT_EQ(float(sums.bfloat16), 4 * 31);
}

}  // namespace
}  // namespace hipspire::test
