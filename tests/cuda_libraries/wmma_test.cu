// nvcuda::wmma, with whole numbers small enough for every sum to be exact.
#include <mma.h>

#include "cuda_libraries/inputs.h"
#include "support/hip_test.h"

namespace hipspire::test {
namespace {

using namespace nvcuda::wmma;

constexpr int kSide = 32;

template <typename Layout>
__host__ __device__ int place(int row, int column) {
  return std::is_same_v<Layout, row_major> ? row * kSide + column : column * kSide + row;
}

/// c = a * b + 2 * c + 1, by a warp for each tile.
template <int m, int n, typename T, typename Sum, typename A, typename B, typename C>
__global__ void multiply(const T* a, const T* b, Sum* c) {
  const int tile = static_cast<int>(threadIdx.x / 32);
  const int row = tile / (kSide / n) * m, column = tile % (kSide / n) * n;
  constexpr layout_t kLayout = std::is_same_v<C, row_major> ? mem_row_major : mem_col_major;
  fragment<accumulator, m, n, 16, Sum> sums, earlier;
  fill_fragment(sums, 1.0F);
  for (int k = 0; k < kSide; k += 16) {
    fragment<matrix_a, m, n, 16, T, A> left;
    fragment<matrix_b, m, n, 16, T, B> right;
    load_matrix_sync(left, a + place<A>(row, k), kSide);
    load_matrix_sync(right, b + place<B>(k, column), kSide);
    mma_sync(sums, left, right, sums);
  }
  load_matrix_sync(earlier, c + place<C>(row, column), kSide, kLayout);
  for (int i = 0; i < sums.num_elements; ++i) sums.x[i] += earlier.x[i] + earlier.x[i];
  store_matrix_sync(c + place<C>(row, column), sums, kSide, kLayout);
}

template <typename T>
std::vector<T> matrix(int which) {
  std::vector<T> values(kSide * kSide);
  for (size_t i = 0; i < values.size(); ++i) values[i] = T(inputs().back()[3 * i + which] % 8);
  return values;
}

template <int m, int n, typename T, typename Sum, typename A, typename B, typename C>
void expectProduct() {
  const auto a = matrix<int>(0), b = matrix<int>(1), c = matrix<int>(2);
  const DeviceBuffer<T> left(matrix<T>(0)), right(matrix<T>(1));
  const DeviceBuffer<Sum> sums(matrix<Sum>(2));
  multiply<m, n, T, Sum, A, B, C><<<1, 128>>>(left.data(), right.data(), sums.data());
  ASSERT_HIP(finishLaunches());
  const std::vector<Sum> results = sums.read();
  for (int i = 0; i < kSide * kSide; ++i) {
    const int row = i / kSide, column = i % kSide;
    int expected = 2 * c[place<C>(row, column)] + 1;
    for (int k = 0; k < kSide; ++k) expected += a[place<A>(row, k)] * b[place<B>(k, column)];
    ASSERT_EQ(float(results[place<C>(row, column)]), expected) << row << ", " << column;
  }
}

TEST(Wmma, Square) { expectProduct<16, 16, half, float, row_major, col_major, row_major>(); }
TEST(Wmma, Tall) { expectProduct<32, 8, half, half, col_major, row_major, col_major>(); }
TEST(Wmma, Wide) { expectProduct<8, 32, nv_bfloat16, float, row_major, row_major, row_major>(); }
TEST(Wmma, Bytes) { expectProduct<16, 16, signed char, int, row_major, row_major, col_major>(); }

}  // namespace
}  // namespace hipspire::test
