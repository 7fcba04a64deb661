// For the source that call_every_function.py writes.
#pragma once

#include <hip/hip_runtime_api.h>

#include <type_traits>
#include <vector>

namespace hipspire::test {

struct EveryFunction {
  int count;
  /// Each calls one of its functions, or none if `which` is negative.
  std::vector<void (*)(int which, char* memory)> kernels;
};
EveryFunction everyFunction();

// Arguments come from memory and results go there, so that the optimiser can drop no call.

template <typename T>
__device__ T argument(char* memory, int index) {
  return *reinterpret_cast<std::remove_reference_t<T>*>(memory + 32 * index);
}

template <typename Call>
__device__ void keep(char* memory, Call call) {
  if constexpr (std::is_void_v<decltype(call())>) {
    call();
  } else {
    *reinterpret_cast<decltype(call())*>(memory) = call();
  }
}

}  // namespace hipspire::test
