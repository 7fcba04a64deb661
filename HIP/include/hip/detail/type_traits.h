// The few traits that the device headers need. <type_traits> would cost more than all of them.
#ifndef HIPSPIRE_DETAIL_TYPE_TRAITS_H
#define HIPSPIRE_DETAIL_TYPE_TRAITS_H

#include <hip/detail/qualifiers.h>

namespace __hipspire {

template <bool condition, typename T>
struct Enable {};
template <typename T>
struct Enable<true, T> {
  using Type = T;
};
template <bool condition, typename T = int>
using EnableIf = typename Enable<condition, T>::Type;

/// A parameter of this type takes no part in deduction, so its argument may be converted.
template <typename T>
using Exactly = EnableIf<sizeof(T) != 0, T>;

template <typename T>
struct IsInteger {
  static constexpr bool kValue = false;
};
#define HIPSPIRE_INTEGER(T)              \
  template <>                            \
  struct IsInteger<T> {                  \
    static constexpr bool kValue = true; \
  };
#define HIPSPIRE_INTEGERS(T) HIPSPIRE_INTEGER(signed T) HIPSPIRE_INTEGER(unsigned T)
HIPSPIRE_INTEGER(char)
HIPSPIRE_INTEGERS(char)
HIPSPIRE_INTEGERS(short)
HIPSPIRE_INTEGERS(int)
HIPSPIRE_INTEGERS(long)
HIPSPIRE_INTEGERS(long long)
#undef HIPSPIRE_INTEGERS
#undef HIPSPIRE_INTEGER

template <typename T>
using IfInteger = EnableIf<IsInteger<T>::kValue>;

template <typename To, typename From>
HIPSPIRE_HOST_DEVICE To bitCast(From from) {
  static_assert(sizeof(To) == sizeof(From), "the sizes must agree");
  return __builtin_bit_cast(To, from);
}

}  // namespace __hipspire

#endif
