// Types and operations that SPIR-V lacks, against the host's results.
#include <array>
#include <bit>
#include <random>

#include "support/on_device.h"

namespace hipspire::test {
namespace {

using u64 = uint64_t;
using i128 = __int128;
using u128 = unsigned __int128;
using Words = std::array<u64, 4>;

/// Edge values and numbers of every length.
std::vector<Words> samples() {
  std::mt19937_64 random(7);
  const u64 edges[] = {0, 1, ~u64{0}, u64{1} << 63, (u64{1} << 63) - 1};
  std::vector<Words> result(600);
  for (Words& words : result) {
    for (u64& word : words)
      word = random() % 3 == 0 ? edges[random() % 5] : random() >> random() % 64;
  }
  return result;
}

template <size_t count>
struct Results {
  std::array<u64, count> values{};
  size_t used = 0;

  template <typename... T>
  __host__ __device__ void add(T... each) {
    (addOne(each), ...);
  }

 private:
  template <typename T>
  __host__ __device__ void addOne(T value) {
    __builtin_memcpy(&values[used], &value, sizeof value);
    used += (sizeof value + 7) / 8;
  }
};

TEST(Types, IntegersOf128Bits) {
  expectSameAsHost(samples(), [](Words in) {
    const u128 a = u128{in[0]} << 64 | in[1];
    const u128 b = u128{in[2]} << 64 | in[3];
    const u128 divisor = b + 1 <= 1 ? 3 : b;
    const unsigned shift = in[3] % 128;
    Results<48> out;
    out.add(a + b, a - b, a * b, a / divisor, a % divisor, i128(a) / i128(divisor),
            i128(a) % i128(divisor));
    out.add(a << shift, a >> shift, i128(a) >> shift, a ^ ~b, a < b, i128(a) < i128(b), a == b);
    out.add(double(a), double(i128(a)), float(a >> 1), u128(double(a >> 1)),
            i128(float(i128(a) / 4)));
    u128 product = 0;
    out.add(__builtin_mul_overflow(a, b, &product), __builtin_popcountg(a), __builtin_clzg(a, 128),
            __builtin_ctzg(a, 128));
    return out.values;
  });
}

TEST(Types, OddWidthsNarrowSwitchesAndClosedFormLoops) {
  expectSameAsHost(samples(), [](Words in) {
    Results<16> out;
    const auto a = static_cast<_BitInt(37)>(in[0]);
    const auto b = static_cast<_BitInt(37)>(in[1] % 1000 + 1);
    const auto c = static_cast<unsigned _BitInt(100)>(in[2]) * in[3];
    out.add(u64(a / b), u64(a % b), u64(a >> 5), a < b, float(a), u64(c >> 40));
    switch (in[0] & 3) {
      case 0:
        out.add(in[1] * 3);
        break;
      case 1:
        out.add(in[2] / 7);
        break;
      case 2:
        out.add(in[3] ^ in[1]);
        break;
      default:
        out.add(in[0] % 11);
    }
    // The optimiser sums these without a loop, in 33 and 65 bits.
    unsigned narrow = 0;
    u64 wide = 0;
    for (unsigned i = 0; i < in[1] % 5000; ++i) narrow += i * i;
    for (u64 i = 0; i < in[2] % 5000; ++i) wide += i;
    struct Bits {
      unsigned low : 5, middle : 11, high : 8;
    } __attribute__((packed));
    auto* bits = reinterpret_cast<Bits*>(&in[in[3] % 4]);
    bits->middle += bits->high;
    out.add(narrow, wide, in[0] ^ in[1] ^ in[2] ^ in[3]);
    return out.values;
  });
}

TEST(Types, CheckedSaturatingAndBitwiseBuiltIns) {
  expectSameAsHost(samples(), [](Words in) {
    Results<32> out;
    const auto a = static_cast<long>(in[0]);
    const auto b = static_cast<long>(in[1]);
    long result = 0;
    int small = 0;
    u64 positive = 0;
    out.add(__builtin_add_overflow(a, b, &result), __builtin_sub_overflow(a, b, &result),
            __builtin_mul_overflow(a, b, &result));
    out.add(__builtin_mul_overflow(int(a), int(b), &small),
            __builtin_mul_overflow(in[0], in[1], &positive),
            __builtin_add_overflow(in[0], b, &result));
    out.add(__builtin_elementwise_add_sat(a, b), __builtin_elementwise_sub_sat(a, b),
            __builtin_elementwise_add_sat(in[0], in[1]),
            __builtin_elementwise_sub_sat(in[0], in[1]));
    out.add(std::rotl(in[0], int(b)), std::rotr(uint8_t(a), int(b)), __builtin_bswap64(in[2]),
            __builtin_bswap16(in[2]));
    out.add(__builtin_bitreverse64(in[2]), __builtin_bitreverse8(in[2]),
            __builtin_clzg(uint16_t(a), 16), __builtin_ctzg(uint8_t(a), 8));
    const auto number = std::bit_cast<float>(unsigned(in[3] >> in[2] % 33));
    out.add(__builtin_isnan(number), __builtin_isinf(number), __builtin_isnormal(number),
            __builtin_issubnormal(number), __builtin_isfpclass(number, 0x2a5));
    return out.values;
  });
}

struct WithLongDouble {
  int before;
  long double value;
};

TEST(Types, HalfBfloatAndTheSizeOfLongDouble) {
  expectSameAsHost(samples(), [](Words in) {
    const double x = double(int(in[0] % 2000001) - 1000000) / 7919;
    const float y = float(in[1] % 1000 + 1) / 13;
    const auto h = static_cast<_Float16>(x);
    const auto g = static_cast<_Float16>(y);
    const auto b = static_cast<__bf16>(y);
    Results<12> out;
    out.add(h, _Float16(h + g), _Float16(h * g), _Float16(h / g), h < g, int(h), b, __bf16(b * b),
            float(b));
    out.add(sizeof(WithLongDouble));
    return out.values;
  });
}

TEST(Types, AnIntegerIsRoundedOnceToBfloat) {
  // Beside a tie, which rounding to float first would turn into one.
  const std::vector<int64_t> integers = {0x1010001, -0x1010001, 0x102ffff, 0x1010000,
                                         0x1010000000001};
  const auto bits = mapOnDevice(integers, [](int64_t integer) {
    return std::bit_cast<uint16_t>(static_cast<__bf16>(integer));
  });
  EXPECT_EQ(bits, (std::vector<uint16_t>{0x4b81, 0xcb81, 0x4b81, 0x4b80, 0x5781}));
}

TEST(Types, DivisionAndSquareRootAreRoundedCorrectlyAndProductsFuseOnlyWhereAllowed) {
  expectSameAsHost(samples(), [](Words in) {
    const auto a = std::bit_cast<float>(unsigned(in[0] * 0x9e3779b97f4a7c15 % 0x7f000000));
    const auto b = std::bit_cast<float>(unsigned(in[1] * 0x9e3779b97f4a7c15 % 0x7e000000 + 1));
    const float c = 1 + float(in[2] % 4096) / 0x1p23F;
    Results<4> out;
    out.add(a / b, __builtin_sqrtf(a));
#ifdef __HIP_DEVICE_COMPILE__
    out.add(c * c - 1);
#else
    out.add(__builtin_fmaf(c, c, -1));
#endif
    {
#pragma clang fp contract(off)
      out.add((c + 2) * c - 3);
    }
    return out.values;
  });
}

TEST(Types, VectorsAndMemoryIntrinsics) {
  expectSameAsHost(samples(), [](Words in) {
    using Shorts = uint16_t __attribute__((ext_vector_type(16)));
    using Fives = unsigned __attribute__((ext_vector_type(5)));
    Shorts shorts = __builtin_bit_cast(Shorts, in);
    shorts = shorts * shorts.sfedcba9876543210 + shorts[in[0] % 16];
    const Fives fives = Fives{1, 2, 3, 4, 5} * unsigned(in[1]);
    std::array<u64, 40> out{};
    __builtin_memcpy(out.data(), &shorts, sizeof shorts);
    out[4] = fives[in[2] % 5];
    auto* bytes = reinterpret_cast<unsigned char*>(out.data());
    __builtin_memset(bytes + 64, int(in[3]), in[0] % 100);
    __builtin_memcpy(bytes + 200, bytes, in[1] % 40);
    __builtin_memmove(bytes + in[2] % 16, bytes + in[3] % 16, in[0] % 150);
    return out;
  });
}

TEST(Types, UnrollPragmasKeepTheResult) {
  expectSameAsHost(samples(), [](Words in) {
    u64 hash = in[0];
#pragma unroll 4
    for (u64 i = 0; i < in[1] % 23; ++i) hash = hash * 31 + (i ^ in[2]);
#pragma unroll
    for (int i = 0; i < 5; ++i) hash = hash * 33 ^ in[i % 4];
#pragma unroll 1
    for (int i = 0; i < 3; ++i) hash ^= hash >> (7 + i);
    return hash;
  });
}

}  // namespace
}  // namespace hipspire::test
