// hipCreateChannelDesc<T>() describes the channels of a scalar or vector type.
#ifndef HIPSPIRE_CHANNEL_DESCRIPTOR_H
#define HIPSPIRE_CHANNEL_DESCRIPTOR_H

#include <hip/driver_types.h>
#include <hip/hip_vector_types.h>

#ifdef __cplusplus

#include <hip/detail/type_traits.h>

struct __half;

namespace __hipspire {

constexpr hipChannelFormatDesc channelsOf(int count, int bits, hipChannelFormatKind kind) {
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
}

// The first argument tells the type of a channel.
template <typename Integer, IfInteger<Integer> = 0>
constexpr hipChannelFormatDesc describe(const Integer*, int bytes) {
  return channelsOf(
      bytes / sizeof(Integer), 8 * sizeof(Integer),
      static_cast<Integer>(-1) < 1 ? hipChannelFormatKindSigned : hipChannelFormatKindUnsigned);
}
constexpr hipChannelFormatDesc describe(const float*, int bytes) {
  return channelsOf(bytes / 4, 32, hipChannelFormatKindFloat);
}
constexpr hipChannelFormatDesc describe(const __half*, int bytes) {
  return channelsOf(bytes / 2, 16, hipChannelFormatKindFloat);
}
constexpr hipChannelFormatDesc describe(const void*, int) {
  return channelsOf(0, 0, hipChannelFormatKindNone);
}
template <typename Vector, typename Channel = decltype(Vector::x)>
constexpr hipChannelFormatDesc describe(const Vector*, int bytes) {
  return describe(static_cast<const Channel*>(nullptr), bytes);
}

}  // namespace __hipspire

template <typename T>
constexpr hipChannelFormatDesc hipCreateChannelDesc() {
  return __hipspire::describe(static_cast<const T*>(nullptr), sizeof(T));
}

constexpr hipChannelFormatDesc hipCreateChannelDescHalf() {
  return __hipspire::channelsOf(1, 16, hipChannelFormatKindFloat);
}
constexpr hipChannelFormatDesc hipCreateChannelDescHalf1() { return hipCreateChannelDescHalf(); }
constexpr hipChannelFormatDesc hipCreateChannelDescHalf2() {
  return __hipspire::channelsOf(2, 16, hipChannelFormatKindFloat);
}
constexpr hipChannelFormatDesc hipCreateChannelDescHalf4() {
  return __hipspire::channelsOf(4, 16, hipChannelFormatKindFloat);
}

#endif
#endif
