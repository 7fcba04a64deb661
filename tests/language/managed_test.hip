// Apart from the other variables, since those of one module exist together or not at all.

#include "support/on_device.h"

namespace hipspire::test {
namespace {

__managed__ int managed = 40;

TEST(Variables, AManagedOneIsSharedWithTheHost) {
  if (deviceAttribute(hipDeviceAttributeManagedMemory) == 0)
    GTEST_SKIP() << "the device has no managed memory";
  managed += 1;
  invoke<<<1, 1>>>([] __device__ { managed += 1; });
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(managed, 42);
}

TEST(Variables, AManagedOneCostsOtherKernelsNothing) {
  expectSameAsHost(std::vector{1, 2}, [](int value) { return value + 1; });
}

}  // namespace
}  // namespace hipspire::test
