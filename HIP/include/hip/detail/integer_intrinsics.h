// Bit counts, permutations, shifts and special products of integers.
#ifndef HIPSPIRE_DETAIL_INTEGER_INTRINSICS_H
#define HIPSPIRE_DETAIL_INTEGER_INTRINSICS_H

#include <hip/detail/import.h>
#include <hip/detail/type_traits.h>
#include <hip/hip_vector_types.h>

// One instruction on some devices, which no optimiser would find in the portable expression.
HIPSPIRE_PURE_FUNCTION unsigned __hipspire_integer_byte_perm(unsigned x, unsigned y,
                                                             unsigned selector);
HIPSPIRE_PURE_FUNCTION int __hipspire_integer_dp4a(int x, int y, int sum);
HIPSPIRE_PURE_FUNCTION unsigned __hipspire_integer_udp4a(unsigned x, unsigned y, unsigned sum);

HIPSPIRE_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
HIPSPIRE_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
HIPSPIRE_DEVICE int __clz(int x) { return __builtin_clzg(static_cast<unsigned>(x), 32); }
HIPSPIRE_DEVICE int __clzll(long long x) {
  return __builtin_clzg(static_cast<unsigned long long>(x), 64);
}
HIPSPIRE_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
HIPSPIRE_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
HIPSPIRE_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
HIPSPIRE_DEVICE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}

namespace __hipspire {

template <typename T>
HIPSPIRE_DEVICE unsigned findNthSet(T mask, unsigned base, int offset) {
  if (offset == 0) return (mask >> base & 1) != 0 ? base : ~0U;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned bit = base; bit < 8 * sizeof(T); bit += step) {
    if ((mask >> bit & 1) != 0 && (offset -= step) == 0) return bit;
  }
  return ~0U;
}

HIPSPIRE_DEVICE int signExtend24(int x) {
  return static_cast<int>(static_cast<unsigned>(x) << 8) >> 8;
}

}  // namespace __hipspire

/// The position of the `offset`th set bit from `base`, upward or downward; all ones if there is
/// none.
HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  return __hipspire::findNthSet(mask, base, offset);
}
HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE unsigned __fns32(unsigned long long mask, unsigned base,
                                                      int offset) {
  return __fns(static_cast<unsigned>(mask), base, offset);
}
HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE unsigned __fns64(unsigned long long mask, unsigned base,
                                                      int offset) {
  return __hipspire::findNthSet(mask, base, offset);
}

#define HIPSPIRE_BIT_FIELDS(T, bits)                                                        \
  HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE T __bitextract_u##bits(T x, unsigned offset,         \
                                                              unsigned width) {             \
    return x >> offset % bits & ((static_cast<T>(1) << width % bits) - 1);                  \
  }                                                                                         \
  HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE T __bitinsert_u##bits(T x, T field, unsigned offset, \
                                                             unsigned width) {              \
    const T mask = ((static_cast<T>(1) << width % bits) - 1) << offset % bits;              \
    return (x & ~mask) | (field << offset % bits & mask);                                   \
  }
HIPSPIRE_BIT_FIELDS(unsigned, 32)
HIPSPIRE_BIT_FIELDS(__UINT64_TYPE__, 64)
#undef HIPSPIRE_BIT_FIELDS

HIPSPIRE_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  return __hipspire_integer_byte_perm(x, y, selector);
}

HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high,
                                                              unsigned shift) {
  return (shift & 31) == 0 ? high : high << (shift & 31) | low >> (32 - (shift & 31));
}
HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high,
                                                              unsigned shift) {
  return (shift & 31) == 0 ? low : low >> (shift & 31) | high << (32 - (shift & 31));
}
HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high,
                                                               unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high,
                                                               unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

HIPSPIRE_DEVICE int __mulhi(int x, int y) {
  return static_cast<int>(static_cast<long long>(x) * y >> 32);
}
HIPSPIRE_DEVICE unsigned __umulhi(unsigned x, unsigned y) {
  return static_cast<unsigned>(static_cast<unsigned long long>(x) * y >> 32);
}
HIPSPIRE_DEVICE long long __mul64hi(long long x, long long y) {
  return static_cast<long long>(static_cast<__int128_t>(x) * y >> 64);
}
HIPSPIRE_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return static_cast<unsigned long long>(static_cast<__uint128_t>(x) * y >> 64);
}
HIPSPIRE_DEVICE int __mul24(int x, int y) {
  return static_cast<int>(static_cast<unsigned>(__hipspire::signExtend24(x)) *
                          static_cast<unsigned>(__hipspire::signExtend24(y)));
}
HIPSPIRE_DEVICE unsigned __umul24(unsigned x, unsigned y) {
  return (x & 0xffffff) * (y & 0xffffff);
}

// Averages that cannot overflow, rounded down and up.
HIPSPIRE_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
HIPSPIRE_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
HIPSPIRE_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
HIPSPIRE_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

HIPSPIRE_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) {
  return (x < y ? y - x : x - y) + sum;
}
HIPSPIRE_DEVICE unsigned __sad(int x, int y, unsigned sum) {
  const unsigned difference = static_cast<unsigned>(x) - static_cast<unsigned>(y);
  return (x < y ? -difference : difference) + sum;
}

HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE int __dp4a(int x, int y, int sum) {
  return __hipspire_integer_dp4a(x, y, sum);
}
HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE unsigned __dp4a(unsigned x, unsigned y, unsigned sum) {
  return __hipspire_integer_udp4a(x, y, sum);
}

#define HIPSPIRE_DOT_PRODUCTS(T, Pair, Quad)                                           \
  HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE T __dp4a(Quad x, Quad y, T sum) {               \
    return __dp4a(__hipspire::bitCast<T>(x), __hipspire::bitCast<T>(y), sum);          \
  }                                                                                    \
  HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE T __dp2a_lo(Pair x, Quad y, T sum) {            \
    return static_cast<T>(static_cast<unsigned>(x.x * y.x + x.y * y.y) +               \
                          static_cast<unsigned>(sum));                                 \
  }                                                                                    \
  HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE T __dp2a_hi(Pair x, Quad y, T sum) {            \
    return __dp2a_lo(x, make_##Quad(y.z, y.w, 0, 0), sum);                             \
  }                                                                                    \
  HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE T __dp2a_lo(T x, T y, T sum) {                  \
    return __dp2a_lo(__hipspire::bitCast<Pair>(x), __hipspire::bitCast<Quad>(y), sum); \
  }                                                                                    \
  HIPSPIRE_REPLACEABLE HIPSPIRE_DEVICE T __dp2a_hi(T x, T y, T sum) {                  \
    return __dp2a_lo(x, y >> 16, sum);                                                 \
  }
HIPSPIRE_DOT_PRODUCTS(int, short2, char4)
HIPSPIRE_DOT_PRODUCTS(unsigned, ushort2, uchar4)
#undef HIPSPIRE_DOT_PRODUCTS

#endif
