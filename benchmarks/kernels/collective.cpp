#include <cmath>
#include <numeric>

#include "harness/benchmark.h"

namespace hipspire::bench {
namespace {

constexpr unsigned kBlock = 256;
constexpr unsigned kWarp = 32;

/// The sum of each block's elements.
Trial sumWith(const std::string& kernel, Platform& platform, Scale scale) {
  const unsigned n = sizeFor(scale, 1 << 20, 1 << 25);
  const Input in(platform, randomFloats(1, n));
  const Array<float> sums(platform, n / kBlock);
  const Launch launch(platform, kernel, {n / kBlock}, {kBlock});
  const auto expected = [=](size_t block) {
    const float* first = &in.values()[block * kBlock];
    return std::accumulate(first, first + kBlock, 0.0);
  };
  return {[=] { launch(in, sums); }, [=] { expectNear(sums.read(), expected, 1e-5); }};
}

/// The running sums within each run of `kLength` elements.
template <unsigned kLength>
Trial scanWith(const std::string& kernel, Platform& platform, Scale scale) {
  const unsigned n = sizeFor(scale, 1 << 20, 1 << 24);
  const Input in(platform, randomWords(1, n, 0xffff));
  const Array<uint32_t> out(platform, n);
  const Launch launch(platform, kernel, {n / kBlock}, {kBlock});
  const auto check = [=] {
    std::vector<uint32_t> expected = in.values();
    for (size_t i = 0; i < n; ++i) expected[i] += i % kLength == 0 ? 0 : expected[i - 1];
    expectEqual(out.read(), expected);
  };
  return {[=] { launch(in, out); }, check};
}

Trial reduction(Platform& platform, Scale scale) { return sumWith("treeSum", platform, scale); }

Trial scan(Platform& platform, Scale scale) {
  return scanWith<kBlock>("blockScan", platform, scale);
}

Trial softmax(Platform& platform, Scale scale) {
  constexpr unsigned kColumns = 1024;
  const unsigned rows = sizeFor(scale, 128, 16384);
  const Input in(platform, randomFloats(1, rows * kColumns, -4, 4));
  const Array<float> out(platform, rows * kColumns);
  const Launch launch(platform, "softmax", {rows}, {kBlock});
  const auto expected = [=](size_t i) {
    const size_t start = i - i % kColumns;
    double sum = 0;
    for (size_t k = start; k < start + kColumns; ++k) sum += std::exp(double{in[k]} - in[i]);
    return 1 / sum;
  };
  return {[=] { launch(kColumns, in, out); },
          [=] { expectNear(out.read(), expected, 1e-7, sizeFor(scale, 61, 4099)); }};
}

/// A job that one kernel does with warp operations, and the others, in OpenCL C, without.
Benchmark withWarps(const char* name, Trial (*prepare)(const std::string&, Platform&, Scale),
                    const char* kernel, const std::vector<const char*>& others) {
  return {name, "warps", [=](Platform& platform, Scale scale) {
            if (platform.hasWarps()) {
              return std::vector<Version>{{"", prepare(kernel, platform, scale)}};
            }
            std::vector<Version> versions;
            versions.reserve(others.size());
            for (const char* other : others) {
              versions.push_back({other, prepare(other, platform, scale)});
            }
            return versions;
          }};
}

}  // namespace

std::vector<Benchmark> collectiveBenchmarks() {
  return {plain("reduction", "kernels", reduction), plain("scan", "kernels", scan),
          plain("softmax", "kernels", softmax),
          withWarps("shuffle_sum", sumWith, "shuffleSum",
                    {"treeSum", "unrolledTreeSum", "rakingSum", "serialSum"}),
          withWarps("warp_scan", scanWith<kWarp>, "warpScan",
                    {"doublingScan", "twoBufferScan", "serialScan"})};
}

}  // namespace hipspire::bench
