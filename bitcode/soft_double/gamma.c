// The gamma function and its logarithm, from Stirling's series.
#include "bitcode/soft_double/series.h"

#define PI 0x1.921fb54442d18p1
#define LOG_OF_PI ((Wide){0x1.250d048e7a1bdp+0, 0x1.7abf2ad8d5088p-57})
#define LOG_OF_ROOT_OF_TWO_PI ((Wide){0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55})

#ifdef __SPIRV__
#define TABLE IN_SPACE(2)
#else
#define TABLE
#endif

/// From here on the series gives all digits.
#define LARGE 12

double __soft_floor(double x), __soft_log1p(double x), __soft_sin(double x);

HELPER Wide minus(Wide x, Wide y) { return plus(x, (Wide){-y.high, -y.low}); }

static Wide logarithmOfSize(Wide x) {
  return plus(logarithm(sizeOf(x.high)), (Wide){x.low / x.high, 0});
}

static Wide stirling(Wide x) {
  const double u = 1 / (x.high * x.high);
  double tail = -3617.0 / 122400;
#define TERM(coefficient) tail = FMA(tail, u, coefficient)
  TERM(1.0 / 156), TERM(-691.0 / 360360), TERM(1.0 / 1188), TERM(-1.0 / 1680), TERM(1.0 / 1260);
  TERM(-1.0 / 360), TERM(1.0 / 12);
#undef TERM
  const Wide leading = minus(times(plus(x, (Wide){-0.5, 0}), logarithmOfSize(x)), x);
  return plus(plus(leading, LOG_OF_ROOT_OF_TWO_PI), (Wide){tail / x.high, 0});
}

/// The logarithm of the function's size, for an x below 2^60 that is no pole.
static Wide logGamma(double x) {
  if (sizeOf(x) < 0x1p-60) return minus((Wide){0, 0}, logarithm(sizeOf(x)));
  if (x < -LARGE) {
    const double sine = __soft_sin(PI * (x - __soft_rint(x)));
    const Wide divisor = logarithmOfSize(times((Wide){x, 0}, (Wide){sine, 0}));
    return minus(minus(LOG_OF_PI, divisor), stirling((Wide){-x, 0}));
  }
  Wide product = {1, 0};
  double steps = 0;
  for (; x + steps < LARGE; ++steps) product = times(product, exactSum(x, steps));
  return minus(stirling(exactSum(x, steps)), logarithmOfSize(product));
}

/// Taylor's series at 2, for |t| below 1/8. The coefficient of (-t)^k is (zeta(k) - 1) / k.
static double logGammaNearTwo(double t) {
  static const TABLE double kCoefficients[] = {
      2.039215753801366e-06, 4.374866789907488e-06, 9.439488275268397e-06,  2.050721277567069e-05,
      4.492623673813314e-05, 9.945751278180853e-05, 0.00022315475845357939, 0.0005096695247430425,
      0.001192753911703261,  0.0028905103307415234, 0.007385551028673986,   0.020580808427784546,
      0.0673523010531981,    0.3224670334241132};
  double tail = 0;
#pragma unroll
  for (int i = 0; i < 14; ++i) tail = FMA(tail, -t, kCoefficients[i]);
  return t * FMA(tail, t, 0.42278433509846713939);
}

HELPER int isPole(double x) { return x <= 0 && x == __soft_trunc(x); }

double __soft_lgamma(double x) {
  if (isPole(x)) return REAL(INFINITE);
  if (!(x < 0x1p60)) return isFinite(x) ? x * nearest(plus(logarithm(x), (Wide){-1, 0})) : x;
  // The terms of logGamma cancel at the two zeros.
  if (sizeOf(x - 2) < 0.125) return logGammaNearTwo(x - 2);
  if (sizeOf(x - 1) < 0.125) return logGammaNearTwo(x - 1) - __soft_log1p(x - 1);
  return nearest(logGamma(x));
}

double __soft_tgamma(double x) {
  if (sizeOf(x) < 0x1p-60) return 1 / x;
  if (isPole(x)) return REAL(NOT_A_NUMBER);
  if (!(x < 200)) return x * REAL(INFINITE);
  const Wide power = logGamma(x);
  const Wide tidy = exactSum(power.high, power.low);
  const double size = exponential(tidy.high, tidy.low, 0);
  return x < 0 && __soft_floor(x) != 2 * __soft_floor(x / 2) ? -size : size;
}
