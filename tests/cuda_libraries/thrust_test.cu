// Thrust, built by cucc, against the standard library.
#include <gtest/gtest.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

#include <algorithm>
#include <numeric>

#include "cuda_libraries/inputs.h"

namespace hipspire::test {
namespace {

using Host = std::vector<int>;
using Device = thrust::device_vector<int>;

template <typename Iterator>
Host read(Iterator first, Iterator last) {
  Host values(last - first);
  thrust::copy(first, last, values.begin());
  return values;
}
Host read(const Device& values) { return read(values.begin(), values.end()); }

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};
struct ByLastDigit {
  __host__ __device__ bool operator()(int x, int y) const { return x % 10 < y % 10; }
};
struct Product {
  __device__ int operator()(thrust::tuple<int, int> pair) const {
    return thrust::get<0>(pair) * (thrust::get<1>(pair) % 7);
  }
};

TEST(Thrust, VectorsTransformAndFancyIterators) {
  for (const Host& input : inputs()) {
    const int size = static_cast<int>(input.size());
    const Device values(input);
    Device results(size, 9);
    const auto numbers = thrust::make_counting_iterator(0);
    const auto backwards = thrust::make_permutation_iterator(
        values.begin(), thrust::make_reverse_iterator(numbers + size));
    const auto products =
        thrust::make_transform_iterator(thrust::make_zip_iterator(backwards, numbers), Product());
    thrust::transform(products, products + size, thrust::make_constant_iterator(3), results.begin(),
                      thrust::minus<int>());
    results.push_back(5);
    Host expected(size + 1, 5);
    for (int i = 0; i < size; ++i) expected[i] = input[size - 1 - i] * (i % 7) - 3;
    EXPECT_EQ(read(results), expected);
  }
}

TEST(Thrust, ReducesAndScansOnAStream) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  const auto policy = thrust::cuda::par.on(stream);
  for (const Host& input : inputs()) {
    Device values(input), sums(input.size());
    EXPECT_EQ(thrust::reduce(policy, values.begin(), values.end(), 4),
              std::accumulate(input.begin(), input.end(), 4));
    Host expected(input.size());
    thrust::inclusive_scan(policy, values.begin(), values.end(), sums.begin());
    std::inclusive_scan(input.begin(), input.end(), expected.begin());
    EXPECT_EQ(read(sums), expected);
    thrust::exclusive_scan(policy, values.begin(), values.end(), values.begin(), 4);
    std::exclusive_scan(input.begin(), input.end(), expected.begin(), 4);
    EXPECT_EQ(read(values), expected);
  }
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

TEST(Thrust, SortsByKeyStably) {
  for (const Host& input : inputs()) {
    Device keys(input), places(input.size());
    thrust::sequence(places.begin(), places.end());
    thrust::stable_sort_by_key(keys.begin(), keys.end(), places.begin());
    Host expected(input.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, {}, [&](int i) { return input[i]; });
    EXPECT_EQ(read(places), expected);
    for (int& each : expected) each = input[each];
    EXPECT_EQ(read(keys), expected);
  }
}

TEST(Thrust, SortsByMerging) {
  for (Host input : inputs()) {
    Device values(input);
    thrust::stable_sort(values.begin(), values.end(), ByLastDigit());
    std::ranges::stable_sort(input, ByLastDigit());
    EXPECT_EQ(read(values), input);
  }
}

__global__ void sumInThread(const int* values, int count, int* sum) {
  *sum = thrust::reduce(thrust::device, values, values + count);
}

TEST(Thrust, RunsInOneThreadOfAKernel) {
  const Host& input = inputs()[2];
  Device values(input), sum(1);
  sumInThread<<<1, 1>>>(values.data().get(), static_cast<int>(input.size()), sum.data().get());
  EXPECT_EQ(read(sum), Host{std::accumulate(input.begin(), input.end(), 0)});
}

TEST(Thrust, ReducesByKey) {
  for (const Host& input : inputs()) {
    Device keys(input), distinct(input.size()), sums(input.size());
    const auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), keys.begin(),
                                            distinct.begin(), sums.begin());
    Host expectedKeys, expectedSums;
    for (const int key : input) {
      if (expectedKeys.empty() || expectedKeys.back() != key) {
        expectedKeys.push_back(key);
        expectedSums.push_back(0);
      }
      expectedSums.back() += key;
    }
    EXPECT_EQ(read(distinct.begin(), ends.first), expectedKeys);
    EXPECT_EQ(read(sums.begin(), ends.second), expectedSums);
  }
}

TEST(Thrust, CopiesIfAndDropsRepeats) {
  for (Host input : inputs()) {
    Device values(input), chosen(input.size());
    Host odd;
    std::ranges::copy_if(input, std::back_inserter(odd), IsOdd());
    EXPECT_EQ(read(chosen.begin(),
                   thrust::copy_if(values.begin(), values.end(), chosen.begin(), IsOdd())),
              odd);
    input.erase(std::unique(input.begin(), input.end()), input.end());
    EXPECT_EQ(read(values.begin(), thrust::unique(values.begin(), values.end())), input);
  }
}

}  // namespace
}  // namespace hipspire::test
