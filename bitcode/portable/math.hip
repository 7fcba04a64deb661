// The C names of the maths functions: most are imports, and the rest follow exactly from those.
#include <hip/detail/float_intrinsics.h>

#define FORWARD(T, name, signature)                                                   \
  HIPSPIRE_PURE_FUNCTION T __hipspire_math_##name HIPSPIRE_PARAMETERS_##signature(T); \
  extern "C" __device__ T name HIPSPIRE_PARAMETERS_##signature(T) {                   \
    return __hipspire_math_##name HIPSPIRE_ARGUMENTS_##signature;                     \
  }
#define HIPSPIRE_MATH(name, signature) \
  FORWARD(double, name, signature) FORWARD(float, name##f, signature)
#include <hip/detail/math_functions.def>

#pragma clang fp contract(off)

namespace {

using __hipspire::bitCast;

template <typename T>
struct Format;
template <>
struct Format<float> {
  using Bits = unsigned;
  static constexpr int kFractionBits = 23;
  static constexpr int kBias = 127;
};
template <>
struct Format<double> {
  using Bits = unsigned long long;
  static constexpr int kFractionBits = 52;
  static constexpr int kBias = 1023;
};

constexpr int kLeastInt = -__INT_MAX__ - 1;

template <typename T>
__device__ T magnitude(T x) {
  return __builtin_elementwise_abs(x);
}
template <typename T>
__device__ T withSign(T x, T sign) {
  return __builtin_elementwise_copysign(x, sign);
}
template <typename T>
__device__ bool isFiniteNonzero(T x) {
  return x != 0 && __builtin_isfinite(x);
}

template <typename T>
__device__ T splitExponent(T x, int* exponent) {
  using F = Format<T>;
  using Bits = typename F::Bits;
  *exponent = 0;
  if (!isFiniteNonzero(x)) return x;
  Bits bits = bitCast<Bits>(magnitude(x));
  int biased = static_cast<int>(bits >> F::kFractionBits);
  if (biased == 0) {
    const int shift = __builtin_clzg(bits) - (8 * int{sizeof bits} - 1 - F::kFractionBits);
    bits <<= shift;
    biased = 1 - shift;
  }
  *exponent = biased - (F::kBias - 1);
  const Bits fraction = bits & ((Bits{1} << F::kFractionBits) - 1);
  return withSign(bitCast<T>(fraction | Bits{F::kBias - 1} << F::kFractionBits), x);
}

template <typename T>
__device__ int exponentOf(T x) {
  if (!isFiniteNonzero(x)) return __builtin_isinf(x) ? __INT_MAX__ : kLeastInt;
  int exponent = 0;
  splitExponent(x, &exponent);
  return exponent - 1;
}

template <typename T>
__device__ T realExponentOf(T x) {
  if (x == 0) return -__builtin_inff();
  return __builtin_isfinite(x) ? static_cast<T>(exponentOf(x)) : magnitude(x);
}

template <typename T>
__device__ T splitWhole(T x, T* whole) {
  *whole = __builtin_elementwise_trunc(x);
  return withSign(__builtin_isinf(x) ? 0 : x - *whole, x);
}

template <typename T>
__device__ T stepToward(T x, T toward) {
  using Bits = typename Format<T>::Bits;
  if (__builtin_isunordered(x, toward)) return x + toward;
  if (x == toward) return toward;
  if (x == 0) return withSign(bitCast<T>(Bits{1}), toward);
  return bitCast<T>((x < toward) == (x > 0) ? bitCast<Bits>(x) + 1 : bitCast<Bits>(x) - 1);
}

/// Gives the quotient's three lowest bits, as C asks.
template <typename T>
__device__ T remainderAndQuotient(T x, T y, int* quotient) {
  const T result = remainder(x, y);
  *quotient = 0;
  if (__builtin_isnan(result) || __builtin_isinf(y)) return result;
  // If eight times the divisor overflows, the dividend is below that already.
  const T divisor = magnitude(y);
  const T rest = fmod(magnitude(x), 8 * divisor);
  const T excess = __builtin_signbit(x) ? -result : result;
  const int bits = static_cast<int>(rest / divisor - excess / divisor + T{0.5}) & 7;
  *quotient = (x < 0) == (y < 0) ? bits : -bits;
  return result;
}

template <typename T>
__device__ T integerPower(T x, int n) {
  T power = 1;
  for (unsigned rest = n < 0 ? -static_cast<unsigned>(n) : n; rest != 0; rest >>= 1) {
    if ((rest & 1) != 0) power *= x;
    x *= x;
  }
  return n < 0 ? 1 / power : power;
}

/// The length of a vector, or its reciprocal, without overflow or underflow on the way.
template <typename T>
__device__ T length(int count, const T* values, bool reciprocal) {
  T largest = 0;
  for (int i = 0; i < count; ++i)
    largest = __builtin_elementwise_max(largest, magnitude(values[i]));
  if (__builtin_isinf(largest)) return reciprocal ? 0 : largest;
  int exponent = 0;
  splitExponent(largest, &exponent);
  T squares = 0;
  for (int i = 0; i < count; ++i) {
    const T scaled = ldexp(values[i], -exponent);
    squares = __builtin_elementwise_fma(scaled, scaled, squares);
  }
  return reciprocal ? ldexp(rsqrt(squares), -exponent)
                    : ldexp(__builtin_elementwise_sqrt(squares), exponent);
}

__device__ int clampToInt(long n) {
  return static_cast<int>(n < kLeastInt ? kLeastInt : n > __INT_MAX__ ? __INT_MAX__ : n);
}

}  // namespace

#define DEFINE_DERIVED(T, f)                                                                       \
  extern "C" {                                                                                     \
  __device__ T fdim##f(T x, T y) { return x <= y ? 0 : x - y; }                                    \
  __device__ T frexp##f(T x, int* exponent) { return splitExponent(x, exponent); }                 \
  __device__ int ilogb##f(T x) { return exponentOf(x); }                                           \
  __device__ long long llrint##f(T x) { return __##T##2ll_rn(x); }                                 \
  __device__ long long llround##f(T x) { return __##T##2ll_rz(round##f(x)); }                      \
  __device__ T logb##f(T x) { return realExponentOf(x); }                                          \
  __device__ long lrint##f(T x) { return llrint##f(x); }                                           \
  __device__ long lround##f(T x) { return llround##f(x); }                                         \
  __device__ T modf##f(T x, T* whole) { return splitWhole(x, whole); }                             \
  __device__ T nan##f(const char*) { return __builtin_nan##f(""); }                                \
  __device__ T nextafter##f(T x, T toward) { return stepToward(x, toward); }                       \
  __device__ T norm##f(int count, const T* values) { return length(count, values, false); }        \
  __device__ T powi##f(T x, int n) { return integerPower(x, n); }                                  \
  __device__ T remquo##f(T x, T y, int* quotient) { return remainderAndQuotient(x, y, quotient); } \
  __device__ T rnorm##f(int count, const T* values) { return length(count, values, true); }        \
  __device__ T scalbln##f(T x, long n) { return ldexp(x, clampToInt(n)); }                         \
  __device__ T scalbn##f(T x, int n) { return ldexp(x, n); }                                       \
  }

DEFINE_DERIVED(double, )
DEFINE_DERIVED(float, f)
