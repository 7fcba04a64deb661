// Kernels that are built again for their arguments must give what the general kernel gives.
#include <hip/hip_runtime.h>

#include <numeric>

#include "support/hip_test.h"

namespace hipspire::test {
namespace {

constexpr int kSize = 1 << 16;

__global__ void gather(int* out, const int* in, int size, int divisor, int shift, float scale) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size / 2; i += gridDim.x * blockDim.x) {
    const int pair = in[2 * i] + in[2 * i + 1];
    out[i] = (divisor != 0 ? pair / divisor : -1) + (pair << shift) + static_cast<int>(scale * 2);
  }
}

struct Launch {
  int blocks = 64, threads = 128, offset = 0, size = kSize / 2, divisor = 7, shift = 3;
  float scale = 1;
};

class Specialising : public testing::Test {
 protected:
  Specialising() {
    std::vector<int> numbers(kSize);
    std::iota(numbers.begin(), numbers.end(), 0);
    in_.write(numbers);
  }

  void expectRight(const Launch& launch) {
    const DeviceBuffer<int> out(kSize);
    gather<<<launch.blocks, launch.threads>>>(out.data(), in_.data() + launch.offset, launch.size,
                                              launch.divisor, launch.shift, launch.scale);
    ASSERT_HIP(finishLaunches());
    std::vector<int> expected(kSize);
    for (int i = 0; i < launch.size / 2; ++i) {
      const int pair = 4 * i + 2 * launch.offset + 1;
      expected[i] = (launch.divisor != 0 ? pair / launch.divisor : -1) + (pair << launch.shift) +
                    static_cast<int>(launch.scale * 2);
    }
    ASSERT_EQ(out.read(), expected);
  }

 private:
  DeviceBuffer<int> in_{kSize};
};

TEST_F(Specialising, EachFactIsCheckedAtEachLaunch) {
  for (const Launch& changed : {Launch{.offset = 1},
                                {.divisor = 0},
                                {.blocks = 3},
                                {.threads = 96},
                                {.size = 1000},
                                {.shift = 0},
                                {.scale = 4}}) {
    expectRight({});
    expectRight(changed);
  }
}

}  // namespace
}  // namespace hipspire::test
