// CUDA's additions to <math.h>, which nvcc also gives to host code. They compute in long double,
// and yield to the C library's own where it has them.
#ifndef HIPSPIRE_CUDA_HOST_MATH_H
#define HIPSPIRE_CUDA_HOST_MATH_H

#include <hip/math_functions.h>

namespace __hipspire {
namespace host {

typedef long double Wide;
constexpr double kPi = 3.141592653589793, kRestOfPi = 1.2246467991473532e-16;
constexpr int kNewtonSteps = 12;

inline Wide pi() { return Wide(kPi) + kRestOfPi; }

inline Wide rsqrt(Wide x) { return 1 / sqrtl(x); }
inline Wide rcbrt(Wide x) { return 1 / cbrtl(x); }

inline Wide sinpi(Wide x) {
  const Wide turn = remainderl(x, 2), size = fabsl(turn);
  const Wide sine = sinl(pi() * (size > 0.5 ? 1 - size : size));
  return copysignl(sine, sine == 0 ? x : turn);
}
inline Wide cospi(Wide x) { return sinl(pi() * (0.5 - fabsl(remainderl(x, 2)))); }

inline Wide erfcx(Wide x) {
  if (!(x > 25)) return expl(x * x) * erfcl(x);
  Wide series = 1;
  for (int odd = 17; odd > 0; odd -= 2) series = 1 - series * odd / (2 * x * x);
  return series / (x * sqrtl(pi()));
}

/// The x with erf(x) = `part` and erfc(x) = `rest`, of which the smaller is the more exact. Both
/// iterations are on concave functions, so they approach it from one side.
inline Wide invertErf(Wide part, Wide rest) {
  if (rest == 0) return HUGE_VALL;
  const Wide slope = 2 / sqrtl(pi());
  Wide x = part < rest ? 0 : sqrtl(-logl(rest));
  for (int step = 0; step < kNewtonSteps; ++step) {
    x += part < rest ? (part - erfl(x)) * expl(x * x) / slope
                     : logl(erfcl(x) / rest) * erfcx(x) / slope;
  }
  return x;
}
inline Wide erfinv(Wide y) { return copysignl(invertErf(fabsl(y), 1 - fabsl(y)), y); }
inline Wide erfcinv(Wide y) { return y > 1 ? -invertErf(y - 1, 2 - y) : invertErf(1 - y, y); }
inline Wide normcdf(Wide x) { return erfcl(-x / sqrtl(2)) / 2; }
inline Wide normcdfinv(Wide y) { return 0 - sqrtl(2) * erfcinv(2 * y); }

}  // namespace host
}  // namespace __hipspire

#define HIPSPIRE_ON_HOST(T, function, name)             \
  HIPSPIRE_REPLACEABLE inline T function(T __x) {       \
    return static_cast<T>(__hipspire::host::name(__x)); \
  }
#define HIPSPIRE_HOST_MATH(name)       \
  HIPSPIRE_ON_HOST(double, name, name) \
  HIPSPIRE_ON_HOST(float, name, name) HIPSPIRE_ON_HOST(float, name##f, name)
#define HIPSPIRE_HOST_SINCOSPI(T, function)                                  \
  HIPSPIRE_REPLACEABLE inline void function(T __x, T* __sine, T* __cosine) { \
    *__sine = sinpi(__x);                                                    \
    *__cosine = cospi(__x);                                                  \
  }

HIPSPIRE_HOST_MATH(cospi)
HIPSPIRE_HOST_MATH(erfcinv)
HIPSPIRE_HOST_MATH(erfcx)
HIPSPIRE_HOST_MATH(erfinv)
HIPSPIRE_HOST_MATH(normcdf)
HIPSPIRE_HOST_MATH(normcdfinv)
HIPSPIRE_HOST_MATH(rcbrt)
HIPSPIRE_HOST_MATH(rsqrt)
HIPSPIRE_HOST_MATH(sinpi)
HIPSPIRE_HOST_SINCOSPI(double, sincospi)
HIPSPIRE_HOST_SINCOSPI(float, sincospi)
HIPSPIRE_HOST_SINCOSPI(float, sincospif)

#undef HIPSPIRE_HOST_SINCOSPI
#undef HIPSPIRE_HOST_MATH
#undef HIPSPIRE_ON_HOST

#endif
