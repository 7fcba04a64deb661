// nvcuda::wmma: a warp's products of half, bfloat16 and 8-bit integer matrices.
#ifndef HIPSPIRE_MMA_H
#define HIPSPIRE_MMA_H

#include <cuda_bf16.h>

#if defined(__HIP__)

// These add the product of a 16 x 16 and a 16 x 8 tile. bitcode/portable/matrix.hip has the layout.
extern "C" __device__ void __hipspire_mma_f16(float* sums, const unsigned* a, const unsigned* b);
extern "C" __device__ void __hipspire_mma_bf16(float* sums, const unsigned* a, const unsigned* b);

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace detail {

/// How many of a matrix's elements each lane holds. A result with 8 rows is computed as its
/// transpose, in which the factors change places.
template <typename Use, int m, int n, int k>
struct Shape {
  static_assert(k == 16 && m * n == 256 && m >= 8 && n >= 8,
                "wmma supports the shapes 16x16x16, 32x8x16 and 8x32x16");
  static constexpr bool isSum = __is_same(Use, accumulator);
  static constexpr bool isA = __is_same(Use, matrix_a);
  static constexpr bool isLeft = isA == (m != 8);
  static constexpr int count = isSum ? 8 : (isA ? m : n) / 2;

  /// Where a lane's element lies in a matrix whose rows, or else columns, are `stride` apart.
  static HIPSPIRE_DEVICE size_t offset(int i, bool isRowMajor, unsigned stride) {
    const unsigned quad = __lane_id() / 4, inner = __lane_id() % 4 * 2 + i % 2;
    const unsigned down = quad + i / 2 % 2 * 8;
    unsigned first, second;
    if (isSum) {
      first = down + (m == 16 ? 0 : i / 4 * 16);
      second = inner + (m == 16 ? i / 4 * 8 : 0);
    } else {
      first = isLeft ? down + i / 8 * 16 : quad + i / 4 * 8;
      second = inner + (isLeft ? i / 4 : i / 2) % 2 * 8;
    }
    const bool firstIsRow = isSum ? m != 8 : isA;
    return firstIsRow == isRowMajor ? size_t(first) * stride + second
                                    : size_t(second) * stride + first;
  }
};

HIPSPIRE_DEVICE void addProduct(__half, float* sums, const unsigned* a, const unsigned* b) {
  __hipspire_mma_f16(sums, a, b);
}
HIPSPIRE_DEVICE void addProduct(__nv_bfloat16, float* sums, const unsigned* a, const unsigned* b) {
  __hipspire_mma_bf16(sums, a, b);
}

}  // namespace detail

template <typename Use, int m, int n, int k, typename T, typename Layout = void>
struct fragment {
  using shape = detail::Shape<Use, m, n, k>;
  static_assert(
      __is_same(T, __half) ||
          (shape::isSum ? __is_same(T, float) || __is_same(T, int)
                        : __is_same(T, __nv_bfloat16) || __is_same(T, signed char) ||
                              __is_same(T, unsigned char)),
      "wmma supports factors of half, bfloat16 or 8 bits, and sums of half, float or int");
  using element_type = T;
  using storage_element_type = T;
  enum { num_elements = shape::count, num_storage_elements = num_elements };

  alignas(8) T x[num_elements];
};

template <typename Use, int m, int n, int k, typename T, typename Layout>
HIPSPIRE_DEVICE void fill_fragment(fragment<Use, m, n, k, T, Layout>& part,
                                   const __hipspire::Exactly<T>& value) {
#pragma unroll
  for (T& element : part.x) element = value;
}

template <typename Use, int m, int n, int k, typename T, typename Layout>
HIPSPIRE_DEVICE void load_matrix_sync(fragment<Use, m, n, k, T, Layout>& part, const T* memory,
                                      unsigned stride) {
  using Shape = detail::Shape<Use, m, n, k>;
  static_assert(!Shape::isSum, "an accumulator is loaded with a layout");
  constexpr bool isRowMajor = __is_same(Layout, row_major);
  // In CUDA the load waits for the warp, so it sees what the other lanes have stored.
  __syncwarp();
#pragma unroll
  for (int i = 0; i < Shape::count; i += 2) {
    const T* pair = memory + Shape::offset(i, isRowMajor, stride);
    if (Shape::isA == isRowMajor) {
      // CUDA asks for aligned rows, so these neighbours are one load.
      __builtin_memcpy(static_cast<void*>(part.x + i),
                       __builtin_assume_aligned(pair, 2 * sizeof(T)), 2 * sizeof(T));
    } else {
      part.x[i] = pair[0];
      part.x[i + 1] = pair[stride];
    }
  }
  __syncwarp();
}

template <int m, int n, int k, typename T>
HIPSPIRE_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, T>& sums, const T* memory,
                                      unsigned stride, layout_t layout) {
  using Shape = detail::Shape<accumulator, m, n, k>;
  __syncwarp();
#pragma unroll
  for (int i = 0; i < Shape::count; ++i)
    sums.x[i] = memory[Shape::offset(i, layout == mem_row_major, stride)];
  __syncwarp();
}

template <int m, int n, int k, typename T>
HIPSPIRE_DEVICE void store_matrix_sync(T* memory, const fragment<accumulator, m, n, k, T>& sums,
                                       unsigned stride, layout_t layout) {
  using Shape = detail::Shape<accumulator, m, n, k>;
  __syncwarp();
#pragma unroll
  for (int i = 0; i < Shape::count; ++i)
    memory[Shape::offset(i, layout == mem_row_major, stride)] = sums.x[i];
  __syncwarp();
}

/// d = a * b + c, summed in float. With `saturates`, an infinity becomes the largest number and a
/// NaN becomes zero.
template <int m, int n, int k, typename D, typename T, typename LayoutA, typename LayoutB,
          typename C>
HIPSPIRE_DEVICE void mma_sync(fragment<accumulator, m, n, k, D>& d,
                              const fragment<matrix_a, m, n, k, T, LayoutA>& a,
                              const fragment<matrix_b, m, n, k, T, LayoutB>& b,
                              const fragment<accumulator, m, n, k, C>& c, bool saturates = false) {
  static_assert(sizeof(T) == 2, "factors of 8 bits need sums of int");
  unsigned wordsOfA[m / 4], wordsOfB[n / 4];
  __builtin_memcpy(wordsOfA, a.x, sizeof wordsOfA);
  __builtin_memcpy(wordsOfB, b.x, sizeof wordsOfB);
  const unsigned* left = m != 8 ? +wordsOfA : +wordsOfB;
  const unsigned* right = m != 8 ? +wordsOfB : +wordsOfA;
  float sums[8];
#pragma unroll
  for (int i = 0; i < 8; ++i) sums[i] = float(c.x[i]);
  detail::addProduct(T(), sums, left, right);
  detail::addProduct(T(), sums + 4, left + (m == 16 ? 0 : 4), right + (m == 16 ? 2 : 0));
  constexpr float largest = sizeof(D) == 2 ? 65504 : __FLT_MAX__;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const float finite = sums[i] != sums[i] ? 0 : fminf(fmaxf(sums[i], -largest), largest);
    d.x[i] = D(saturates ? finite : sums[i]);
  }
}

/// For 8-bit factors. A half holds each of them exactly, and a float the sum of 16 products. With
/// `saturates`, the result is clamped to an int's range instead of wrapping.
template <int m, int n, int k, typename T, typename LayoutA, typename LayoutB>
HIPSPIRE_DEVICE void mma_sync(fragment<accumulator, m, n, k, int>& d,
                              const fragment<matrix_a, m, n, k, T, LayoutA>& a,
                              const fragment<matrix_b, m, n, k, T, LayoutB>& b,
                              const fragment<accumulator, m, n, k, int>& c,
                              bool saturates = false) {
  static_assert(sizeof(T) == 1, "sums of int need factors of 8 bits");
  fragment<matrix_a, m, n, k, __half, LayoutA> left;
  fragment<matrix_b, m, n, k, __half, LayoutB> right;
  fragment<accumulator, m, n, k, float> products;
#pragma unroll
  for (int i = 0; i < a.num_elements; ++i) left.x[i] = float(a.x[i]);
#pragma unroll
  for (int i = 0; i < b.num_elements; ++i) right.x[i] = float(b.x[i]);
  fill_fragment(products, 0);
  mma_sync(products, left, right, products);
#pragma unroll
  for (int i = 0; i < d.num_elements; ++i) {
    const int product = int(products.x[i]);
    d.x[i] = saturates ? __builtin_elementwise_add_sat(c.x[i], product)
                       : int(unsigned(c.x[i]) + unsigned(product));
  }
}

}  // namespace wmma
}  // namespace nvcuda

#endif
#endif
