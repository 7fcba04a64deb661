#include <cmath>
#include <numbers>

#include "harness/benchmark.h"

namespace hipspire::bench {
namespace {

Trial matmul(Platform& platform, Scale scale) {
  const unsigned n = sizeFor(scale, 192, 2048);
  const Input a(platform, randomFloats(1, n * n, -1)), b(platform, randomFloats(2, n * n, -1));
  const Array<float> c(platform, n * n);
  const Launch launch(platform, "matmul", {n / 16, n / 16}, {16, 16});
  const auto expected = [=](size_t i) {
    double sum = 0;
    for (size_t k = 0; k < n; ++k) sum += double{a[i / n * n + k]} * b[k * n + i % n];
    return sum;
  };
  return {[=] { launch(n, a, b, c); },
          [=] { expectNear(c.read(), expected, 2e-4, sizeFor(scale, 1, 1021)); }};
}

Trial nbody(Platform& platform, Scale scale) {
  const unsigned n = sizeFor(scale, 1024, 132 * 512);
  std::vector<float> values = randomFloats(1, 4 * n);
  for (size_t body = 0; body < n; ++body) values[4 * body + 3] /= static_cast<float>(n);
  const Input bodies(platform, std::move(values));
  const Array<float> accelerations(platform, 4 * n);
  const Launch launch(platform, "nbody", {n / 256}, {256});
  const auto expected = [=](size_t i) {
    const size_t axis = i % 4, self = i - axis;
    double sum = 0;
    for (size_t other = 0; axis < 3 && other < 4 * n; other += 4) {
      const auto along = [&](size_t k) { return double{bodies[other + k]} - bodies[self + k]; };
      const double square = along(0) * along(0) + along(1) * along(1) + along(2) * along(2) + 0.01;
      sum += along(axis) * bodies[other + 3] / (square * std::sqrt(square));
    }
    return sum;
  };
  return {[=] { launch(n, bodies, accelerations); },
          [=] { expectNear(accelerations.read(), expected, 1e-4, sizeFor(scale, 1, 1021)); }};
}

Trial convolution(Platform& platform, Scale scale) {
  const unsigned n = sizeFor(scale, 512, 4096);
  const std::vector<float> filter = randomFloats(2, 7 * 7, -1);
  const Input in(platform, randomFloats(1, (n + 6) * (n + 6)));
  const Array<float> out(platform, n * n);
  const Launch launch(platform, "convolution", {n / 32, n / 8}, {32, 8});
  launch.kernel().setConstants(std::as_bytes(std::span(filter)));
  const auto expected = [=](size_t i) {
    const size_t corner = i / n * (n + 6) + i % n;
    double sum = 0;
    for (size_t k = 0; k < filter.size(); ++k) {
      sum += double{filter[k]} * in[corner + k / 7 * (n + 6) + k % 7];
    }
    return sum;
  };
  return {[=] { launch(n, in, out); },
          [=] { expectNear(out.read(), expected, 1e-5, sizeFor(scale, 1, 61)); }};
}

double normalBelow(double x) { return 0.5 * std::erfc(-x / std::numbers::sqrt2); }

Trial blackScholes(Platform& platform, Scale scale) {
  constexpr float kRate = 0.02F, kVolatility = 0.3F;
  const unsigned n = sizeFor(scale, 1 << 16, 1 << 24);
  const Input spot(platform, randomFloats(1, n, 5, 30));
  const Input strike(platform, randomFloats(2, n, 1, 100));
  const Input years(platform, randomFloats(3, n, 0.25, 10));
  const Array<float> call(platform, n);
  const Launch launch(platform, "blackScholes", {n / 256}, {256});
  const auto expected = [=](size_t i) {
    const double deviation = kVolatility * std::sqrt(double{years[i]});
    const double discounted = strike[i] * std::exp(-double{kRate} * years[i]);
    const double d = std::log(spot[i] / discounted) / deviation + deviation / 2;
    return spot[i] * normalBelow(d) - discounted * normalBelow(d - deviation);
  };
  return {[=] { launch(kRate, kVolatility, spot, strike, years, call); },
          [=] { expectNear(call.read(), expected, 1e-4, sizeFor(scale, 1, 61)); }};
}

}  // namespace

std::vector<Benchmark> arithmeticBenchmarks() {
  return {plain("matmul", "kernels", matmul), plain("nbody", "kernels", nbody),
          plain("convolution", "kernels", convolution),
          plain("black_scholes", "kernels", blackScholes)};
}

}  // namespace hipspire::bench
