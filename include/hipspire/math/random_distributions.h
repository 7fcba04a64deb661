// From the generators' integers to distributions. Uniform numbers are cuRAND's bit for bit, and
// normal ones up to rounding.
#ifndef HIPSPIRE_MATH_RANDOM_DISTRIBUTIONS_H
#define HIPSPIRE_MATH_RANDOM_DISTRIBUTIONS_H

#include <hipspire/math/random_engines.h>
#include <math.h>

namespace __hipspire::random {

// Uniform numbers exclude 0 and include 1.

HIPSPIRE_HOST_DEVICE float toFloat(Word32 x) { return static_cast<float>(x) * 0x1p-32F + 0x1p-33F; }
HIPSPIRE_HOST_DEVICE float toFloat(Word64 x) { return toFloat(static_cast<Word32>(x >> 32)); }
HIPSPIRE_HOST_DEVICE double toDouble(Word32 x) { return x * 0x1p-32 + 0x1p-32; }
HIPSPIRE_HOST_DEVICE double toDouble(Word64 x) { return (x >> 11) * 0x1p-53 + 0x1p-54; }

/// From two integers.
template <typename State>
HIPSPIRE_HOST_DEVICE double fineUniform(State& state) {
  const Word64 low = next(state), high = next(state);
  return (low ^ (high << 21)) * 0x1p-53 + 0x1p-54;
}
HIPSPIRE_HOST_DEVICE double fineUniform(Mrg& state) {
  return nextResidue(state) * 2.3283065498378288e-10;
}

template <typename State>
HIPSPIRE_HOST_DEVICE float uniform(State& state) {
  return toFloat(next(state));
}
HIPSPIRE_HOST_DEVICE float uniform(Mrg& state) { return static_cast<float>(fineUniform(state)); }

template <typename State>
HIPSPIRE_HOST_DEVICE double uniformDouble(State& state) {
  return toDouble(next(state));
}
HIPSPIRE_HOST_DEVICE double uniformDouble(Xorwow& state) { return fineUniform(state); }
HIPSPIRE_HOST_DEVICE double uniformDouble(Mrg& state) { return fineUniform(state); }

template <typename Real>
struct Pair {
  Real x, y;
};

// Box and Muller's method gives two normal numbers at a time.

template <typename State>
HIPSPIRE_HOST_DEVICE Pair<float> normalPair(State& state) {
  const float radius = sqrtf(-2 * logf(uniform(state))), angle = 6.2831855F * uniform(state);
  return {radius * sinf(angle), radius * cosf(angle)};
}

template <typename State>
HIPSPIRE_HOST_DEVICE Pair<double> normalPairDouble(State& state) {
  const double radius = sqrt(-2 * log(fineUniform(state)));
  const double angle = 6.283185307179586 * fineUniform(state);
  return {radius * sin(angle), radius * cos(angle)};
}

/// The inverse of the normal distribution for p up to 1/2: the estimate 26.2.23 of Abramowitz and
/// Stegun, improved by Halley's method, which triples the digits at each step.
template <typename Real>
HIPSPIRE_HOST_DEVICE Real lowerQuantile(Real p) {
  const Real t = sqrt(-2 * log(p));
  Real x = (Real(2.515517) + t * (Real(0.802853) + t * Real(0.010328))) /
               (1 + t * (Real(1.432788) + t * (Real(0.189269) + t * Real(0.001308)))) -
           t;
  for (unsigned step = 0; step < sizeof(Real) / 4; ++step) {
    const Real excess = erfc(x * Real(-0.7071067811865476)) / 2 - p;
    const Real correction = excess * Real(2.5066282746310002) * exp(x * x / 2);
    x -= correction / (1 + x * correction / 2);
  }
  return x;
}

/// Quasi-random points keep their evenness only under a monotonic map.
template <typename Real, typename Word>
HIPSPIRE_HOST_DEVICE Real toNormal(Word x) {
  const bool upper = x > ~x;
  const Word tail = upper ? ~x : x;
  const Real p = sizeof(Real) == 4   ? Real(toFloat(tail))
                 : sizeof(Word) == 4 ? Real((tail + 0.5) / 4294967296.0)
                                     : Real(toDouble(tail));
  return upper ? -lowerQuantile(p) : lowerQuantile(p);
}

// A quasi-random generator takes these two, and any other the two after them.
template <typename State>
HIPSPIRE_HOST_DEVICE auto normal(State& state) -> decltype(void(state.direction_vectors), 0.F) {
  return toNormal<float>(next(state));
}

template <typename State>
HIPSPIRE_HOST_DEVICE auto normalDouble(State& state)
    -> decltype(void(state.direction_vectors), 0.) {
  return toNormal<double>(next(state));
}

template <typename State>
HIPSPIRE_HOST_DEVICE decltype(State::boxmuller_extra) normal(State& state) {
  state.boxmuller_flag ^= 1;
  if (state.boxmuller_flag == 0) return state.boxmuller_extra;
  const Pair<float> pair = normalPair(state);
  state.boxmuller_extra = pair.y;
  return pair.x;
}

template <typename State>
HIPSPIRE_HOST_DEVICE decltype(State::boxmuller_extra_double) normalDouble(State& state) {
  state.boxmuller_flag_double ^= 1;
  if (state.boxmuller_flag_double == 0) return state.boxmuller_extra_double;
  const Pair<double> pair = normalPairDouble(state);
  state.boxmuller_extra_double = pair.y;
  return pair.x;
}

/// Takes the probabilities off a uniform number, outwards from the mode, until it is used up. Large
/// means get the normal approximation.
__host__ __device__ inline Word32 toPoisson(double u, double mean) {
  if (mean > 4000) {
    const double deviate = u < 0.5 ? lowerQuantile(u) : -lowerQuantile(fmax(1 - u, 0x1p-54));
    return static_cast<Word32>(fmin(mean + sqrt(mean) * deviate + 0.5, 4294967295.0));
  }
  if (!(mean > 0)) return 0;
  const double mode = floor(mean);
  double above = exp(mode * log(mean) - mean - lgamma(mode + 1)), below = above * mode / mean;
  for (double k = 0; above > 0x1p-64; ++k) {
    if ((u -= above) <= 0) return static_cast<Word32>(mode + k);
    if ((u -= below) <= 0) return static_cast<Word32>(mode - k - 1);
    above *= mean / (mode + k + 1);
    below *= (mode - k - 1) / mean;
  }
  return static_cast<Word32>(mode);
}

}  // namespace __hipspire::random

#endif
