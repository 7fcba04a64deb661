// rocRAND's engines and distributions for C++, which fill arrays on the device.
#pragma once

#include <rocrand/rocrand.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace rocrand_cpp {

class error : public std::runtime_error {
 public:
  explicit error(rocrand_status status)
      : runtime_error("rocRAND failed with status " + std::to_string(status)), status_(status) {}
  rocrand_status error_code() const noexcept { return status_; }

 private:
  rocrand_status status_;
};

namespace detail {

inline void check(rocrand_status status) {
  if (status != ROCRAND_STATUS_SUCCESS) throw error(status);
}

class Engine {
 public:
  using result_type = unsigned;

  void stream(hipStream_t value) { check(rocrand_set_stream(generator(), value)); }
  void offset(unsigned long long value) { check(rocrand_set_offset(generator(), value)); }
  void operator()(unsigned* output, size_t n) { check(rocrand_generate(generator(), output, n)); }
  rocrand_generator generator() const { return generator_.get(); }

 protected:
  Engine(rocrand_rng_type type, unsigned long long first) {
    rocrand_generator made = nullptr;
    check(rocrand_create_generator(&made, type));
    generator_.reset(made);
    offset(first);
  }

 private:
  struct Destroy {
    using pointer = rocrand_generator;
    void operator()(rocrand_generator generator) const { rocrand_destroy_generator(generator); }
  };
  std::unique_ptr<void, Destroy> generator_;
};

template <rocrand_rng_type type, unsigned long long defaultSeed>
struct PseudoEngine : Engine {
  explicit PseudoEngine(unsigned long long value = defaultSeed, unsigned long long first = 0)
      : Engine(type, first) {
    seed(value);
  }
  void seed(unsigned long long value) { check(rocrand_set_seed(generator(), value)); }
};

template <rocrand_rng_type type>
struct QuasiEngine : Engine {
  explicit QuasiEngine(unsigned count = 1, unsigned long long first = 0) : Engine(type, first) {
    dimensions(count);
  }
  void dimensions(unsigned count) {
    check(rocrand_set_quasi_random_generator_dimensions(generator(), count));
  }
};

template <typename ForFloat, typename ForDouble>
ForFloat forPrecision(float* /*output*/, ForFloat function, ForDouble /*other*/) {
  return function;
}
template <typename ForFloat, typename ForDouble>
ForDouble forPrecision(double* /*output*/, ForFloat /*other*/, ForDouble function) {
  return function;
}

}  // namespace detail

using xorwow = detail::PseudoEngine<ROCRAND_RNG_PSEUDO_XORWOW, 0>;
using mrg32k3a = detail::PseudoEngine<ROCRAND_RNG_PSEUDO_MRG32K3A, 12345>;
using philox4x32_10 = detail::PseudoEngine<ROCRAND_RNG_PSEUDO_PHILOX4_32_10, 0xdeadbeefdeadbeef>;
using sobol32 = detail::QuasiEngine<ROCRAND_RNG_QUASI_SOBOL32>;
using scrambled_sobol32 = detail::QuasiEngine<ROCRAND_RNG_QUASI_SCRAMBLED_SOBOL32>;
using default_random_engine = xorwow;

template <typename Integer = unsigned>
struct uniform_int_distribution {
  using result_type = Integer;
  void operator()(detail::Engine& engine, Integer* output, size_t n) const { engine(output, n); }
};

template <typename Real = float>
struct uniform_real_distribution {
  using result_type = Real;
  void operator()(detail::Engine& engine, Real* output, size_t n) const {
    const auto draw =
        detail::forPrecision(output, rocrand_generate_uniform, rocrand_generate_uniform_double);
    detail::check(draw(engine.generator(), output, n));
  }
};

template <typename Real = float>
class normal_distribution {
 public:
  using result_type = Real;
  explicit normal_distribution(Real mean = 0, Real stddev = 1) : mean_(mean), stddev_(stddev) {}
  Real mean() const { return mean_; }
  Real stddev() const { return stddev_; }
  void operator()(detail::Engine& engine, Real* output, size_t n) const {
    const auto draw =
        detail::forPrecision(output, rocrand_generate_normal, rocrand_generate_normal_double);
    detail::check(draw(engine.generator(), output, n, mean_, stddev_));
  }

 private:
  Real mean_, stddev_;
};

template <typename Real = float>
class lognormal_distribution {
 public:
  using result_type = Real;
  explicit lognormal_distribution(Real m = 0, Real s = 1) : m_(m), s_(s) {}
  Real m() const { return m_; }
  Real s() const { return s_; }
  void operator()(detail::Engine& engine, Real* output, size_t n) const {
    const auto draw = detail::forPrecision(output, rocrand_generate_log_normal,
                                           rocrand_generate_log_normal_double);
    detail::check(draw(engine.generator(), output, n, m_, s_));
  }

 private:
  Real m_, s_;
};

template <typename Integer = unsigned>
class poisson_distribution {
 public:
  using result_type = Integer;
  explicit poisson_distribution(double mean = 1) : mean_(mean) {}
  double mean() const { return mean_; }
  void operator()(detail::Engine& engine, Integer* output, size_t n) const {
    detail::check(rocrand_generate_poisson(engine.generator(), output, n, mean_));
  }

 private:
  double mean_;
};

}  // namespace rocrand_cpp
