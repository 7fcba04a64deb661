// The ways of dividing a group.
#ifndef HIPSPIRE_DETAIL_GROUPS_PARTITIONS_H
#define HIPSPIRE_DETAIL_GROUPS_PARTITIONS_H

#include <hip/detail/groups/warps.h>

namespace __hipspire {

template <typename Parent>
HIPSPIRE_DEVICE Part partOf(const Parent& parent, unsigned size) {
  return {unsigned(parent.thread_rank() / size), unsigned((parent.size() + size - 1) / size)};
}

HIPSPIRE_DEVICE void prepareWarpTiles(const cooperative_groups::thread_block&) {
  resetTileBarriers();
}
HIPSPIRE_DEVICE void prepareWarpTiles(const Part&) {}

}  // namespace __hipspire

namespace cooperative_groups {

template <unsigned Size, typename Parent = void>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  HIPSPIRE_DEVICE explicit thread_block_tile(__hipspire::Part part)
      : thread_block_tile<Size>(part) {}
};

template <unsigned Size>
class thread_block_tile<Size, void> : public __hipspire::TileOfSize<Size>::Type {
  static_assert(Size != 0 && Size <= 1024 && (Size & (Size - 1)) == 0,
                "a tile's size is a power of two up to 1024");

 public:
  HIPSPIRE_DEVICE explicit thread_block_tile(__hipspire::Part part)
      : __hipspire::TileOfSize<Size>::Type(part) {}
};

template <unsigned Size, typename Parent>
HIPSPIRE_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  if (Size > 32) __hipspire::prepareWarpTiles(parent);
  return thread_block_tile<Size, Parent>(__hipspire::partOf(parent, Size));
}

HIPSPIRE_DEVICE thread_block_tile<1> this_thread() { return thread_block_tile<1>({0, 1}); }

/// Traps unless the size is a power of two up to 32.
HIPSPIRE_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  if (size - 1 >= 32 || (size & (size - 1)) != 0) __trap();
  const __hipspire::Part part = __hipspire::partOf(parent, size);
  if (parent.__is_within_warp()) {
    const unsigned from = __hipspire::dropLanes(parent.__lanes(), part.meta_group_rank() * size);
    return {from & ~__hipspire::dropLanes(from, size), part};
  }
  const unsigned left = thread_block::size() - (thread_block::thread_rank() & -size);
  return {~0U >> (32 - (left < size ? left : size)) << (__lane_id() & -size), part};
}

template <typename Parent, typename Label>
HIPSPIRE_DEVICE coalesced_group labeled_partition(const Parent& parent, Label label) {
  const unsigned lanes = __hipspire::match(parent.__lanes(), label);
  const unsigned leaders = __ballot_sync(parent.__lanes(), (lanes & __lanemask_lt()) == 0);
  return {lanes, {(unsigned)__popc(leaders & ~lanes & (lanes - 1)), (unsigned)__popc(leaders)}};
}

template <typename Parent>
HIPSPIRE_DEVICE coalesced_group binary_partition(const Parent& parent, bool predicate) {
  const unsigned yes = __ballot_sync(parent.__lanes(), predicate);
  const unsigned no = __ballot_sync(parent.__lanes(), !predicate);
  const bool isSplit = yes != 0 && no != 0;
  return {predicate ? yes : no, {isSplit && predicate, isSplit ? 2U : 1U}};
}

/// CUDA asks for this room before it makes tiles of several warps. Ours bring their own.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

template <unsigned MaxBlockSize>
HIPSPIRE_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return this_thread_block();
}

}  // namespace cooperative_groups

#endif
