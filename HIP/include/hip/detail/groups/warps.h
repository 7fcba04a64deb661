// Tiles of several warps. They meet, and pass values, through shared memory.
#ifndef HIPSPIRE_DETAIL_GROUPS_WARPS_H
#define HIPSPIRE_DETAIL_GROUPS_WARPS_H

#include <hip/detail/groups/lanes.h>

namespace __hipspire {

constexpr unsigned kMaxWarps = 32;

/// One for each tile of each size, numbered like the nodes of a binary heap.
HIPSPIRE_DEVICE Rendezvous* tileBarriers() {
  __shared__ Rendezvous barriers[kMaxWarps];
  return barriers;
}

/// All threads of the block call this before they use a tile of several warps.
HIPSPIRE_DEVICE void resetTileBarriers() {
  __syncthreads();
  if (__hipspire_rank_in_block() < kMaxWarps) tileBarriers()[__hipspire_rank_in_block()] = {};
  __syncthreads();
}

template <unsigned Size>
class WarpTile : public Part {
 public:
  static constexpr unsigned kWarps = Size / 32;

  HIPSPIRE_DEVICE explicit WarpTile(Part part) : Part(part) {}

  static HIPSPIRE_DEVICE constexpr unsigned num_threads() { return Size; }
  static HIPSPIRE_DEVICE constexpr unsigned size() { return Size; }
  static HIPSPIRE_DEVICE unsigned thread_rank() { return __hipspire_rank_in_block() % Size; }

  static HIPSPIRE_DEVICE void sync() {
    __syncwarp();
    if (__lane_id() == 0) {
      tileBarriers()[kMaxWarps / kWarps + index()].template meet<__HIP_MEMORY_SCOPE_WORKGROUP>(
          kWarps);
    }
    __syncwarp();
  }

  template <typename T>
  static HIPSPIRE_DEVICE T shfl(T value, unsigned rank) {
    const unsigned warp = rank % Size / 32;
    return __fold(value, rank % 32, warp, warp + 1, [](T first, T) { return first; });
  }
  static HIPSPIRE_DEVICE int any(int predicate) {
    return __fold(__any_sync(~0U, predicate), 0, 0, kWarps, [](int a, int b) { return a | b; });
  }
  static HIPSPIRE_DEVICE int all(int predicate) { return !any(!predicate); }

  /// Combines the values that one lane holds in the warps from `first` to before `end`.
  template <typename T, typename Operation>
  static HIPSPIRE_DEVICE T __fold(T value, unsigned lane, unsigned first, unsigned end,
                                  Operation operation) {
    __shared__ unsigned words[kMaxWarps][Registers<T>::count];
    const auto offers = words + index() * kWarps;
    if (__lane_id() == lane) __builtin_memcpy(offers[thread_rank() / 32], &value, sizeof(T));
    sync();
    T result = value;
    for (unsigned warp = first; warp < end; ++warp) {
      __builtin_memcpy((void*)&value, offers[warp], sizeof(T));
      result = warp == first ? value : T(operation(result, value));
    }
    sync();
    return result;
  }

 private:
  static HIPSPIRE_DEVICE unsigned index() { return __hipspire_rank_in_block() / Size; }
};

template <unsigned Size, bool isWithinWarp = Size <= 32>
struct TileOfSize {
  using Type = LaneTile<Size>;
};
template <unsigned Size>
struct TileOfSize<Size, false> {
  using Type = WarpTile<Size>;
};

}  // namespace __hipspire

#endif
