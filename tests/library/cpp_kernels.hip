// Standard headers come first here, which must not matter.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <string_view>

#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp16.h>
#include <hip/hip_math_constants.h>
#include <hip/hip_runtime.h>

#include "library/cpp_kernels.h"

// As programs ported from CUDA have. It must win over ours.
__host__ __device__ inline int2 operator*(const int2& a, const int2& b) {
  return make_int2(a.x * b.y, 0);
}

namespace hipspire::test {
namespace {

/// Counts the checks, and keeps the line of one that failed.
struct Checker {
  __host__ __device__ void operator()(bool holds, int line = __builtin_LINE()) {
    ++outcome.checks;
    if (!holds) outcome.failedLine = line;
  }

  template <typename T>
  __host__ __device__ void near(T actual, std::type_identity_t<T> expected,
                                int line = __builtin_LINE()) {
    (*this)(std::abs(actual - expected) <= 1e-5F * std::abs(expected), line);
  }

  Outcome& outcome;
};

// `one` is 1, which the compiler must not know.

__host__ __device__ void checkVectors(Checker& check, int one) {
  float4 v = {one, 2.0, 3, 4};
  check(v + v * 2 - 1 == make_float4(2, 5, 8, 11) && 12 / v == float4(12, 6, 4, 3) && -v != v);
  v /= float4(2);
  check(v++ == make_float4(0.5F, 1, 1.5F, 2) && v[3] == 3 && int4(v) == make_int4(1, 2, 2, 3));
  check(((~uint3(one) & 0xff) << 1 | 1) % make_uint3(2, 100, 1000) == make_uint3(1, 9, 509));
  check(uchar2(250 + one) + 10 == 5);
  check(make_int2(one, 2) * make_int2(3, 4) == make_int2(4, 0));
}

__host__ __device__ void checkStandardLibrary(Checker& check, int one) {
  std::array<int, 5> values = {5 * one, one, 4, 2, 3};
  std::sort(values.begin(), values.end());
  check(values == std::array<int, 5>{1, 2, 3, 4, 5} &&
        *std::lower_bound(values.begin(), values.end(), 3 * one) == 3);
  check(std::clamp(values[4], 0, 2) == 2 && std::max({one, 7, 3}) == 7 &&
        std::minmax(values[1], values[0]).first == 1);
  check(std::string_view(&"a word"[one]).find('r') == 3);

  static_assert(std::is_same_v<decltype(sin(1.0F)), float> &&
                std::is_same_v<decltype(std::sin(1)), double> &&
                std::is_same_v<decltype(pow(1.0F, 1.0)), double> &&
                std::is_same_v<decltype(abs(1.0F)), float>);
  check.near(std::sin(one), 0.841470985);
  check.near(std::pow(2 * one, 0.5F), HIP_SQRT_TWO);
  check.near(std::atan2(one, 1.0F), HIP_PIO4);
  check.near(std::hypot(2.0F * one, 3.0F, 6.0F), 7);
  check.near(__builtin_acosf(-one), HIP_PI_F);
  check.near(__builtin_expf(one) + __builtin_fmodf(7.0F * one, 4), 5.71828183F);
  check(max(one, 2U) == 2 && min(1.5F * one, 2.0) == 1.5 && std::isnan(nanf("")) &&
        isinf(HIP_INF * one));
}

template <typename Real>
__host__ __device__ void checkComplex(Checker& check, Real one) {
  using Complex = std::complex<Real>;
  const Complex z(3 * one, 4);
  check.near(z * std::conj(z) / Complex(0, 5), {0, -5});
  check.near(std::abs(z), 5);
  check.near(std::sqrt(z), {2, 1});
  check.near(std::exp(std::log(z)), z);
  check.near(std::polar(one, std::arg(z)), z / Real(5));
  const Real huge = std::numeric_limits<Real>::max() / 8;
  check.near(z * huge / (z * huge), 1);
  const Real infinity = std::numeric_limits<Real>::infinity();
  check(std::isinf((Complex(infinity, infinity) * Complex(0, one)).real()) &&
        std::isinf((z / Complex(one - 1, 0)).imag()));
  check(z / Complex(infinity * one, infinity) == Complex());
}

__host__ __device__ void checkHipTypes(Checker& check, int one) {
  const hipComplex z = make_hipComplex(3e30F * one, 4e30F);
  check.near(hipCabsf(z), 5e30F);
  check.near(hipCimagf(hipCdivf(z, hipConjf(z))), 0.96F);
  const hipDoubleComplex i = make_hipDoubleComplex(0, one);
  check(hipCfma(i, i, hipCadd(hipCmul(i, i), i)) == make_double2(-2, 1));

  hip_bfloat16 b(1.01171875F * one);
  check(b.data == 0x3f82 && hip_bfloat16(1.01171875F, hip_bfloat16::truncate).data == 0x3f81);
  check((b *= hip_bfloat16(2)) == 2.03125F && -b < b && !std::isnan(b));
}

struct Mixed {
  bool isSet;
  _Float16 small;
  __int128 large[2];
};

__device__ __attribute__((noinline)) Mixed mixedOf(int x) {
  return {x > 0, _Float16(x), {__int128(x) << 100, -x}};
}

__device__ void checkDeviceOnly(Checker& check, int one, float4* memory) {
  const Mixed mixed = mixedOf(3 * one);
  check(mixed.isSet && mixed.small == 3 && mixed.large[0] >> 100 == 3 && mixed.large[1] == -3);

  float sine = 0, cosine = 0;
  sincospif(0.5F * one, &sine, &cosine);
  check(sine == 1 && cosine == 0);
  check(hsqrt(__half(9 * one)) == __half(3) && h2exp2(__half2(one, 3)) == __half2(2, 8) &&
        hrcp(__hip_bfloat16(4 * one)) == __hip_bfloat16(0.25F));

  __stcg(memory, make_float4(1, 2, 3, 4));
  __builtin_prefetch(memory);
  __nanosleep(10);
  check(__ldcg(memory).w == 4 && __ldg(&memory->y) == 2 &&
        __ldcv(reinterpret_cast<const char*>(memory) + 3) == 0x3f);

  const long long start = clock64();
  while (clock64() - start < 10000) {
  }
  check(clock() > start && wall_clock64() > 0);
}

__host__ __device__ void checkEverywhere(Checker& check, int one) {
  checkVectors(check, one);
  checkStandardLibrary(check, one);
  checkComplex<float>(check, one);
  checkComplex<double>(check, one);
  checkHipTypes(check, one);
}

__global__ void runChecks(Outcome* outcome, int one, float4* memory) {
  Checker check{*outcome};
  checkEverywhere(check, one);
  checkDeviceOnly(check, one, memory);
}

__global__ void combineNarrow(NarrowSums* sums) {
  const int lane = static_cast<int>(threadIdx.x % 32);
  __half2 pair(lane, 1);
  __hip_bfloat16 largest = lane;
  for (int step = 16; step > 0; step /= 2) {
    pair += __shfl_down_sync(~0ULL, pair, step);
    largest = __hmax(largest, __shfl_xor(largest, step));
  }
  atomicAdd(&sums->halves[lane % 2], 1);
  if (lane == 0) {
    atomicAdd(reinterpret_cast<__half2*>(sums->halves + 2), pair);
    atomicAdd(&sums->bfloat16, largest);
  }
}

}  // namespace

void launchChecks(Outcome* outcome, float4* memory) { runChecks<<<1, 1>>>(outcome, 1, memory); }

Outcome checksOnHost() {
  Outcome outcome{};
  Checker check{outcome};
  checkEverywhere(check, 1);
  return outcome;
}

void launchNarrowSums(NarrowSums* sums) { combineNarrow<<<2, 64>>>(sums); }

}  // namespace hipspire::test
