// The element types, for host and device code.
#pragma once

#include <hip/hip_runtime.h>
#include <library_types.h>

#include <cmath>
#include <cstdint>
#include <type_traits>

namespace hipspire::math {

using Index = int64_t;

/// Host code carries an element's type as a value. Only the innermost loops are templates.
using Type = cudaDataType;

constexpr bool isComplex(Type type) { return type == CUDA_C_32F || type == CUDA_C_64F; }
constexpr bool isNarrowReal(Type type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }
/// One of BLAS's four precisions.
constexpr bool isStandard(Type type) {
  return type == CUDA_R_32F || type == CUDA_R_64F || isComplex(type);
}
constexpr Type realOf(Type type) {
  if (type == CUDA_C_32F) return CUDA_R_32F;
  return type == CUDA_C_64F ? CUDA_R_64F : type;
}
/// The type in which elements of this type are added and multiplied.
constexpr Type arithmeticOf(Type type) { return isNarrowReal(type) ? CUDA_R_32F : type; }

/// Throws NotSupported for a type that no library here knows.
Index sizeOf(Type type);

constexpr Index divideUp(Index count, Index step) { return (count + step - 1) / step; }

template <typename R>
struct alignas(2 * sizeof(R)) Complex {
  R re, im;

  constexpr Complex& operator+=(Complex z) { return *this = *this + z; }
  constexpr Complex& operator-=(Complex z) { return *this = *this - z; }
  friend constexpr bool operator==(Complex p, Complex q) { return p.re == q.re && p.im == q.im; }
  friend constexpr Complex operator-(Complex z) { return {-z.re, -z.im}; }
  friend constexpr Complex operator+(Complex p, Complex q) { return {p.re + q.re, p.im + q.im}; }
  friend constexpr Complex operator-(Complex p, Complex q) { return {p.re - q.re, p.im - q.im}; }
  friend constexpr Complex operator*(Complex z, R factor) { return {z.re * factor, z.im * factor}; }
  friend constexpr Complex operator*(Complex p, Complex q) {
    return {p.re * q.re - p.im * q.im, p.re * q.im + p.im * q.re};
  }
  /// Scaled, so that the divisor's square neither overflows nor underflows.
  friend constexpr Complex operator/(Complex p, Complex q) {
    const R size = (q.re < 0 ? -q.re : q.re) + (q.im < 0 ? -q.im : q.im);
    const Complex unit{q.re / size, -q.im / size};
    const Complex product = Complex{p.re / size, p.im / size} * unit;
    const R square = unit.re * unit.re + unit.im * unit.im;
    return {product.re / square, product.im / square};
  }
};

template <typename T>
constexpr bool kIsComplex = !std::is_arithmetic_v<T>;

template <typename T>
constexpr auto realPart(T x) {
  if constexpr (kIsComplex<T>) {
    return x.re;
  } else {
    return x;
  }
}

template <typename T>
using Real = decltype(realPart(T()));

template <typename T>
constexpr Real<T> imaginaryPart([[maybe_unused]] T x) {
  if constexpr (kIsComplex<T>) return x.im;
  return 0;
}

/// A real type drops the imaginary part.
template <typename T>
constexpr T number(Real<T> re, [[maybe_unused]] Real<T> im = 0) {
  if constexpr (kIsComplex<T>) {
    return {re, im};
  } else {
    return re;
  }
}

template <typename T>
constexpr T conjugate(T x, bool wanted = true) {
  return wanted ? number<T>(realPart(x), -imaginaryPart(x)) : x;
}

template <typename T>
Real<T> magnitude(T x) {
  return std::hypot(realPart(x), imaginaryPart(x));
}

/// Calls `function` with a zero of the C++ type for one of BLAS's four precisions.
template <typename Function>
decltype(auto) withPrecision(Type type, Function&& function) {
  if (type == CUDA_R_64F) return function(double());
  if (type == CUDA_C_32F) return function(Complex<float>());
  if (type == CUDA_C_64F) return function(Complex<double>());
  return function(float());
}

/// A factor such as alpha: a value, or an address that is read when the work runs.
struct Scalar {
  alignas(16) uint64_t bits[2] = {};  ///< the value, in the type of the arithmetic
  const void* address = nullptr;
  Type type = CUDA_R_32F;  ///< of what is at `address`

  static Scalar of(Type arithmetic, int value);
  /// `onDevice` is the pointer mode. Throws InvalidValue for a null address.
  static Scalar at(const void* address, Type stored, Type arithmetic, bool onDevice);

  bool isKnownZero() const { return address == nullptr && bits[0] == 0 && bits[1] == 0; }
  /// Where host code finds the value, if `address` is host memory.
  const void* onHost() const { return address != nullptr ? address : bits; }
};

}  // namespace hipspire::math
