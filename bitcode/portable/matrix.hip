// A warp's product of a 16 x 16 and a 16 x 8 matrix, laid out as for PTX's mma.m16n8k16.
//
// Four lanes in a row are a quad. Quad q holds rows q and q + 8 of `a` and of the sums, and column
// q of `b`. A word of `a` or `b` is two neighbours along the side that they share: the quad's lane
// t has numbers 2t and 2t + 1 in a[0], a[1] and b[0], and those eight further on in the others.
#include <hip/detail/narrow_formats.h>
#include <hip/detail/warp.h>

extern "C" {
__device__ unsigned __hipspire_matrix_is_native();
using Native = void(unsigned long, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned);
__device__ Native __hipspire_matrix_multiply_f16, __hipspire_matrix_multiply_bf16;
}

namespace {

template <typename Format>
HIPSPIRE_DEVICE float addProducts(float sum, unsigned x, unsigned y) {
  sum = __builtin_fmaf(Format::widen(Format::low(x)), Format::widen(Format::low(y)), sum);
  return __builtin_fmaf(Format::widen(Format::high(x)), Format::widen(Format::high(y)), sum);
}

template <typename Format>
HIPSPIRE_DEVICE void multiplyByShuffles(float* sums, const unsigned* a, const unsigned* b) {
  const int quad = static_cast<int>(__lane_id() / 4),
            column = static_cast<int>(__lane_id() % 4 * 2);
#pragma nounroll
  for (int step = 0; step < 8; ++step) {
    const int holder = step % 4;
    const unsigned upper = __shfl_sync(~0U, step < 4 ? a[0] : a[2], 4 * quad + holder);
    const unsigned lower = __shfl_sync(~0U, step < 4 ? a[1] : a[3], 4 * quad + holder);
    const unsigned left = __shfl_sync(~0U, step < 4 ? b[0] : b[1], 4 * column + holder);
    const unsigned right = __shfl_sync(~0U, step < 4 ? b[0] : b[1], 4 * (column + 1) + holder);
    sums[0] = addProducts<Format>(sums[0], upper, left);
    sums[1] = addProducts<Format>(sums[1], upper, right);
    sums[2] = addProducts<Format>(sums[2], lower, left);
    sums[3] = addProducts<Format>(sums[3], lower, right);
  }
}

template <typename Format, Native* native>
HIPSPIRE_DEVICE void multiply(float* sums, const unsigned* a, const unsigned* b) {
  if (!__hipspire_matrix_is_native()) return multiplyByShuffles<Format>(sums, a, b);
  // Only this copy loses its address to the import, so that the caller's sums stay in registers.
  float copy[4];
  __builtin_memcpy(copy, sums, sizeof copy);
  native(reinterpret_cast<unsigned long>(copy), a[0], a[1], a[2], a[3], b[0], b[1]);
  __builtin_memcpy(sums, copy, sizeof copy);
}

}  // namespace

extern "C" __device__ void __hipspire_mma_f16(float* sums, const unsigned* a, const unsigned* b) {
  multiply<__hipspire::HalfFormat, __hipspire_matrix_multiply_f16>(sums, a, b);
}

extern "C" __device__ void __hipspire_mma_bf16(float* sums, const unsigned* a, const unsigned* b) {
  multiply<__hipspire::Bfloat16Format, __hipspire_matrix_multiply_bf16>(sums, a, b);
}
