// Arithmetic that kernels and their references share. nvcc compiles this too.
#pragma once

#if defined(__HIP__) || defined(__CUDACC__)
#define HOST_AND_DEVICE __host__ __device__ inline
#else
#define HOST_AND_DEVICE inline
#endif

namespace hipspire::test {

constexpr unsigned kLanes = 32;
constexpr unsigned kAllLanes = ~0U;

enum class Shuffle { Index, Up, Down, Xor };

/// The lane whose value a shuffle returns.
HOST_AND_DEVICE unsigned sourceLane(Shuffle shuffle, unsigned lane, unsigned operand,
                                    unsigned width) {
  const unsigned first = lane / width * width;
  const unsigned end = first + width;
  if (shuffle == Shuffle::Index) return first + operand % width;
  if (shuffle == Shuffle::Up) return lane >= first + operand ? lane - operand : lane;
  const unsigned source = shuffle == Shuffle::Down ? lane + operand : lane ^ operand;
  return source < end ? source : lane;
}

/// A hash that is one-to-one in each argument, so that one wrong value changes all later ones.
HOST_AND_DEVICE unsigned mix(unsigned state, unsigned value) {
  const unsigned product = (state * 33 + value + 1) * 0x9e3779b1U;
  return product ^ product >> 15;
}

}  // namespace hipspire::test
