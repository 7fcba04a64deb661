// The SIMD video functions, lane by lane.
#include <hip/detail/qualifiers.h>

namespace {

template <typename Lane>
struct Lanes {
  static constexpr int kBits = 8 * sizeof(Lane);
  static constexpr unsigned kMask = (1U << kBits) - 1;
  static constexpr int kLeast = Lane(-1) < 0 ? -(1 << (kBits - 1)) : 0;
  static constexpr int kMost = kLeast + static_cast<int>(kMask);

  static constexpr int saturate(int x) { return x < kLeast ? kLeast : x > kMost ? kMost : x; }

  template <typename Operation>
  __device__ static unsigned map(unsigned x, unsigned y, Operation operation) {
    unsigned result = 0;
#pragma unroll
    for (int shift = 0; shift < 32; shift += kBits) {
      result |= (operation(Lane(x >> shift), Lane(y >> shift)) & kMask) << shift;
    }
    return result;
  }

  template <typename Operation>
  __device__ static unsigned sum(unsigned x, unsigned y, Operation operation) {
    unsigned result = 0;
#pragma unroll
    for (int shift = 0; shift < 32; shift += kBits) {
      result += operation(Lane(x >> shift), Lane(y >> shift));
    }
    return result;
  }
};

}  // namespace

#define saturate Of::saturate
#define DEFINE(name, parameters, Lane, combine, second, expression)                          \
  extern "C" __device__ unsigned name parameters {                                           \
    using Of = Lanes<Lane>;                                                                  \
    return Of::combine(x, second, [](int a, [[maybe_unused]] int b) { return expression; }); \
  }
#define DEFINE_BOTH(name, parameters, signedness, ...)           \
  DEFINE(__##name##2, parameters, signedness short, __VA_ARGS__) \
  DEFINE(__##name##4, parameters, signedness char, __VA_ARGS__)

#define HIPSPIRE_SIMD_UNARY(name, signedness, expression) \
  DEFINE_BOTH(name, (unsigned x), signedness, map, 0, expression)
#define HIPSPIRE_SIMD(name, signedness, expression) \
  DEFINE_BOTH(name, (unsigned x, unsigned y), signedness, map, y, expression)
#define HIPSPIRE_SIMD_SUM(name, signedness, expression) \
  DEFINE_BOTH(name, (unsigned x, unsigned y), signedness, sum, y, expression)
#include <hip/detail/simd_intrinsics.def>
