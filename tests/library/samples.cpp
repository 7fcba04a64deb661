#include "library/samples.h"

#include <algorithm>

namespace hipspire::test {
namespace {

using Random = std::mt19937_64;

std::vector<Operands> allPairs(const std::vector<uint64_t>& values, Random& random) {
  const auto any = [&] { return values[random() % values.size()]; };
  std::vector<Operands> pairs;
  for (const uint64_t x : values) {
    for (const uint64_t y : values) pairs.push_back({{x, y, any(), any()}});
  }
  return pairs;
}

/// Often with a long run of zeros or ones at either end.
uint64_t patchyBits(Random& random) {
  uint64_t bits = random();
  if (random() % 2 == 0) bits >>= random() % 64;
  if (random() % 2 == 0) bits <<= random() % 64;
  return random() % 4 == 0 ? ~bits : bits;
}

uint64_t realWithExponent(RealFormat format, int exponent, Random& random) {
  const uint64_t biased = std::clamp(exponent + format.bias(), 0, 2 * format.bias());
  const uint64_t fraction = random() % 2 == 0 ? random() : patchyBits(random);
  return (random() & format.signBit()) | biased << format.fractionBits |
         fraction >> (64 - format.fractionBits);
}

}  // namespace

std::vector<Operands> integerSamples(size_t randomCount) {
  Random random(1);
  std::vector<uint64_t> special = {0x7f807f80, 0x80007fff, 0x00ff00ff, 0x1001000, 0x1010001};
  for (const int bit : {0, 1, 5, 7, 15, 23, 24, 31, 32, 53, 63}) {
    const uint64_t power = uint64_t{1} << bit;
    special.insert(special.end(), {power - 1, power, power + 1, -power});
  }
  std::vector<Operands> samples = allPairs(special, random);
  for (size_t i = 0; i < randomCount; ++i) {
    samples.push_back({{patchyBits(random), patchyBits(random), random(), random()}});
  }
  return samples;
}

std::vector<Operands> realSamples(RealFormat format, size_t randomCount) {
  Random random(1);
  const uint64_t binade = uint64_t{1} << format.fractionBits;
  const uint64_t one = format.bias() * binade;
  std::vector<uint64_t> special = {format.infinity() + binade / 2};
  for (const uint64_t size :
       {uint64_t{0}, uint64_t{1}, binade - 1, binade, one - binade, one - 1, one, one + 1,
        one + binade / 2, one + binade, one + binade + binade / 4, one + binade + binade / 2,
        format.infinity() - 1, format.infinity()}) {
    special.insert(special.end(), {size, size | format.signBit()});
  }
  std::vector<Operands> samples = allPairs(special, random);

  const auto upTo = [&](int limit) { return static_cast<int>(random() % (2 * limit + 1)) - limit; };
  const auto anyExponent = [&] {
    return upTo(random() % 2 == 0 ? format.bias() : std::min(format.bias(), 66));
  };
  const auto near = [&](int exponent) {
    return random() % 4 == 0 ? anyExponent()
                             : exponent + upTo(random() % 2 == 0 ? 1 : 2 * format.fractionBits + 6);
  };
  for (size_t i = 0; i < randomCount; ++i) {
    const int x = anyExponent();
    const int y = near(i % 4 == 0 ? -format.bias() - x : x);
    samples.push_back({{realWithExponent(format, x, random), realWithExponent(format, y, random),
                        realWithExponent(format, near(x + y), random),
                        realWithExponent(format, near(x), random)}});
  }
  return samples;
}

}  // namespace hipspire::test
