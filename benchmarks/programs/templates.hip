// Only compiled: expression templates over the standard library, which make 64 different kernels.

#include <array>
#include <functional>
#include <map>
#include <tuple>
#include <vector>

#include "harness/gpu_runtime.h"

template <typename T>
struct Column {
  const T* values;
  __device__ T operator[](int i) const { return values[i]; }
};

template <int kOperation, typename Left, typename Right>
struct Combined {
  Left left;
  Right right;
  __device__ auto operator[](int i) const {
    return kOperation == 0 ? left[i] + right[i] : left[i] * right[i + kOperation];
  }
};

template <int kShape, int kDepth, typename T>
auto expression(const T* values) {
  if constexpr (kDepth == 0) {
    return Column<T>{values + kShape};
  } else {
    const auto parts = std::tuple(expression<kShape, kDepth - 1>(values),
                                  expression<kShape / 2, kDepth / 2>(values));
    using Parts = std::remove_const_t<decltype(parts)>;
    return Combined<kShape % (kDepth + 1), std::tuple_element_t<0, Parts>,
                    std::tuple_element_t<1, Parts>>{std::get<0>(parts), std::get<1>(parts)};
  }
}

template <typename T, typename Expression>
__global__ void evaluate(T* out, Expression source) {
  out[threadIdx.x] = source[threadIdx.x];
}

using Jobs = std::map<int, std::vector<std::function<void()>>>;

template <typename T, int... kShapes>
void addJobs(Jobs& jobs, T* values, std::integer_sequence<int, kShapes...>) {
  (jobs[kShapes].emplace_back([=] { evaluate<<<1, 32>>>(values, expression<kShapes, 4>(values)); }),
   ...);
}

Jobs allJobs(float* reals, int* integers) {
  Jobs jobs;
  addJobs(jobs, reals, std::make_integer_sequence<int, 32>());
  addJobs(jobs, integers, std::make_integer_sequence<int, 32>());
  return jobs;
}
