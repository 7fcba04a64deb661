// HIP_vector_type and its operators, which work on each component.
//
// The operators are templates, so that a program's own operators on float4 and its kin win over
// them instead of clashing.
#ifndef HIPSPIRE_DETAIL_VECTOR_CLASS_H
#define HIPSPIRE_DETAIL_VECTOR_CLASS_H

#include <hip/detail/type_traits.h>

template <typename T, unsigned rank>
struct HIP_vector_type;

namespace __hipspire {
namespace vectors {

template <typename T, unsigned rank>
struct Components;

template <typename T>
struct Components<T, 1> {
  T x;
  HIPSPIRE_HOST_DEVICE static constexpr Components all(T v) { return {v}; }
};
template <typename T>
struct alignas(2 * sizeof(T)) Components<T, 2> {
  T x, y;
  HIPSPIRE_HOST_DEVICE static constexpr Components all(T v) { return {v, v}; }
};
template <typename T>
struct Components<T, 3> {
  T x, y, z;
  HIPSPIRE_HOST_DEVICE static constexpr Components all(T v) { return {v, v, v}; }
};
template <typename T>
struct alignas(4 * sizeof(T)) Components<T, 4> {
  T x, y, z, w;
  HIPSPIRE_HOST_DEVICE static constexpr Components all(T v) { return {v, v, v, v}; }
};

}  // namespace vectors
}  // namespace __hipspire

template <typename T, unsigned rank>
struct HIP_vector_type : __hipspire::vectors::Components<T, rank> {
 private:
  using Base = __hipspire::vectors::Components<T, rank>;

 public:
  using value_type = T;

  HIP_vector_type() = default;

  /// Every component gets the value.
  template <typename U, typename = decltype(static_cast<T>(*static_cast<U*>(nullptr)))>
  HIPSPIRE_HOST_DEVICE explicit constexpr HIP_vector_type(U value)
      : Base(Base::all(static_cast<T>(value))) {}

  template <typename U, typename... Us,
            __hipspire::EnableIf<(rank > 1 && sizeof...(Us) == rank - 1)> = 0>
  HIPSPIRE_HOST_DEVICE constexpr HIP_vector_type(U first, Us... others)
      : Base{static_cast<T>(first), static_cast<T>(others)...} {}

  template <typename U>
  HIPSPIRE_HOST_DEVICE explicit HIP_vector_type(const HIP_vector_type<U, rank>& other) {
    for (unsigned i = 0; i < rank; ++i) (*this)[i] = static_cast<T>(other[i]);
  }

  HIPSPIRE_HOST_DEVICE T& operator[](__SIZE_TYPE__ i) { return reinterpret_cast<T*>(this)[i]; }
  HIPSPIRE_HOST_DEVICE const T& operator[](__SIZE_TYPE__ i) const {
    return reinterpret_cast<const T*>(this)[i];
  }
};

// Argument-dependent lookup finds these through the base class, and for no other type.
namespace __hipspire {
namespace vectors {

#define HIPSPIRE_VECTOR HIP_vector_type<T, rank>
#define HIPSPIRE_VECTOR_FUNCTION       \
  template <typename T, unsigned rank> \
  HIPSPIRE_HOST_DEVICE

#define HIPSPIRE_VECTOR_BINARY(op, assign)                                                       \
  HIPSPIRE_VECTOR_FUNCTION HIPSPIRE_VECTOR& operator assign(HIPSPIRE_VECTOR & a,                 \
                                                            HIPSPIRE_VECTOR b) {                 \
    for (unsigned i = 0; i < rank; ++i) a[i] = static_cast<T>(a[i] op b[i]);                     \
    return a;                                                                                    \
  }                                                                                              \
  HIPSPIRE_VECTOR_FUNCTION HIPSPIRE_VECTOR& operator assign(HIPSPIRE_VECTOR & a, Exactly<T> b) { \
    return vectors::operator assign(a, HIPSPIRE_VECTOR(b));                                      \
  }                                                                                              \
  HIPSPIRE_VECTOR_FUNCTION HIPSPIRE_VECTOR operator op(HIPSPIRE_VECTOR a, HIPSPIRE_VECTOR b) {   \
    return vectors::operator assign(a, b);                                                       \
  }                                                                                              \
  HIPSPIRE_VECTOR_FUNCTION HIPSPIRE_VECTOR operator op(HIPSPIRE_VECTOR a, Exactly<T> b) {        \
    return vectors::operator assign(a, b);                                                       \
  }                                                                                              \
  HIPSPIRE_VECTOR_FUNCTION HIPSPIRE_VECTOR operator op(Exactly<T> a, HIPSPIRE_VECTOR b) {        \
    return vectors::operator op(HIPSPIRE_VECTOR(a), b);                                          \
  }

HIPSPIRE_VECTOR_BINARY(+, +=)
HIPSPIRE_VECTOR_BINARY(-, -=)
HIPSPIRE_VECTOR_BINARY(*, *=)
HIPSPIRE_VECTOR_BINARY(/, /=)
HIPSPIRE_VECTOR_BINARY(%, %=)
HIPSPIRE_VECTOR_BINARY(&, &=)
HIPSPIRE_VECTOR_BINARY(|, |=)
HIPSPIRE_VECTOR_BINARY(^, ^=)
HIPSPIRE_VECTOR_BINARY(<<, <<=)
HIPSPIRE_VECTOR_BINARY(>>, >>=)

#define HIPSPIRE_VECTOR_UNARY(op)                                           \
  HIPSPIRE_VECTOR_FUNCTION HIPSPIRE_VECTOR operator op(HIPSPIRE_VECTOR a) { \
    for (unsigned i = 0; i < rank; ++i) a[i] = static_cast<T>(op a[i]);     \
    return a;                                                               \
  }

HIPSPIRE_VECTOR_UNARY(+)
HIPSPIRE_VECTOR_UNARY(-)
HIPSPIRE_VECTOR_UNARY(~)

#define HIPSPIRE_VECTOR_STEP(op)                                                  \
  HIPSPIRE_VECTOR_FUNCTION HIPSPIRE_VECTOR& operator op(HIPSPIRE_VECTOR & a) {    \
    for (unsigned i = 0; i < rank; ++i) op a[i];                                  \
    return a;                                                                     \
  }                                                                               \
  HIPSPIRE_VECTOR_FUNCTION HIPSPIRE_VECTOR operator op(HIPSPIRE_VECTOR& a, int) { \
    const HIPSPIRE_VECTOR before = a;                                             \
    vectors::operator op(a);                                                      \
    return before;                                                                \
  }

HIPSPIRE_VECTOR_STEP(++)
HIPSPIRE_VECTOR_STEP(--)

HIPSPIRE_VECTOR_FUNCTION bool allEqual(HIPSPIRE_VECTOR a, HIPSPIRE_VECTOR b) {
  bool equal = true;
  for (unsigned i = 0; i < rank; ++i) equal &= a[i] == b[i];
  return equal;
}

#define HIPSPIRE_VECTOR_EQUALITY(op)                                                \
  HIPSPIRE_VECTOR_FUNCTION bool operator op(HIPSPIRE_VECTOR a, HIPSPIRE_VECTOR b) { \
    return allEqual(a, b) op true;                                                  \
  }                                                                                 \
  HIPSPIRE_VECTOR_FUNCTION bool operator op(HIPSPIRE_VECTOR a, Exactly<T> b) {      \
    return allEqual(a, HIPSPIRE_VECTOR(b)) op true;                                 \
  }                                                                                 \
  HIPSPIRE_VECTOR_FUNCTION bool operator op(Exactly<T> a, HIPSPIRE_VECTOR b) {      \
    return allEqual(HIPSPIRE_VECTOR(a), b) op true;                                 \
  }

HIPSPIRE_VECTOR_EQUALITY(==)
HIPSPIRE_VECTOR_EQUALITY(!=)

#undef HIPSPIRE_VECTOR_EQUALITY
#undef HIPSPIRE_VECTOR_STEP
#undef HIPSPIRE_VECTOR_UNARY
#undef HIPSPIRE_VECTOR_BINARY
#undef HIPSPIRE_VECTOR_FUNCTION
#undef HIPSPIRE_VECTOR

}  // namespace vectors
}  // namespace __hipspire

#endif
