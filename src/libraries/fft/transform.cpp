#include "libraries/fft/transform.h"

#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>
#include <utility>

namespace hipspire::math::fft {

class Relay {
 public:
  struct Step {
    const void* source;
    void* target;
  };

  /// The last of `steps` writes to `output`, if that is not null.
  Relay(const Context& context, Index bytes, const void* input, void* output, int steps)
      : scratch_(context, 2 * bytes),
        bytes_(bytes),
        current_(input),
        output_(output),
        left_(steps) {}

  Step step() {
    char* const first = scratch_.data<char>();
    void* target = current_ == first ? first + bytes_ : first;
    if (--left_ == 0 && output_ != nullptr) target = output_;
    return {std::exchange(current_, target), target};
  }

  void* current() const { return const_cast<void*>(current_); }

 private:
  Scratch scratch_;
  Index bytes_;
  const void* current_;
  void* output_;
  int left_;
};

namespace {

using Numbers = std::vector<std::complex<double>>;
using Sizes = std::array<Index, kAxes>;

/// Empty for 1, and for a length with a prime factor that is too large.
std::vector<int> radicesOf(Index length) {
  std::vector<int> radices;
  // The twos are spread evenly over as few passes as possible.
  int twos = std::countr_zero(static_cast<uint64_t>(length));
  length >>= twos;
  constexpr int kMostTwos = std::countr_zero(unsigned{Pass::kLargestPowerOfTwo});
  for (Index passes = divideUp(twos, kMostTwos); passes > 0; --passes) {
    radices.push_back(1 << (twos / passes));
    twos -= twos / passes;
  }
  for (int radix = 3; radix <= Pass::kLargestOddRadix; radix += 2) {
    for (; length % radix == 0; length /= radix) radices.push_back(radix);
  }
  return length == 1 ? radices : std::vector<int>();
}

std::complex<double> rootOfUnity(Index k, Index order) {
  return std::polar(1.0,
                    -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(order));
}

Numbers rootsOfUnity(Index order) {
  Numbers roots(order);
  for (Index k = 0; k < order; ++k) roots[k] = rootOfUnity(k, order);
  return roots;
}

DeviceMemory uploadAs(Type complex, const Numbers& values) {
  const Index bytes = std::ssize(values) * sizeOf(complex);
  if (complex == CUDA_C_64F) return upload(values.data(), bytes);
  return upload(std::vector<std::complex<float>>(values.begin(), values.end()).data(), bytes);
}

/// For a power of two. It runs once for a plan, and in double precision also for a device without.
Numbers transformOnHost(Numbers values) {
  const Index half = std::ssize(values) / 2;
  const Numbers roots = rootsOfUnity(2 * half);
  Numbers next(values.size());
  for (Index done = 1; done <= half; done *= 2, values.swap(next)) {
    for (Index i = 0; i < half; ++i) {
      const Index k = i % done;
      const auto odd = values[i + half] * roots[k * (half / done)];
      next[2 * i - k] = values[i] + odd;
      next[2 * i - k + done] = values[i] - odd;
    }
  }
  return values;
}

View denseView(const void* data, const Sizes& sizes) {
  return {
      const_cast<void*>(data), {sizes[1] * sizes[2], sizes[2], 1}, sizes[0] * sizes[1] * sizes[2]};
}

bool isDense(const View& view, const Sizes& sizes, Index batches) {
  const View dense = denseView(nullptr, sizes);
  for (int axis = 0; axis < kAxes; ++axis) {
    if (sizes[axis] > 1 && view.strides[axis] != dense.strides[axis]) return false;
  }
  return !view.isReal && (batches == 1 || view.batchStride == dense.batchStride);
}

}  // namespace

LineTransform::LineTransform(Type complex, Index length)
    : complex_(complex), radices_(radicesOf(length)) {
  if (length == 1) return;
  if (!radices_.empty()) {
    roots_ = uploadAs(complex, rootsOfUnity(length));
    return;
  }
  paddedLength_ = static_cast<Index>(std::bit_ceil<uint64_t>(2 * length - 1));
  padded_ = std::make_shared<LineTransform>(complex, paddedLength_);
  Numbers chirp(length), filter(paddedLength_);
  for (Index k = 0; k < length; ++k) {
    chirp[k] = rootOfUnity(k * k % (2 * length), 2 * length);
    filter[k] = filter[(paddedLength_ - k) % paddedLength_] =
        std::conj(chirp[k]) / static_cast<double>(paddedLength_);
  }
  chirp_ = uploadAs(complex, chirp);
  chirpSpectrum_ = uploadAs(complex, transformOnHost(std::move(filter)));
}

int LineTransform::steps() const { return padded_ ? 1 : static_cast<int>(radices_.size()); }

void LineTransform::run(const Context& context, Lines lines, bool inverse, Relay& relay) const {
  if (padded_) return runAsConvolution(context, lines, inverse, relay);
  Index done = 1;
  for (const int radix : radices_) {
    const auto [source, target] = relay.step();
    launch(context.stream, complex_,
           Pass{lines, radix, done, source, target, roots_.get(), inverse});
    done *= radix;
  }
}

// The filter is even, so the spectrum of its conjugate is the conjugate of its spectrum.
void LineTransform::runAsConvolution(const Context& context, Lines lines, bool inverse,
                                     Relay& relay) const {
  const auto [input, output] = relay.step();
  const Lines padded{lines.outer, paddedLength_, lines.inner};
  Relay inner(context, padded.elements() * sizeOf(complex_), input, output,
              2 * padded_->steps() + 3);
  const auto modulate = [&](Lines target, Index sourceLength, const DeviceMemory& factors) {
    const auto [from, to] = inner.step();
    launch(context.stream, complex_,
           Modulation{target, sourceLength, from, to, factors.get(), inverse});
  };
  modulate(padded, lines.length, chirp_);
  padded_->run(context, padded, false, inner);
  modulate(padded, paddedLength_, chirpSpectrum_);
  padded_->run(context, padded, true, inner);
  modulate(lines, paddedLength_, chirp_);
}

bool isWithinLimits(const std::vector<long long>& sizes, Index batches) {
  return std::ranges::all_of(sizes, [elements = batches](long long size) mutable {
    return size >= 1 && elements >= 1 && !__builtin_mul_overflow(elements, size, &elements) &&
           elements < Index{1} << 48;
  });
}

Transform::Transform(Type complex, Kind kind, Sizes sizes, Index batches)
    : complex_(complex), kind_(kind), sizes_(sizes), batches_(batches) {
  for (const Index size : sizes) axes_.emplace_back(complex, size);
}

// A real transform is a complex one along the last axis, of which the other axes see only half.
void Transform::run(const Context& context, const View& input, const View& output, bool inverse,
                    double scale) const {
  const Sizes half{sizes_[0], sizes_[1], sizes_[2] / 2 + 1};
  const Sizes& inputSizes = kind_ == Kind::ComplexToReal ? half : sizes_;
  const Sizes& outputSizes = kind_ == Kind::RealToComplex ? half : sizes_;
  const bool gathers = !isDense(input, inputSizes, batches_);
  int steps = (gathers ? 1 : 0) + (kind_ == Kind::ComplexToComplex ? 0 : 1);
  for (const LineTransform& axis : axes_) steps += axis.steps();
  const bool scatters = !isDense(output, outputSizes, batches_) || steps == 0 || scale != 1 ||
                        (steps == 1 && input.data == output.data);

  const Index bytes = batches_ * sizes_[0] * sizes_[1] * sizes_[2] * sizeOf(complex_);
  Relay relay(context, bytes, input.data, scatters ? nullptr : output.data, steps);
  const auto rearrange = [&](const Sizes& sizes, const View& source, const View& target,
                             bool completes = false) {
    launch(context.stream, complex_,
           Rearrangement{{sizes[0], sizes[1], sizes[2]}, batches_, source, target, completes});
  };
  const auto resize = [&](const Sizes& from, const Sizes& to) {
    const auto [source, target] = relay.step();
    rearrange(to, denseView(source, from), denseView(target, to), kind_ == Kind::ComplexToReal);
  };
  const auto runLastAxis = [&] {
    axes_[2].run(context, {batches_ * sizes_[0] * sizes_[1], sizes_[2], 1}, inverse, relay);
  };
  const auto runOtherAxes = [&](const Sizes& sizes) {
    axes_[1].run(context, {batches_ * sizes[0], sizes[1], sizes[2]}, inverse, relay);
    axes_[0].run(context, {batches_, sizes[0], sizes[1] * sizes[2]}, inverse, relay);
  };

  if (gathers) rearrange(inputSizes, input, denseView(relay.step().target, inputSizes));
  if (kind_ == Kind::ComplexToReal) {
    runOtherAxes(half);
    resize(half, sizes_);
    runLastAxis();
  } else {
    runLastAxis();
    if (kind_ == Kind::RealToComplex) resize(sizes_, half);
    runOtherAxes(outputSizes);
  }
  if (!scatters) return;
  const auto single = static_cast<float>(scale);
  const Type real = realOf(complex_);
  const void* const factor = real == CUDA_R_32F ? static_cast<const void*>(&single) : &scale;
  launch(context.stream, complex_,
         Rearrangement{{outputSizes[0], outputSizes[1], outputSizes[2]},
                       batches_,
                       denseView(relay.current(), outputSizes),
                       output,
                       false,
                       scale != 1,
                       Scalar::at(factor, real, real, false)});
}

}  // namespace hipspire::math::fft
