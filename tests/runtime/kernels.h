// The suite's kernels. They are in one file, so that all tests are plain host code.
#pragma once

#include <hip/hip_runtime_api.h>

namespace hipspire::test {

struct Link {
  const Link* next;
  const unsigned* value;
};

struct Chain {
  char unrelated;
  Link head;
};

inline constexpr unsigned kInitialCounter = 5;
inline constexpr int kBoundedBlock = 64;

/// data[i] = data[i] * factor + offset. Two of these do not commute, so the result shows the order.
__global__ void affine(unsigned* data, unsigned factor, unsigned offset);
/// target[i] = target[i] * 31 + source[i].
__global__ void combine(unsigned* target, const unsigned* source);
/// Takes time in proportion to `steps`, then adds 1 to each word.
__global__ void incrementSlowly(unsigned* data, unsigned steps);
__global__ void sumChain(Chain chain, unsigned* sum);
/// Adds the constant `step` to the variable `counter`, and stores the result.
__global__ void advanceCounter(unsigned* result);
/// Through dynamic shared memory, with launch bounds of kBoundedBlock.
__global__ void reverse(unsigned* data);
/// Stores gridDim and blockDim.
__global__ void describeLaunch(unsigned* sizes);
__global__ void addHalf(double* value);
__global__ void requireZero(unsigned value);

const void* counterSymbol();
const void* stepSymbol();

/// `affine` through <<<...>>> and the null stream, in a file that has per-thread default streams.
void launchInDefaultStream(unsigned* data, unsigned count, unsigned factor, unsigned offset);

}  // namespace hipspire::test
