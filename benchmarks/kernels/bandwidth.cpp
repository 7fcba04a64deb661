#include <algorithm>

#include "harness/benchmark.h"

namespace hipspire::bench {
namespace {

Trial saxpy(Platform& platform, Scale scale) {
  constexpr float kFactor = 1.5F;
  const unsigned n = sizeFor(scale, 1 << 21, 1 << 25);
  const Input x(platform, randomFloats(1, n)), y(platform, randomFloats(2, n));
  const Array<float> out(platform, n);
  const Launch launch(platform, "saxpy", {n / 256}, {256});
  const auto expected = [=](size_t i) { return double{kFactor} * x[i] + y[i]; };
  return {[=] { launch(n, kFactor, x, y, out); }, [=] { expectNear(out.read(), expected, 1e-6); }};
}

Trial transpose(Platform& platform, Scale scale) {
  const unsigned n = sizeFor(scale, 1056, 4096);
  const Input in(platform, randomFloats(1, n * n));
  const Array<float> out(platform, n * n);
  const Launch launch(platform, "transpose", {n / 32, n / 32}, {32, 8});
  const auto expected = [=](size_t i) { return in[i % n * n + i / n]; };
  return {[=] { launch(n, in, out); }, [=] { expectNear(out.read(), expected, 0); }};
}

Trial stencil(Platform& platform, Scale scale) {
  const unsigned n = sizeFor(scale, 96, 288);
  const Input in(platform, randomFloats(1, n * n * n));
  const Array<float> out(platform, n * n * n);
  const Launch launch(platform, "stencil", {n / 32, n / 4, n / 2}, {32, 4, 2});
  const auto expected = [=](unsigned i) -> double {
    const auto [low, high] = std::minmax({i % n, i / n % n, i / n / n});
    if (low == 0 || high == n - 1) return in[i];
    double neighbours = 0;
    for (const unsigned step : {1U, n, n * n}) neighbours += in[i - step] + in[i + step];
    return 0.4 * in[i] + 0.1 * neighbours;
  };
  return {[=] { launch(n, in, out); }, [=] { expectNear(out.read(), expected, 1e-6); }};
}

}  // namespace

std::vector<Benchmark> bandwidthBenchmarks() {
  return {plain("saxpy", "kernels", saxpy), plain("transpose", "kernels", transpose),
          plain("stencil", "kernels", stencil)};
}

}  // namespace hipspire::bench
