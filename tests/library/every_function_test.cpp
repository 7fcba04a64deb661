#include "library/every_function.h"

#include "support/hip_test.h"

namespace hipspire::test {
namespace {

TEST(EveryFunction, LinksAndBuilds) {
  const EveryFunction functions = everyFunction();
  EXPECT_GT(functions.count, 1000);
  int none = -1;
  char* memory = nullptr;
  void* arguments[] = {&none, &memory};
  for (const auto kernel : functions.kernels) {
    EXPECT_HIP(
        hipLaunchKernel(reinterpret_cast<const void*>(kernel), 1, 32, arguments, 0, nullptr));
    EXPECT_HIP(finishLaunches());
  }
}

}  // namespace
}  // namespace hipspire::test
