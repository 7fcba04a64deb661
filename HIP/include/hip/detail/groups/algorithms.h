// What the threads of a group compute or copy together.
#ifndef HIPSPIRE_DETAIL_GROUPS_ALGORITHMS_H
#define HIPSPIRE_DETAIL_GROUPS_ALGORITHMS_H

#include <hip/detail/groups/warps.h>

namespace cooperative_groups {

#define HIPSPIRE_OPERATION(name, result)                            \
  template <typename T>                                             \
  struct name {                                                     \
    HIPSPIRE_DEVICE T operator()(T a, T b) const { return result; } \
  };
HIPSPIRE_OPERATION(plus, a + b)
HIPSPIRE_OPERATION(less, b < a ? b : a)
HIPSPIRE_OPERATION(greater, a < b ? b : a)
HIPSPIRE_OPERATION(bit_and, a& b)
HIPSPIRE_OPERATION(bit_or, a | b)
HIPSPIRE_OPERATION(bit_xor, a ^ b)
#undef HIPSPIRE_OPERATION

template <typename Group, typename T, typename Operation>
HIPSPIRE_DEVICE T inclusive_scan(const __hipspire::LaneGroup<Group>& lanes, T value,
                                 Operation operation) {
  const Group& group = static_cast<const Group&>(lanes);
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    const T before = group.shfl_up(value, delta);
    if (group.thread_rank() >= delta) value = operation(before, value);
  }
  return value;
}

template <unsigned Size, typename T, typename Operation>
HIPSPIRE_DEVICE T inclusive_scan(const __hipspire::WarpTile<Size>& tile, T value,
                                 Operation operation) {
  value = inclusive_scan(__hipspire::LaneTile<32>(tile), value, operation);
  const unsigned warp = tile.thread_rank() / 32;
  const T before = tile.__fold(value, 31, 0, warp, operation);
  return warp == 0 ? value : T(operation(before, value));
}

template <typename Group, typename T, typename Operation>
HIPSPIRE_DEVICE T exclusive_scan(const __hipspire::LaneGroup<Group>& lanes, T value,
                                 Operation operation) {
  const Group& group = static_cast<const Group&>(lanes);
  value = group.shfl_up(inclusive_scan(group, value, operation), 1);
  return group.thread_rank() == 0 ? T() : value;
}

template <unsigned Size, typename T, typename Operation>
HIPSPIRE_DEVICE T exclusive_scan(const __hipspire::WarpTile<Size>& tile, T value,
                                 Operation operation) {
  value = inclusive_scan(tile, value, operation);
  const unsigned warp = tile.thread_rank() / 32;
  const T ofLastWarp = tile.__fold(value, 31, warp == 0 ? 0 : warp - 1, warp, operation);
  value = __hipspire::LaneTile<32>(tile).shfl_up(value, 1);
  return __lane_id() != 0 ? value : warp != 0 ? ofLastWarp : T();
}

template <typename Group, typename T>
HIPSPIRE_DEVICE T inclusive_scan(const Group& group, T value) {
  return inclusive_scan(group, value, plus<T>());
}
template <typename Group, typename T>
HIPSPIRE_DEVICE T exclusive_scan(const Group& group, T value) {
  return exclusive_scan(group, value, plus<T>());
}

template <unsigned Size, typename T, typename Operation>
HIPSPIRE_DEVICE T reduce(const __hipspire::LaneTile<Size>& tile, T value, Operation operation) {
#pragma unroll
  for (unsigned bits = Size / 2; bits != 0; bits /= 2)
    value = operation(value, tile.shfl_xor(value, bits));
  return value;
}

template <typename T, typename Operation>
HIPSPIRE_DEVICE T reduce(const coalesced_group& group, T value, Operation operation) {
  if (group.size() == 32) return reduce(__hipspire::LaneTile<32>(group), value, operation);
  return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

template <unsigned Size, typename T, typename Operation>
HIPSPIRE_DEVICE T reduce(const __hipspire::WarpTile<Size>& tile, T value, Operation operation) {
  value = reduce(__hipspire::LaneTile<32>(tile), value, operation);
  return tile.__fold(value, 0, 0, tile.kWarps, operation);
}

template <typename Group, typename Function, typename... Arguments>
HIPSPIRE_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <typename Group, typename Function, typename... Arguments>
HIPSPIRE_DEVICE auto invoke_one_broadcast(const Group& group, Function&& function,
                                          Arguments&&... arguments)
    -> decltype(function(static_cast<Arguments&&>(arguments)...)) {
  decltype(function(static_cast<Arguments&&>(arguments)...)) result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

/// The copy is made at once, so `wait` has only to meet the other threads.
template <typename Group, typename T>
HIPSPIRE_DEVICE void memcpy_async(const Group& group, T* to, const T* from, size_t bytes) {
  size_t copied = 0;
  if (((size_t)to | (size_t)from) % 4 == 0) {
    typedef unsigned __attribute__((may_alias)) Word;
    for (size_t i = group.thread_rank(); i < bytes / 4; i += group.size())
      ((Word*)to)[i] = ((const Word*)from)[i];
    copied = bytes / 4 * 4;
  }
  for (size_t i = copied + group.thread_rank(); i < bytes; i += group.size())
    ((char*)to)[i] = ((const char*)from)[i];
}

template <typename Group, typename T>
HIPSPIRE_DEVICE void memcpy_async(const Group& group, T* to, size_t toCount, const T* from,
                                  size_t fromCount) {
  memcpy_async(group, to, from, (toCount < fromCount ? toCount : fromCount) * sizeof(T));
}

template <typename Group>
HIPSPIRE_DEVICE void wait(const Group& group) {
  group.sync();
}
template <unsigned Stages, typename Group>
HIPSPIRE_DEVICE void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups

#endif
