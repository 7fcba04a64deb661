// What clang calls to multiply and divide complex numbers, with the infinities of C's annex G.
#include <hip/detail/c_math.h>

namespace {

template <typename T>
struct Complex {
  T real, imaginary;

  __device__ bool isInfinite() const { return __builtin_isinf(real) || __builtin_isinf(imaginary); }
  __device__ bool isFinite() const {
    return __builtin_isfinite(real) && __builtin_isfinite(imaginary);
  }
  __device__ bool isNan() const { return __builtin_isnan(real) && __builtin_isnan(imaginary); }

  __device__ Complex times(Complex other) const {
    return {real * other.real - imaginary * other.imaginary,
            real * other.imaginary + imaginary * other.real};
  }
  __device__ Complex times(T factor) const { return {real * factor, imaginary * factor}; }
  __device__ Complex conjugate() const { return {real, -imaginary}; }

  /// A finite number that points the same way, as far as that is known.
  __device__ Complex direction() const {
    const auto part = [infinite = isInfinite()](T x) {
      const T size = __builtin_isinf(x) ? 1 : infinite || __builtin_isnan(x) ? 0 : x;
      return __builtin_elementwise_copysign(size, x);
    };
    return {part(real), part(imaginary)};
  }
};

template <typename T>
constexpr T kInfinity = __builtin_inff();

template <typename T>
__device__ Complex<T> multiply(Complex<T> x, Complex<T> y) {
  const Complex<T> product = x.times(y);
  if (!product.isNan()) return product;
  const Complex<T> direction = x.direction().times(y.direction());
  const bool infinite = x.isInfinite() || y.isInfinite() || direction.isInfinite();
  return infinite ? direction.times(kInfinity<T>) : product;
}

template <typename T>
__device__ Complex<T> divide(Complex<T> x, Complex<T> y) {
  // Scaling the divisor to about one keeps its square in range.
  int exponent = 0;
  frexp(__builtin_elementwise_max(__builtin_elementwise_abs(y.real),
                                  __builtin_elementwise_abs(y.imaginary)),
        &exponent);
  const Complex<T> scaled = {ldexp(y.real, -exponent), ldexp(y.imaginary, -exponent)};
  const T square = scaled.real * scaled.real + scaled.imaginary * scaled.imaginary;
  const Complex<T> numerator = x.times(scaled.conjugate());
  const Complex<T> quotient = {ldexp(numerator.real / square, -exponent),
                               ldexp(numerator.imaginary / square, -exponent)};
  if (!quotient.isNan()) return quotient;
  if (square == 0) return x.times(__builtin_elementwise_copysign(kInfinity<T>, y.real));
  if (x.isInfinite() && y.isFinite())
    return x.direction().times(scaled.conjugate()).times(kInfinity<T>);
  if (x.isFinite() && y.isInfinite()) return x.times(y.direction().conjugate()).times(T{0});
  return quotient;
}

}  // namespace

#define DEFINE(T, name, operation)                               \
  extern "C" __device__ __complex__ T name(T a, T b, T c, T d) { \
    const Complex<T> result = operation<T>({a, b}, {c, d});      \
    return __builtin_complex(result.real, result.imaginary);     \
  }

DEFINE(float, __mulsc3, multiply)
DEFINE(double, __muldc3, multiply)
DEFINE(float, __divsc3, divide)
DEFINE(double, __divdc3, divide)
