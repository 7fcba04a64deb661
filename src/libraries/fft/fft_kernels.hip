#include <algorithm>

#include "libraries/common/elements.h"
#include "libraries/common/launch.h"
#include "libraries/fft/kernels.h"

namespace hipspire::math::fft {
namespace {

struct Division {
  Index quotient, remainder;
};

/// In 32 bits where that is possible, which GPUs do several times faster.
__device__ __forceinline__ Division divide(Index count, Index step) {
  const Index quotient = ((count | step) >> 32) == 0
                             ? Index{static_cast<uint32_t>(count) / static_cast<uint32_t>(step)}
                             : count / step;
  return {quotient, count - quotient * step};
}

template <typename R>
__global__ void rearrange(Rearrangement work) {
  const auto [rows, z] = divide(threadNumber(), work.sizes[2]);
  const auto [planes, y] = divide(rows, work.sizes[1]);
  const auto [batch, x] = divide(planes, work.sizes[0]);
  if (batch >= work.batches) return;
  const auto place = [&](const View& view, Index last) {
    return batch * view.batchStride + x * view.strides[0] + y * view.strides[1] +
           last * view.strides[2];
  };
  const bool mirrored = work.completesSpectrum && 2 * z > work.sizes[2];
  const Index from = place(work.source, mirrored ? work.sizes[2] - z : z),
              to = place(work.target, z);
  Complex<R> value =
      work.source.isReal
          ? Complex<R>{static_cast<const R*>(work.source.data)[from], 0}
          : conjugate(static_cast<const Complex<R>*>(work.source.data)[from], mirrored);
  if (work.scales) value = value * valueOf<R>(work.scale);
  if (work.target.isReal) {
    static_cast<R*>(work.target.data)[to] = value.re;
  } else {
    static_cast<Complex<R>*>(work.target.data)[to] = value;
  }
}

/// The forward transform of a few points in registers, by halving. `points[0]`, `points[kStep]` and
/// so on go in, and `result` comes out.
template <int kSize, int kStep, typename R>
__device__ __forceinline__ void transformPoints(const Complex<R>* points, Complex<R>* result) {
  if constexpr (kSize == 1) {
    result[0] = points[0];
  } else {
    constexpr R kCos = 0.92387953251128674, kSin = 0.38268343236508977,
                kDiagonal = 0.70710678118654752;
    constexpr R kCosines[] = {1, kCos, kDiagonal, kSin, 0, -kSin, -kDiagonal, -kCos};
    constexpr R kSines[] = {0, kSin, kDiagonal, kCos, 1, kCos, kDiagonal, kSin};
    transformPoints<kSize / 2, 2 * kStep>(points, result);
    transformPoints<kSize / 2, 2 * kStep>(points + kStep, result + kSize / 2);
#pragma unroll
    for (int k = 0; k < kSize / 2; ++k) {
      const int sixteenths = k * 16 / kSize;
      Complex<R> odd = result[k + kSize / 2];
      if (sixteenths == 4) {
        odd = {odd.im, -odd.re};
      } else if (sixteenths != 0) {
        odd = odd * Complex<R>{kCosines[sixteenths], -kSines[sixteenths]};
      }
      result[k + kSize / 2] = result[k] - odd;
      result[k] += odd;
    }
  }
}

/// Where one butterfly of a pass reads and writes. The inverse transform is the forward one between
/// two conjugations.
template <typename R>
class Butterfly {
 public:
  __device__ Butterfly(const Pass& pass, int radix, Index number) : pass_(pass) {
    const Lines& lines = pass.lines;
    const Index perLine = lines.length / radix;
    const auto [rest, inner] = divide(number, lines.inner);
    const auto [outer, index] = divide(rest, perLine);
    const auto [group, k] = divide(index, pass.done);
    exists = outer < lines.outer;
    from_ = (outer * lines.length + index) * lines.inner + inner;
    fromStep_ = perLine * lines.inner;
    to_ = (outer * lines.length + group * pass.done * radix + k) * lines.inner + inner;
    toStep_ = pass.done * lines.inner;
    twiddle_ = k * divide(perLine, pass.done).quotient;
  }

  __device__ Complex<R> root(Index k) const {
    return static_cast<const Complex<R>*>(pass_.roots)[k];
  }
  /// The root by whose r-th power the r-th input is multiplied.
  __device__ Index twiddle() const { return twiddle_; }
  __device__ Complex<R> input(int r) const {
    return conjugate(static_cast<const Complex<R>*>(pass_.source)[from_ + r * fromStep_],
                     pass_.inverse);
  }
  __device__ void output(int r, Complex<R> value) const {
    static_cast<Complex<R>*>(pass_.target)[to_ + r * toStep_] = conjugate(value, pass_.inverse);
  }

  bool exists;

 private:
  const Pass& pass_;
  Index from_, fromStep_, to_, toStep_, twiddle_;
};

/// Multiplies `points[r * kStep]` by the r-th power of a root. Only the powers of two come from the
/// table, whose reads are scattered.
template <int kSize, int kStep, typename R>
__device__ __forceinline__ void twiddlePoints(Complex<R>* points, const Butterfly<R>& butterfly,
                                              Index root) {
  Complex<R> powers[kSize];
#pragma unroll
  for (int r = 1; r < kSize; ++r) {
    const int lowest = r & -r;
    powers[r] = r == lowest ? butterfly.root(r * root) : powers[lowest] * powers[r - lowest];
    points[r * kStep] = points[r * kStep] * powers[r];
  }
}

/// A thread for each butterfly.
template <typename R, int kRadix>
__global__ void passInRegisters(Pass pass) {
  const Butterfly<R> butterfly(pass, kRadix, threadNumber());
  if (!butterfly.exists) return;
  Complex<R> points[kRadix], result[kRadix];
#pragma unroll
  for (int r = 0; r < kRadix; ++r) points[r] = butterfly.input(r);
  twiddlePoints<kRadix, 1>(points, butterfly, butterfly.twiddle());
  transformPoints<kRadix, 1>(points, result);
#pragma unroll
  for (int r = 0; r < kRadix; ++r) butterfly.output(r, result[r]);
}

constexpr int kThreadPoints = 16;
constexpr int kTilePoints = kThreadPoints * kBlockThreads;

/// A thread's share of a large butterfly: the points `first`, `first + kSpacing` and so on.
template <int kRadix>
struct Share {
  static constexpr int kSpacing = kRadix / kThreadPoints, kColumns = kTilePoints / kRadix;

  /// Neighbouring threads take what is adjacent in memory: points, or else butterflies.
  __device__ explicit Share(bool alongPoints)
      : column(alongPoints ? threadIdx.x / kSpacing : threadIdx.x % kColumns),
        first(alongPoints ? threadIdx.x % kSpacing : threadIdx.x / kColumns) {}

  __device__ Index butterfly() const { return Index{blockIdx.x} * kColumns + column; }
  /// Permuted in groups of 32, which spreads strided accesses over the banks.
  __device__ int cell(int point) const {
    return (column * kRadix + point) ^ ((point / 32 ^ column * divideUp(32, kColumns)) & 31);
  }

  int column, first;
};

/// Stockham's steps within one large butterfly, from transforms of `kDone` points on. The real and
/// the imaginary parts take turns in the tile, which then fits every device's shared memory.
template <int kRadix, int kDone, typename R>
__device__ __forceinline__ void finishTile(Complex<R>* points, R* tile, Share<kRadix> own,
                                           Share<kRadix> next, const Butterfly<R>& butterfly,
                                           Index rootSpacing) {
  constexpr int kSize = std::min(kRadix / kDone, kThreadPoints), kCount = kThreadPoints / kSize;
  constexpr int kSpacing = Share<kRadix>::kSpacing;
  Complex<R> result[kThreadPoints];
#pragma unroll
  for (int s = 0; s < kCount; ++s) {
    const int k = (own.first + s * kSpacing) % kDone;
    if constexpr (kDone > 1)
      twiddlePoints<kSize, kCount>(points + s, butterfly,
                                   k * (kRadix / kDone / kSize) * rootSpacing);
    transformPoints<kSize, kCount>(points + s, result + s * kSize);
  }
  if constexpr (kDone * kSize == kRadix) {
#pragma unroll
    for (int m = 0; m < kThreadPoints; ++m) points[m] = result[m % kCount * kSize + m / kCount];
  } else {
    const int k = own.first % kDone, start = (own.first - k) * kSize + k;
    const auto exchange = [&](R Complex<R>::* part) __attribute__((always_inline)) {
#pragma unroll
      for (int r = 0; r < kSize; ++r) tile[own.cell(start + r * kDone)] = result[r].*part;
      __syncthreads();
#pragma unroll
      for (int m = 0; m < kSize; ++m) points[m].*part = tile[next.cell(next.first + m * kSpacing)];
      __syncthreads();
    };
    exchange(&Complex<R>::re);
    exchange(&Complex<R>::im);
    finishTile<kRadix, kDone * kSize>(points, tile, next, next, butterfly, rootSpacing);
  }
}

/// A block does a few large butterflies, so that the data crosses device memory less often.
template <typename R, int kRadix>
__global__ void __launch_bounds__(kBlockThreads) passInSharedMemory(Pass pass) {
  __shared__ R tile[kTilePoints];
  constexpr int kSpacing = Share<kRadix>::kSpacing;
  const Index perLine = pass.lines.length / kRadix;
  const Share<kRadix> reader(perLine * pass.lines.inner == 1),
      writer(pass.done * pass.lines.inner == 1);
  const Butterfly<R> source(pass, kRadix, reader.butterfly());
  Complex<R> points[kThreadPoints] = {};
  if (source.exists) {
#pragma unroll
    for (int m = 0; m < kThreadPoints; ++m) points[m] = source.input(reader.first + m * kSpacing);
  }
  if (pass.done > 1) {
    twiddlePoints<kThreadPoints, 1>(points, source, kSpacing * source.twiddle());
    const Complex<R> common = source.root(reader.first * source.twiddle());
#pragma unroll
    for (Complex<R>& point : points) point = point * common;
  }
  finishTile<kRadix, 1>(points, tile, reader, writer, source, perLine);
  const Butterfly<R> target(pass, kRadix, writer.butterfly());
  if (!target.exists) return;
#pragma unroll
  for (int m = 0; m < kThreadPoints; ++m) target.output(writer.first + m * kSpacing, points[m]);
}

/// A thread for each output, which sums the definition.
template <typename R>
__global__ void passOfAnyRadix(Pass pass) {
  const Index length = pass.lines.length;
  const auto [output, number] = divide(threadNumber(), pass.lines.elements() / pass.radix);
  if (output >= pass.radix) return;
  const Butterfly<R> butterfly(pass, pass.radix, number);
  const Index step = butterfly.twiddle() + output * (length / pass.radix);
  Complex<R> sum{};
  for (Index r = 0, k = 0; r < pass.radix; ++r, k += k + step < length ? step : step - length) {
    sum += butterfly.input(r) * butterfly.root(k);
  }
  butterfly.output(output, sum);
}

template <typename R>
__global__ void modulate(Modulation work) {
  const auto [rest, inner] = divide(threadNumber(), work.lines.inner);
  const auto [outer, k] = divide(rest, work.lines.length);
  if (outer >= work.lines.outer) return;
  Complex<R> value{};
  if (k < work.sourceLength) {
    const Index from = (outer * work.sourceLength + k) * work.lines.inner + inner;
    value = static_cast<const Complex<R>*>(work.source)[from] *
            conjugate(static_cast<const Complex<R>*>(work.factors)[k], work.conjugatesFactors);
  }
  static_cast<Complex<R>*>(work.target)[threadNumber()] = value;
}

template <typename R, int kRadix = Pass::kLargestPowerOfTwo>
void launchPass(hipStream_t stream, const Pass& pass) {
  const Index elements = pass.lines.elements();
  if constexpr (kRadix < 4) {
    launchThreads(stream, passOfAnyRadix<R>, elements, pass);
  } else if (pass.radix != kRadix) {
    launchPass<R, kRadix / 2>(stream, pass);
  } else if constexpr (kRadix <= kThreadPoints) {
    launchThreads(stream, passInRegisters<R, kRadix>, elements / kRadix, pass);
  } else {
    launchBlocks(stream, passInSharedMemory<R, kRadix>, divideUp(elements, kTilePoints), pass);
  }
}

}  // namespace

void launch(hipStream_t stream, Type complex, const Rearrangement& work) {
  launchThreads(stream, complex == CUDA_C_32F ? rearrange<float> : rearrange<double>,
                work.sizes[0] * work.sizes[1] * work.sizes[2] * work.batches, work);
}

void launch(hipStream_t stream, Type complex, const Pass& work) {
  complex == CUDA_C_32F ? launchPass<float>(stream, work) : launchPass<double>(stream, work);
}

void launch(hipStream_t stream, Type complex, const Modulation& work) {
  launchThreads(stream, complex == CUDA_C_32F ? modulate<float> : modulate<double>,
                work.lines.elements(), work);
}

}  // namespace hipspire::math::fft
