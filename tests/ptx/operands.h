// The kinds of operand in the cases, and seeded values for them. Every compiler must make the same
// values, so each is a function of its place alone.
#pragma once

#include <cstdint>

namespace hipspire::test {

enum Kind { B16, B32, B64, Count, Divisor16, Divisor64, F16, F16x2, Bf16, Bf16x2, F32, F64 };

inline uint64_t mix(uint64_t value) {
  value = (value + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 29) * 0x94d049bb133111eb;
  return value ^ value >> 32;
}

struct Format {
  int exponentBits;  ///< zero for an integer
  int width;         ///< of one lane
  int lanes = 1;

  uint64_t mask() const { return ~uint64_t{0} >> (64 - width); }
  uint64_t sign() const { return uint64_t{1} << (width - 1); }
  uint64_t binade() const { return sign() >> exponentBits; }
  uint64_t infinity() const { return sign() - binade(); }
};

inline Format formatOf(Kind kind) {
  constexpr Format kFormats[] = {{0, 16}, {0, 32},    {0, 64}, {0, 32},    {0, 16}, {0, 64},
                                 {5, 16}, {5, 16, 2}, {8, 16}, {8, 16, 2}, {8, 32}, {11, 64}};
  return kFormats[kind];
}

/// A third are near zero or a limit, so that two are often equal.
inline uint64_t integerFor(Format format, uint64_t seed) {
  const uint64_t choice = mix(seed), bits = mix(choice);
  if (choice % 3 == 0) return (bits % 5 - 2 + (bits & format.sign())) & format.mask();
  const int shift = choice % 3 == 1 ? 0 : static_cast<int>((choice >> 8) % format.width);
  return (static_cast<int64_t>(bits) >> (64 - format.width + shift)) & format.mask();
}

/// Rich in special values, in ties, and in numbers near one and near the limits of the integers.
inline uint64_t realFor(Format format, uint64_t seed) {
  const uint64_t choice = mix(seed), bits = mix(choice), detail = choice >> 16;
  const uint64_t binade = format.binade(), infinity = format.infinity();
  const uint64_t one = infinity / 2 & -binade;
  const uint64_t special[] = {
      0, 0, 1, binade - 1, binade, one, one - 1, infinity - 1, infinity, infinity + binade / 2};
  const uint64_t fraction = bits & (binade - 1) & ~uint64_t{0} << (choice >> 8) % format.width;
  const uint64_t sizes[] = {special[detail % 10],
                            special[detail % 10],
                            bits % infinity,
                            bits % (3 * binade),
                            (one + (detail % 80 - 14) * binade + fraction) % infinity,
                            one + (detail % 6 - 2) * binade + fraction,
                            one + (detail % 6 - 2) * binade + bits % binade};
  return sizes[choice % 7] | (bits & format.sign());
}

inline uint64_t operandFor(Kind kind, uint64_t seed) {
  // Bit fields read the low byte of a count, and shifts all of it.
  if (kind == Count) return mix(seed) % 16 == 0 ? mix(seed + 1) % 256 : mix(seed + 1) % 68;
  const Format format = formatOf(kind);
  if (format.exponentBits == 0) {
    const uint64_t value = integerFor(format, seed);
    // What a division by zero gives differs between widths and GPUs.
    return value == 0 && (kind == Divisor16 || kind == Divisor64) ? 7 : value;
  }
  return realFor(format, seed) | (format.lanes == 2 ? realFor(format, ~seed) << 16 : 0);
}

/// Makes all NaNs the same, since PTX leaves their payloads open.
inline uint64_t canonical(Kind kind, uint64_t bits) {
  const Format format = formatOf(kind);
  for (int lane = 0; format.exponentBits != 0 && lane < format.lanes; ++lane) {
    const int start = lane * format.width;
    if ((bits >> start & (format.sign() - 1)) > format.infinity()) bits |= format.mask() << start;
  }
  return bits;
}

}  // namespace hipspire::test
