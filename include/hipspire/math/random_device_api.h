// The device functions of cuRAND or of hipRAND. HIPSPIRE_RAND(name) adds the library's prefix.
#include <hipspire/math/random_distributions.h>

#define HIPSPIRE_STATE(name, tag)         \
  typedef struct tag HIPSPIRE_RAND(name); \
  typedef struct tag HIPSPIRE_RAND(name##_t);
HIPSPIRE_STATE(State, curandStateXORWOW)
HIPSPIRE_STATE(StateXORWOW, curandStateXORWOW)
HIPSPIRE_STATE(StateMRG32k3a, curandStateMRG32k3a)
HIPSPIRE_STATE(StatePhilox4_32_10, curandStatePhilox4_32_10)
HIPSPIRE_STATE(StateSobol32, curandStateSobol32)
HIPSPIRE_STATE(StateScrambledSobol32, curandStateScrambledSobol32)
HIPSPIRE_STATE(StateSobol64, curandStateSobol64)
HIPSPIRE_STATE(StateScrambledSobol64, curandStateScrambledSobol64)
#undef HIPSPIRE_STATE

#define HIPSPIRE_RANDOM __hipspire::random
#define HIPSPIRE_DRAW(Result, name, ...) \
  template <typename State>              \
  HIPSPIRE_HOST_DEVICE Result HIPSPIRE_RAND(name)(State * state, ##__VA_ARGS__)

template <typename State>
HIPSPIRE_HOST_DEVICE void HIPSPIRE_RAND(_init)(unsigned long long seed,
                                               unsigned long long subsequence,
                                               unsigned long long offset, State* state) {
  HIPSPIRE_RANDOM::start(*state, seed, subsequence, offset);
}

template <typename Word>
HIPSPIRE_HOST_DEVICE void HIPSPIRE_RAND(_init)(const Word* directions, unsigned long long offset,
                                               HIPSPIRE_RANDOM::Sobol<Word>* state) {
  HIPSPIRE_RANDOM::start(*state, directions, 0, offset);
}

template <typename Word>
HIPSPIRE_HOST_DEVICE void HIPSPIRE_RAND(_init)(const Word* directions, unsigned long long scramble,
                                               unsigned long long offset,
                                               HIPSPIRE_RANDOM::Sobol<Word>* state) {
  HIPSPIRE_RANDOM::start(*state, directions, scramble, offset);
}

#ifndef HIPSPIRE_HAS_SKIPAHEAD
#define HIPSPIRE_HAS_SKIPAHEAD
template <typename State>
HIPSPIRE_HOST_DEVICE void skipahead(unsigned long long count, State* state) {
  HIPSPIRE_RANDOM::skip(*state, count);
}
template <typename State>
HIPSPIRE_HOST_DEVICE void skipahead_subsequence(unsigned long long count, State* state) {
  HIPSPIRE_RANDOM::skipSubsequences(*state, count);
}
/// Only MRG32k3a tells sequences from subsequences.
template <typename State>
HIPSPIRE_HOST_DEVICE void skipahead_sequence(unsigned long long count, State* state) {
  HIPSPIRE_RANDOM::skipSubsequences(*state, count);
}
HIPSPIRE_HOST_DEVICE void skipahead_sequence(unsigned long long count, curandStateMRG32k3a* state) {
  HIPSPIRE_RANDOM::skipSequences(*state, count);
}
#endif

HIPSPIRE_DRAW(auto, ) -> decltype(HIPSPIRE_RANDOM::next(*state)) {
  return HIPSPIRE_RANDOM::next(*state);
}
HIPSPIRE_DRAW(float, _uniform) { return HIPSPIRE_RANDOM::uniform(*state); }
HIPSPIRE_DRAW(double, _uniform_double) { return HIPSPIRE_RANDOM::uniformDouble(*state); }
HIPSPIRE_DRAW(float, _normal) { return HIPSPIRE_RANDOM::normal(*state); }
HIPSPIRE_DRAW(double, _normal_double) { return HIPSPIRE_RANDOM::normalDouble(*state); }
HIPSPIRE_DRAW(float, _log_normal, float mean, float deviation) {
  return expf(mean + deviation * HIPSPIRE_RANDOM::normal(*state));
}
HIPSPIRE_DRAW(double, _log_normal_double, double mean, double deviation) {
  return exp(mean + deviation * HIPSPIRE_RANDOM::normalDouble(*state));
}
HIPSPIRE_DRAW(unsigned int, _poisson, double mean) {
  return HIPSPIRE_RANDOM::toPoisson(HIPSPIRE_RANDOM::uniformDouble(*state), mean);
}
/// A distribution is its mean, in device memory.
HIPSPIRE_DRAW(unsigned int, _discrete, const void* distribution) {
  return HIPSPIRE_RAND(_poisson)(state, *static_cast<const double*>(distribution));
}

HIPSPIRE_DRAW(float2, _normal2) {
  const auto pair = HIPSPIRE_RANDOM::normalPair(*state);
  return make_float2(pair.x, pair.y);
}
HIPSPIRE_DRAW(double2, _normal2_double) {
  const auto pair = HIPSPIRE_RANDOM::normalPairDouble(*state);
  return make_double2(pair.x, pair.y);
}
HIPSPIRE_DRAW(double2, _uniform2_double) {
  const double x = HIPSPIRE_RANDOM::fineUniform(*state), y = HIPSPIRE_RANDOM::fineUniform(*state);
  return make_double2(x, y);
}
HIPSPIRE_DRAW(float2, _log_normal2, float mean, float deviation) {
  const float2 pair = HIPSPIRE_RAND(_normal2)(state);
  return make_float2(expf(mean + deviation * pair.x), expf(mean + deviation * pair.y));
}
HIPSPIRE_DRAW(double2, _log_normal2_double, double mean, double deviation) {
  const double2 pair = HIPSPIRE_RAND(_normal2_double)(state);
  return make_double2(exp(mean + deviation * pair.x), exp(mean + deviation * pair.y));
}

#define HIPSPIRE_FOUR(Element, draw)                 \
  const auto x = draw, y = draw, z = draw, w = draw; \
  return make_##Element##4(x, y, z, w)
#define HIPSPIRE_TWO_PAIRS(Element, draw) \
  const auto first = draw, second = draw; \
  return make_##Element##4(first.x, first.y, second.x, second.y)

HIPSPIRE_DRAW(uint4, 4) { HIPSPIRE_FOUR(uint, HIPSPIRE_RANDOM::next(*state)); }
HIPSPIRE_DRAW(float4, _uniform4) { HIPSPIRE_FOUR(float, HIPSPIRE_RANDOM::uniform(*state)); }
HIPSPIRE_DRAW(uint4, _poisson4, double mean) {
  HIPSPIRE_FOUR(uint, HIPSPIRE_RAND(_poisson)(state, mean));
}
HIPSPIRE_DRAW(uint4, _discrete4, const void* distribution) {
  HIPSPIRE_FOUR(uint, HIPSPIRE_RAND(_discrete)(state, distribution));
}
HIPSPIRE_DRAW(double4, _uniform4_double) {
  HIPSPIRE_FOUR(double, HIPSPIRE_RANDOM::fineUniform(*state));
}
HIPSPIRE_DRAW(float4, _normal4) { HIPSPIRE_TWO_PAIRS(float, HIPSPIRE_RAND(_normal2)(state)); }
HIPSPIRE_DRAW(double4, _normal4_double) {
  HIPSPIRE_TWO_PAIRS(double, HIPSPIRE_RAND(_normal2_double)(state));
}
HIPSPIRE_DRAW(float4, _log_normal4, float mean, float deviation) {
  HIPSPIRE_TWO_PAIRS(float, HIPSPIRE_RAND(_log_normal2)(state, mean, deviation));
}
HIPSPIRE_DRAW(double4, _log_normal4_double, double mean, double deviation) {
  HIPSPIRE_TWO_PAIRS(double, HIPSPIRE_RAND(_log_normal2_double)(state, mean, deviation));
}

#undef HIPSPIRE_TWO_PAIRS
#undef HIPSPIRE_FOUR
#undef HIPSPIRE_DRAW
#undef HIPSPIRE_RANDOM
#undef HIPSPIRE_RAND
