#include "library/exact_math.h"

namespace hipspire::test {
namespace {

const Quad kPi = acosf128(-1);
constexpr Quad kInfinity = __builtin_inf();
constexpr Quad kNan = __builtin_nan("");
constexpr Quad kNegligible = 1e-30;

/// Newton's method; `step` gives f / f'.
template <typename Step>
Quad solve(Quad y, Step step) {
  for (Quad change = step(y); fabsf128(change) > kNegligible * fabsf128(y); change = step(y))
    y -= change;
  return y;
}

}  // namespace

Quad length(Quad x, Quad y, Quad z, Quad w) { return hypotf128(hypotf128(x, y), hypotf128(z, w)); }

Quad sinPi(Quad x) { return fmodf128(x, 1) == 0 ? 0 * x : sinf128(kPi * fmodf128(x, 2)); }

Quad cosPi(Quad x) { return fabsf128(fmodf128(x, 1)) == 0.5 ? 0 : cosf128(kPi * fmodf128(x, 2)); }

Quad scaledErfc(Quad x) {
  if (!(x > 50)) return erfcf128(x) * expf128(x * x);
  Quad sum = 0;
  Quad term = 1;
  for (int k = 1; fabsf128(term) > kNegligible; ++k) {
    sum += term;
    term *= (1 - 2 * k) / (2 * x * x);
  }
  return sum / (x * sqrtf128(kPi));
}

Quad inverseErf(Quad x) {
  if (!(fabsf128(x) <= 0.5)) return x < 0 ? -inverseErfc(1 + x) : inverseErfc(1 - x);
  return solve(x, [&](Quad y) { return (erff128(y) - x) * expf128(y * y) * sqrtf128(kPi) / 2; });
}

Quad inverseErfc(Quad x) {
  if (x > 1.5) return -inverseErfc(2 - x);
  if (x >= 0.5) return inverseErf(1 - x);
  if (!(x > 0)) return x == 0 ? kInfinity : kNan;
  return solve(sqrtf128(-logf128(x)), [&](Quad y) {
    return logf128(x / erfcf128(y)) * scaledErfc(y) * sqrtf128(kPi) / 2;
  });
}

Quad besselI(int order, Quad x) {
  Quad term = order == 0 ? 1 : x / 2;
  if (!(fabsf128(x) < 800)) return x != x ? x : term * kInfinity;
  Quad sum = term;
  for (int k = 1; fabsf128(term) > kNegligible * fabsf128(sum); ++k) {
    term *= x * x / (4 * k * (k + order));
    sum += term;
  }
  return sum;
}

}  // namespace hipspire::test
