// The groups that a launch defines, the block and the grid, and the type that holds any group.
#ifndef HIPSPIRE_DETAIL_GROUPS_BLOCKS_H
#define HIPSPIRE_DETAIL_GROUPS_BLOCKS_H

#include <hip/hip_runtime.h>

namespace __hipspire {

/// A barrier in memory, for parties that the device's own barrier does not cover. It starts zeroed.
struct Rendezvous {
  unsigned arrivals;
  unsigned round;

  /// One thread of each party calls this, between two barriers of its party.
  template <int scope>
  HIPSPIRE_DEVICE void meet(unsigned parties) {
    const unsigned now = __hip_atomic_load(&round, __ATOMIC_RELAXED, scope);
    if (__hip_atomic_fetch_add(&arrivals, 1, __ATOMIC_ACQ_REL, scope) == parties - 1) {
      __hip_atomic_store(&arrivals, 0, __ATOMIC_RELAXED, scope);
      __hip_atomic_store(&round, now + 1, __ATOMIC_RELEASE, scope);
    }
    while (__hip_atomic_load(&round, __ATOMIC_ACQUIRE, scope) == now) {
    }
  }
};

}  // namespace __hipspire

/// Null unless the launch is cooperative.
extern "C" __device__ __hipspire::Rendezvous* __hipspire_grid_state();

namespace cooperative_groups {

class thread_group {
 public:
  HIPSPIRE_DEVICE unsigned long long num_threads() const;
  HIPSPIRE_DEVICE unsigned long long size() const { return num_threads(); }
  HIPSPIRE_DEVICE unsigned long long thread_rank() const;
  HIPSPIRE_DEVICE void sync() const;
  HIPSPIRE_DEVICE bool is_valid() const {
    return kind_ != Kind::Grid || __hipspire_grid_state() != nullptr;
  }

  /// The group's lanes within the calling thread's warp.
  HIPSPIRE_DEVICE unsigned __lanes() const { return lanes_; }
  HIPSPIRE_DEVICE bool __is_within_warp() const { return kind_ == Kind::Lanes; }

 protected:
  enum class Kind : unsigned { Lanes, Block, Grid };
  HIPSPIRE_DEVICE explicit thread_group(Kind kind, unsigned lanes = ~0U)
      : kind_(kind), lanes_(lanes) {}

 private:
  Kind kind_;
  unsigned lanes_;
};

class thread_block : public thread_group {
 public:
  static HIPSPIRE_DEVICE void sync() { __syncthreads(); }
  static HIPSPIRE_DEVICE unsigned thread_rank() { return __hipspire_rank_in_block(); }
  static HIPSPIRE_DEVICE unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static HIPSPIRE_DEVICE unsigned size() { return num_threads(); }
  static HIPSPIRE_DEVICE dim3 group_index() { return blockIdx; }
  static HIPSPIRE_DEVICE dim3 thread_index() { return threadIdx; }
  static HIPSPIRE_DEVICE dim3 dim_threads() { return blockDim; }
  static HIPSPIRE_DEVICE dim3 group_dim() { return blockDim; }

 private:
  HIPSPIRE_DEVICE thread_block() : thread_group(Kind::Block) {}
  friend __device__ thread_block this_thread_block();
};

HIPSPIRE_DEVICE thread_block this_thread_block() { return {}; }

class grid_group : public thread_group {
 public:
  /// Outside a cooperative launch the blocks need not run at once, so this traps there.
  static HIPSPIRE_DEVICE void sync() {
    __hipspire::Rendezvous* blocks = __hipspire_grid_state();
    if (blocks == nullptr) __trap();
    __syncthreads();
    if (thread_block::thread_rank() == 0) blocks->meet<__HIP_MEMORY_SCOPE_AGENT>(num_blocks());
    __syncthreads();
  }
  static HIPSPIRE_DEVICE unsigned long long num_blocks() {
    return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
  }
  static HIPSPIRE_DEVICE unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static HIPSPIRE_DEVICE unsigned long long num_threads() {
    return num_blocks() * thread_block::size();
  }
  static HIPSPIRE_DEVICE unsigned long long size() { return num_threads(); }
  static HIPSPIRE_DEVICE unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static HIPSPIRE_DEVICE dim3 block_index() { return blockIdx; }
  static HIPSPIRE_DEVICE dim3 dim_blocks() { return gridDim; }
  static HIPSPIRE_DEVICE dim3 group_dim() { return gridDim; }
  static HIPSPIRE_DEVICE dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static HIPSPIRE_DEVICE dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }

 private:
  HIPSPIRE_DEVICE grid_group() : thread_group(Kind::Grid) {}
  friend __device__ grid_group this_grid();
};

HIPSPIRE_DEVICE grid_group this_grid() { return {}; }

HIPSPIRE_DEVICE unsigned long long thread_group::num_threads() const {
  if (kind_ == Kind::Lanes) return __popc(lanes_);
  return kind_ == Kind::Block ? thread_block::size() : grid_group::size();
}

HIPSPIRE_DEVICE unsigned long long thread_group::thread_rank() const {
  if (kind_ == Kind::Lanes) return __popc(lanes_ & __lanemask_lt());
  return kind_ == Kind::Block ? thread_block::thread_rank() : grid_group::thread_rank();
}

HIPSPIRE_DEVICE void thread_group::sync() const {
  if (kind_ == Kind::Lanes) return __syncwarp(lanes_);
  return kind_ == Kind::Block ? thread_block::sync() : grid_group::sync();
}

template <typename Group>
HIPSPIRE_DEVICE void sync(const Group& group) {
  group.sync();
}
template <typename Group>
HIPSPIRE_DEVICE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <typename Group>
HIPSPIRE_DEVICE auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}
template <typename Group>
HIPSPIRE_DEVICE bool is_valid(const Group& group) {
  return group.is_valid();
}

}  // namespace cooperative_groups

#endif
