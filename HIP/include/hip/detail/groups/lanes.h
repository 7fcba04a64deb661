// Groups within one warp: any set of its lanes, and tiles of consecutive ones.
#ifndef HIPSPIRE_DETAIL_GROUPS_LANES_H
#define HIPSPIRE_DETAIL_GROUPS_LANES_H

#include <hip/detail/groups/blocks.h>

namespace __hipspire {

/// A group's place among those that its parent was divided into.
class Part {
 public:
  HIPSPIRE_DEVICE Part(unsigned rank, unsigned count) : rank_(rank), count_(count) {}
  HIPSPIRE_DEVICE unsigned meta_group_rank() const { return rank_; }
  HIPSPIRE_DEVICE unsigned meta_group_size() const { return count_; }

 private:
  unsigned rank_;
  unsigned count_;
};

/// The votes. `Group::__ranks` turns a mask of lanes into one of ranks.
template <typename Group>
class LaneGroup : public cooperative_groups::thread_group, public Part {
 public:
  HIPSPIRE_DEVICE LaneGroup(unsigned lanes, Part part)
      : thread_group(Kind::Lanes, lanes), Part(part) {}

  HIPSPIRE_DEVICE void sync() const { __syncwarp(lanes()); }
  HIPSPIRE_DEVICE int any(int predicate) const { return __any_sync(lanes(), predicate); }
  HIPSPIRE_DEVICE int all(int predicate) const { return __all_sync(lanes(), predicate); }
  HIPSPIRE_DEVICE unsigned ballot(int predicate) const {
    return group().__ranks((unsigned)__ballot_sync(lanes(), predicate));
  }
  template <typename T>
  HIPSPIRE_DEVICE unsigned match_any(T value) const {
    return group().__ranks(match(lanes(), value));
  }
  template <typename T>
  HIPSPIRE_DEVICE unsigned match_all(T value, int& predicate) const {
    return group().__ranks((unsigned)__match_all_sync(lanes(), value, &predicate));
  }

 private:
  HIPSPIRE_DEVICE const Group& group() const { return static_cast<const Group&>(*this); }
  HIPSPIRE_DEVICE unsigned lanes() const { return __lanes(); }
};

template <unsigned Size>
class LaneTile : public LaneGroup<LaneTile<Size>> {
 public:
  HIPSPIRE_DEVICE explicit LaneTile(Part part)
      : LaneGroup<LaneTile>(~0U >> (32 - Size) << firstLane(), part) {}

  static HIPSPIRE_DEVICE constexpr unsigned num_threads() { return Size; }
  static HIPSPIRE_DEVICE constexpr unsigned size() { return Size; }
  static HIPSPIRE_DEVICE unsigned thread_rank() { return __lane_id() % Size; }

  template <typename T>
  HIPSPIRE_DEVICE T shfl(T value, int rank) const {
    return shuffle<__hipspire_warp_shuffle>(this->__lanes(), value, (unsigned)rank, Size);
  }
  template <typename T>
  HIPSPIRE_DEVICE T shfl_up(T value, unsigned delta) const {
    return shuffle<__hipspire_warp_shuffle_up>(this->__lanes(), value, delta, Size);
  }
  template <typename T>
  HIPSPIRE_DEVICE T shfl_down(T value, unsigned delta) const {
    return shuffle<__hipspire_warp_shuffle_down>(this->__lanes(), value, delta, Size);
  }
  template <typename T>
  HIPSPIRE_DEVICE T shfl_xor(T value, unsigned bits) const {
    return shuffle<__hipspire_warp_shuffle_xor>(this->__lanes(), value, bits, Size);
  }

  static HIPSPIRE_DEVICE unsigned __ranks(unsigned lanes) { return lanes >> firstLane(); }

 private:
  static HIPSPIRE_DEVICE unsigned firstLane() { return __lane_id() / Size * Size; }
};

/// The lanes of a set without its lowest `count`.
HIPSPIRE_DEVICE unsigned dropLanes(unsigned lanes, unsigned count) {
  for (; count != 0 && lanes != 0; --count) lanes &= lanes - 1;
  return lanes;
}

}  // namespace __hipspire

namespace cooperative_groups {

class coalesced_group : public __hipspire::LaneGroup<coalesced_group> {
 public:
  HIPSPIRE_DEVICE coalesced_group(unsigned lanes, __hipspire::Part part) : LaneGroup(lanes, part) {}

  HIPSPIRE_DEVICE unsigned num_threads() const { return __popc(__lanes()); }
  HIPSPIRE_DEVICE unsigned size() const { return num_threads(); }
  HIPSPIRE_DEVICE unsigned thread_rank() const { return __popc(__lanes() & __lanemask_lt()); }

  template <typename T>
  HIPSPIRE_DEVICE T shfl(T value, unsigned rank) const {
    const unsigned lane = __builtin_ctz(__hipspire::dropLanes(__lanes(), rank % size()));
    return __hipspire::shuffle<__hipspire_warp_shuffle>(__lanes(), value, lane, warpSize);
  }
  template <typename T>
  HIPSPIRE_DEVICE T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <typename T>
  HIPSPIRE_DEVICE T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
  }

  HIPSPIRE_DEVICE unsigned __ranks(unsigned lanes) const {
    if (__lanes() == ~0U) return lanes;
    unsigned ranks = 0;
    for (; lanes != 0; lanes &= lanes - 1) ranks |= 1U << __popc(__lanes() & ~lanes & (lanes - 1));
    return ranks;
  }
};

HIPSPIRE_DEVICE coalesced_group coalesced_threads() {
  return {__hipspire_warp_active_mask(), {0, 1}};
}

}  // namespace cooperative_groups

#endif
