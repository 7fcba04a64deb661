// What the driver writes into its copy of a source: in the place of a shared variable whose type
// has a constructor, and of a long double constant.
#ifndef HIPSPIRE_DETAIL_RESPELLINGS_H
#define HIPSPIRE_DETAIL_RESPELLINGS_H

#include <hip/detail/qualifiers.h>

namespace __hipspire {

template <typename Pointer>
union Unconstructed;

template <typename T>
union Unconstructed<T*> {
  __device__ Unconstructed() {}
  __device__ ~Unconstructed() {}
  T value;
};

}  // namespace __hipspire

// The reference is a constant, so that lambdas no more capture it than they do a shared variable.
#define HIPSPIRE_UNCONSTRUCTED(name)                              \
  __shared__ __align__(__alignof__(__hipspire_like_##name))       \
      __hipspire::Unconstructed<decltype(__hipspire_like_##name)> \
          __hipspire_room_for_##name;                             \
  [[maybe_unused]] static constexpr auto& name = __hipspire_room_for_##name.value

// The host keeps its precision.
#ifdef __HIP_DEVICE_COMPILE__
#define HIPSPIRE_LONG_DOUBLE(digits) digits
#else
#define HIPSPIRE_LONG_DOUBLE(digits) digits##L
#endif

#endif
