// The functions whose results are defined to the last bit, against plain host code.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <functional>
#include <limits>

#include "library/samples.h"

namespace hipspire::test {
namespace {

constexpr int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
constexpr size_t kRandomSamples = 20000;

// Integers.

template <typename T>
T reversed(T x) {
  T result = 0;
  for (size_t i = 0; i < 8 * sizeof x; ++i) result = result << 1 | (x >> i & 1);
  return result;
}

unsigned nthSetBit(uint64_t mask, unsigned base, int offset) {
  std::vector<unsigned> found;
  for (unsigned bit = 0; bit < 64; ++bit) {
    const bool counts = bit == base || (offset > 0 && bit > base) || (offset < 0 && bit < base);
    if (counts && (mask >> bit & 1) != 0) found.push_back(bit);
  }
  if (offset < 0) std::ranges::reverse(found);
  const size_t n = std::max(std::abs(offset), 1);
  return n <= found.size() ? found[n - 1] : ~0U;
}

uint64_t joined(unsigned low, unsigned high) { return uint64_t{high} << 32 | low; }

unsigned permuted(unsigned x, unsigned y, unsigned selector) {
  const auto bytes = std::bit_cast<std::array<uint8_t, 8>>(joined(x, y));
  return std::bit_cast<unsigned>(std::array{bytes[selector & 7], bytes[selector >> 4 & 7],
                                            bytes[selector >> 8 & 7], bytes[selector >> 12 & 7]});
}

template <typename Lane>
auto lanesOf(unsigned word) {
  return std::bit_cast<std::array<Lane, 4 / sizeof(Lane)>>(word);
}

template <typename Left, typename Right>
unsigned dot(unsigned x, unsigned y, unsigned sum) {
  for (size_t i = 0; i < 4 / sizeof(Left); ++i) sum += lanesOf<Left>(x)[i] * lanesOf<Right>(y)[i];
  return sum;
}

template <typename Lane>
unsigned eachLane(unsigned x, unsigned y, int (*operation)(int, int)) {
  auto lanes = lanesOf<Lane>(x);
  for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = operation(lanes[i], lanesOf<Lane>(y)[i]);
  return std::bit_cast<unsigned>(lanes);
}
#define LANES(Lane, ...) \
  eachLane<Lane>(x, y, [](int a, [[maybe_unused]] int b) -> int { return __VA_ARGS__; })

// Reals, rounded in the host's current mode.

template <typename Integer, typename Real>
Integer toInteger(Real x) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(x))
    return sizeof(Real) == 8 || sizeof(Integer) == 8 ? Integer(1ULL << (8 * sizeof(Integer) - 1))
                                                     : 0;
  return static_cast<Integer>(
      std::clamp<long double>(std::nearbyint(x), Limits::min(), Limits::max()));
}

template <typename Real, typename Integer>
Real toReal(Integer x) {
  const volatile long double exact = x;
  return x == 0 ? 0 : static_cast<Real>(exact);
}

template <const RealFormat& format>
struct Narrow {
  uint16_t bits = 0;

  Narrow() = default;
  explicit Narrow(long double x) {
    const int exponent = std::max(std::ilogb(x), 1 - format.bias());
    if (!std::isfinite(x)) {
      bits = format.infinity() + std::isnan(x);
    } else if (exponent > format.bias()) {
      const bool towardInfinity = std::fabs(std::nearbyint(std::copysign(0.75L, x))) == 1;
      bits = format.infinity() - !towardInfinity;
    } else {
      const auto units =
          static_cast<int>(std::nearbyint(std::ldexp(x, format.fractionBits - exponent)));
      bits = ((exponent + format.bias() - 1) << format.fractionBits) + std::abs(units);
    }
    if (std::signbit(x)) bits |= format.signBit();
  }

  operator long double() const {
    const int size = bits & (format.signBit() - 1);
    const int binades = std::max((size >> format.fractionBits) - 1, 0);
    long double value =
        std::ldexp(static_cast<long double>(size - (binades << format.fractionBits)),
                   binades + 1 - format.bias() - format.fractionBits);
    if (size >= static_cast<int>(format.infinity())) value = format.isNan(bits) ? NAN : INFINITY;
    return size == bits ? value : -value;
  }
};

template <const RealFormat& format>
struct NarrowPair {
  NarrowPair(Narrow<format> low, Narrow<format> high) : low(low), high(high) {}
  Narrow<format> low, high;
};

/// Of the two doubles around an inexact result, the odd one is never a tie in a narrow format.
template <typename Scalar>
Scalar fused(Scalar x, Scalar y, Scalar z) {
  const auto inMode = [&](int mode) {
    std::fesetround(mode);
    const volatile double result = std::fma(double(x), double(y), double(z));
    return result;
  };
  const double down = inMode(FE_DOWNWARD), up = inMode(FE_UPWARD), nearest = inMode(FE_TONEAREST);
  return Scalar(down == up ? nearest : toBits(down) % 2 == 1 ? down : up);
}

// What the types of a case mean for its samples and its comparison.

template <typename T>
struct Traits {
  static std::vector<Operands> samples() { return integerSamples(kRandomSamples); }
  static uint64_t canonical(uint64_t bits) { return bits; }
};

template <const RealFormat& format>
struct RealTraits {
  static std::vector<Operands> samples() { return realSamples(format, kRandomSamples); }
  static uint64_t canonical(uint64_t bits) {
    return format.isNan(bits) ? format.signBit() - 1 : bits;
  }
};

template <>
struct Traits<float> : RealTraits<kFloat> {};
template <>
struct Traits<double> : RealTraits<kDouble> {};
template <const RealFormat& format>
struct Traits<Narrow<format>> : RealTraits<format> {};
template <const RealFormat& format>
struct Traits<NarrowPair<format>> {
  static uint64_t canonical(uint64_t bits) {
    return RealTraits<format>::canonical(bits & 0xffff) | RealTraits<format>::canonical(bits >> 16)
                                                              << 16;
  }
};

template <typename T>
const std::vector<Operands>& samplesOf() {
  static const std::vector<Operands> samples = Traits<T>::samples();
  return samples;
}

struct Case {
  const char* text;
  int line;
  int modes;
  const std::vector<Operands>& (*samples)();
  uint64_t (*expected)(const Operands&);
  uint64_t (*canonical)(uint64_t);
};

#define CASE(text, modes, T, ...)                              \
  Case{text,                                                   \
       __LINE__,                                               \
       modes,                                                  \
       samplesOf<T>,                                           \
       [](const Operands& operands) {                          \
         UNPACK(T, operands);                                  \
         return toBits(__VA_ARGS__);                           \
       },                                                      \
       [](uint64_t bits) {                                     \
         UNPACK(T, Operands{});                                \
         const auto expected = [&] { return __VA_ARGS__; };    \
         return Traits<decltype(expected())>::canonical(bits); \
       }},
#define EXACT(T, actual, expected) CASE(#actual, 1, T, expected)
#define IN_MODES(T, name, arguments, expected) CASE(#name, 4, T, expected)

template <typename Run>
void expectCases(const std::vector<Case>& cases, Run run) {
  for (const Case& test : cases) {
    const std::vector<Operands>& samples = test.samples();
    for (int mode = 0; mode < test.modes; ++mode) {
      const std::vector<uint64_t> results = run(test.line, mode, samples);
      std::vector<uint64_t> expected(samples.size());
      std::fesetround(kModes[mode]);
      std::ranges::transform(samples, expected.begin(), test.expected);
      std::fesetround(FE_TONEAREST);
      for (size_t i = 0; i < samples.size(); ++i) {
        if (test.canonical(results[i]) == test.canonical(expected[i])) continue;
        const uint64_t* bits = samples[i].bits;
        ADD_FAILURE() << test.text << " (line " << test.line << ") in mode " << mode << std::hex
                      << " gives " << results[i] << " instead of " << expected[i] << " for "
                      << bits[0] << ", " << bits[1] << ", " << bits[2];
        break;
      }
    }
  }
}

auto onDevice(CaseKernel kernel) { return std::bind_front(runCase, kernel); }

auto onHost(uint64_t (*evaluate)(int, int, const Operands&)) {
  return [=](int line, int variant, const std::vector<Operands>& samples) {
    std::vector<uint64_t> results(samples.size());
    std::ranges::transform(samples, results.begin(), std::bind_front(evaluate, line, variant));
    return results;
  };
}

template <const RealFormat& format>
std::vector<Case> narrowCases() {
  using Scalar = Narrow<format>;
  using Pair = NarrowPair<format>;
  return {
#include "library/narrow_cases.def"
  };
}

TEST(Exact, IntegerIntrinsics) {
  const std::vector<Case> cases = {
#include "library/integer_cases.def"
  };
  expectCases(cases, onDevice(integerKernel()));
}

TEST(Exact, RoundingAndConversions) {
  const std::vector<Case> cases = {
#include "library/rounding_cases.def"
  };
  expectCases(cases, onDevice(roundingKernel()));
}

TEST(Exact, HalfOnTheDevice) { expectCases(narrowCases<kHalf>(), onDevice(halfKernel())); }
TEST(Exact, HalfOnTheHost) { expectCases(narrowCases<kHalf>(), onHost(halfCaseOnHost)); }
TEST(Exact, Bfloat16OnTheDevice) {
  expectCases(narrowCases<kBfloat16>(), onDevice(bfloat16Kernel()));
}
TEST(Exact, Bfloat16OnTheHost) {
  expectCases(narrowCases<kBfloat16>(), onHost(bfloat16CaseOnHost));
}

}  // namespace
}  // namespace hipspire::test
