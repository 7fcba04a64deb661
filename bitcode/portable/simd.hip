// The SIMD video functions, on all lanes of a word at once. simd_intrinsics.def says what each
// gives for one lane. A comparison's answer is first made in the high bit of each lane.
#include <hip/detail/qualifiers.h>

namespace {

template <int kBits>
struct Lanes {
  static constexpr unsigned kLane = (1U << kBits) - 1;
  static constexpr unsigned kLow = ~0U / kLane;
  static constexpr unsigned kHigh = kLow << (kBits - 1);

  static constexpr unsigned ones(unsigned answers) { return (answers & kHigh) >> (kBits - 1); }
  static constexpr unsigned masks(unsigned answers) { return ones(answers) * kLane; }
  static constexpr unsigned choose(unsigned answers, unsigned yes, unsigned no) {
    return (yes & masks(answers)) | (no & ~masks(answers));
  }

  static constexpr unsigned ne(unsigned a, unsigned b) {
    return (((a ^ b) & ~kHigh) + ~kHigh) | (a ^ b);
  }
  static constexpr unsigned eq(unsigned a, unsigned b) { return ~ne(a, b); }
  static constexpr unsigned geu(unsigned a, unsigned b) {
    return (a & ~b) | (~(a ^ b) & ((a | kHigh) - (b & ~kHigh)));
  }
  static constexpr unsigned ges(unsigned a, unsigned b) { return geu(a ^ kHigh, b ^ kHigh); }
  static constexpr unsigned leu(unsigned a, unsigned b) { return geu(b, a); }
  static constexpr unsigned les(unsigned a, unsigned b) { return ges(b, a); }
  static constexpr unsigned ltu(unsigned a, unsigned b) { return ~geu(a, b); }
  static constexpr unsigned lts(unsigned a, unsigned b) { return ~ges(a, b); }
  static constexpr unsigned gtu(unsigned a, unsigned b) { return ~geu(b, a); }
  static constexpr unsigned gts(unsigned a, unsigned b) { return ~ges(b, a); }

#define COMPARISON(name)                                                                     \
  static constexpr unsigned vcmp##name(unsigned a, unsigned b) { return masks(name(a, b)); } \
  static constexpr unsigned vset##name(unsigned a, unsigned b) { return ones(name(a, b)); }
#define BOTH_SIGNS(name) COMPARISON(name##s) COMPARISON(name##u)
  COMPARISON(eq)
  COMPARISON(ne)
  BOTH_SIGNS(ge)
  BOTH_SIGNS(gt)
  BOTH_SIGNS(le)
  BOTH_SIGNS(lt)

  static constexpr unsigned vadd(unsigned a, unsigned b) {
    return ((a & ~kHigh) + (b & ~kHigh)) ^ ((a ^ b) & kHigh);
  }
  static constexpr unsigned vsub(unsigned a, unsigned b) {
    return ((a | kHigh) - (b & ~kHigh)) ^ (~(a ^ b) & kHigh);
  }
  static constexpr unsigned vhaddu(unsigned a, unsigned b) {
    return (a & b) + ((a ^ b) >> 1 & ~kHigh);
  }
  static constexpr unsigned vavgu(unsigned a, unsigned b) {
    return (a | b) - ((a ^ b) >> 1 & ~kHigh);
  }
  static constexpr unsigned vavgs(unsigned a, unsigned b) {
    const unsigned floor = vhaddu(a ^ kHigh, b ^ kHigh) ^ kHigh;
    return floor + ((a ^ b) & ones(~floor));
  }

  static constexpr unsigned vmaxu(unsigned a, unsigned b) { return choose(geu(a, b), a, b); }
  static constexpr unsigned vmaxs(unsigned a, unsigned b) { return choose(ges(a, b), a, b); }
  static constexpr unsigned vminu(unsigned a, unsigned b) { return choose(geu(a, b), b, a); }
  static constexpr unsigned vmins(unsigned a, unsigned b) { return choose(ges(a, b), b, a); }
  static constexpr unsigned vabsdiffu(unsigned a, unsigned b) { return vmaxu(a, b) - vminu(a, b); }
  static constexpr unsigned vabsdiffs(unsigned a, unsigned b) {
    return vabsdiffu(a ^ kHigh, b ^ kHigh);
  }

  /// The end of the signed range on the side of `a`.
  static constexpr unsigned limit(unsigned a) { return ~kHigh + ones(a); }
  static constexpr unsigned vaddus(unsigned a, unsigned b) {
    return vadd(a, b) | masks(vhaddu(a, b));
  }
  static constexpr unsigned vsubus(unsigned a, unsigned b) { return vmaxu(a, b) - b; }
  static constexpr unsigned vaddss(unsigned a, unsigned b) {
    return choose(~(a ^ b) & (a ^ vadd(a, b)), limit(a), vadd(a, b));
  }
  static constexpr unsigned vsubss(unsigned a, unsigned b) {
    return choose((a ^ b) & (a ^ vsub(a, b)), limit(a), vsub(a, b));
  }

  static constexpr unsigned vabs(unsigned a) { return (a ^ masks(a)) + ones(a); }
  static constexpr unsigned vabsss(unsigned a) { return vabs(a) - ones(vabs(a)); }
  static constexpr unsigned vneg(unsigned a) { return vsub(0, a); }
  static constexpr unsigned vnegss(unsigned a) { return vneg(a) - ones(a & vneg(a)); }

  static constexpr unsigned total(unsigned a) {
    if constexpr (kBits == 8) a = (a & 0xff00ff) + (a >> 8 & 0xff00ff);
    return (a & 0xffff) + (a >> 16);
  }
  static constexpr unsigned vsadu(unsigned a, unsigned b) { return total(vabsdiffu(a, b)); }
  static constexpr unsigned vsads(unsigned a, unsigned b) { return total(vabsdiffs(a, b)); }
};

}  // namespace

#define DEFINE(name, parameters, arguments)                                                   \
  extern "C" __device__ unsigned __##name##2 parameters { return Lanes<16>::name arguments; } \
  extern "C" __device__ unsigned __##name##4 parameters { return Lanes<8>::name arguments; }

#define HIPSPIRE_SIMD_UNARY(name, ...) DEFINE(name, (unsigned a), (a))
#define HIPSPIRE_SIMD(name, ...) DEFINE(name, (unsigned a, unsigned b), (a, b))
#define HIPSPIRE_SIMD_SUM HIPSPIRE_SIMD
#include <hip/detail/simd_intrinsics.def>
