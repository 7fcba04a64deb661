#pragma once

#include <cstddef>

namespace hipspire::backend::opencl {

/// While one lives, threads that start with the default attributes get a stack that can hold the
/// private memory of a whole block. PoCL keeps that on the stack of a worker, starts its workers
/// when it is first asked for devices, and crashes if the stack is too small.
class BlockSizedStacks {
 public:
  BlockSizedStacks();
  ~BlockSizedStacks();
  BlockSizedStacks(const BlockSizedStacks&) = delete;
  BlockSizedStacks& operator=(const BlockSizedStacks&) = delete;

 private:
  size_t usualBytes_ = 0;  ///< zero if nothing was changed
};

}  // namespace hipspire::backend::opencl
