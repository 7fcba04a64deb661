// What the driver puts in the place of a shared variable whose type has a constructor.
#ifndef HIPSPIRE_DETAIL_UNCONSTRUCTED_H
#define HIPSPIRE_DETAIL_UNCONSTRUCTED_H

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

#endif
