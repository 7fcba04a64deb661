// The matrix product. A block computes a square tile of the result from panels of the factors,
// which pass through shared memory; each thread keeps its part of the tile in registers.
#include "libraries/blas/kernels.h"
#include "libraries/blas/matrix_elements.h"
#include "libraries/common/launch.h"

namespace hipspire::math::blas {
namespace {

constexpr int kDepth = 8;   ///< of a panel
constexpr int kSquare = 4;  ///< a thread's elements lie in squares of this side
constexpr int kThreadsPerSide = 16;
constexpr int kSmallTile = kSquare * kThreadsPerSide, kLargeTile = 2 * kSmallTile;

template <typename T>
__device__ __forceinline__ void finish(const Gemm& work, Index batch, Index i, Index j, T product) {
  if (!work.d.stores(i, j)) return;
  const T alpha = conjugate(valueOf<T>(work.alpha), work.conjugatesAlpha);
  T value = (alpha == T() ? T() : alpha * product) +
            readScaled(valueOf<T>(work.beta), work.c, batch, i, j);
  if (work.bias.data != nullptr) value += readStored<T>(work.bias, batch, i, 0);
  if constexpr (std::is_floating_point_v<T>) {
    if (work.activation == Gemm::Relu) value = value < 0 ? 0 : value;
    if (work.activation == Gemm::Gelu) {
      // x/2 (1 + tanh(u)) is x / (1 + exp(-2u)), with u = sqrt(2/pi) (x + 0.044715 x^3).
      value /= 1 + exp(T(-1.5957691216057308) * (value + T(0.044715) * value * value * value));
    }
  }
  write(work.d, batch, i, j, value);
}

/// One thread's share in bringing the panels of a factor to shared memory. The factor's rows run
/// along the tile, and its columns along the depth.
template <typename T, int kTile, bool kConverts>
class PanelLoader {
 public:
  /// Padded, so that stores along the depth do not clash, unless four would then exceed 32 KiB.
  using Panel = T[kDepth][kTile + (sizeof(T) < 16 ? kSquare : 0)];

  __device__ PanelLoader(const Matrix& factor, bool transposed, Index batch, Index first,
                         Index rows)
      : array_(factor.array(batch)), type_(factor.type), conjugated_(factor.conjugated) {
    const Index rowStride = transposed ? factor.columnStride : factor.rowStride;
    const Index depthStride = transposed ? factor.rowStride : factor.columnStride;
    const bool alongDepth = depthStride == 1;
    row_ = alongDepth ? threadIdx.x / kDepth : threadIdx.x % kTile;
    depth_ = alongDepth ? threadIdx.x % kDepth : threadIdx.x / kTile;
    rowStep_ = alongDepth ? kBlockThreads / kDepth : 0;
    depthStep_ = alongDepth ? 0 : kBlockThreads / kTile;
    rowsLeft_ = static_cast<int>(min(rows - first, Index{kTile})) - row_;
    at_ = factor.place(batch, 0, 0) + (first + row_) * rowStride + depth_ * depthStride;
    step_ = rowStep_ * rowStride + depthStep_ * depthStride;
    panelStep_ = kDepth * depthStride;
  }

  /// Reads the next panel into registers, with zeros beyond the factor's edges.
  __device__ void fetch(int depthLeft) {
#pragma unroll
    for (int i = 0; i < kShare; ++i) {
      const bool inside = i * rowStep_ < rowsLeft_ && depth_ + i * depthStep_ < depthLeft;
      const Index at = at_ + i * step_;
      if constexpr (kConverts) {
        held_[i] = inside ? conjugate(load<T>(array_, type_, at), conjugated_) : T();
      } else {
        held_[i] = inside ? static_cast<const T*>(array_)[at] : T();
      }
    }
    at_ += panelStep_;
  }

  __device__ void put(Panel& panel) const {
#pragma unroll
    for (int i = 0; i < kShare; ++i) panel[depth_ + i * depthStep_][row_ + i * rowStep_] = held_[i];
  }

 private:
  static constexpr int kShare = kTile * kDepth / kBlockThreads;

  const void* array_;
  Type type_;
  bool conjugated_;
  int row_, depth_, rowStep_, depthStep_, rowsLeft_;
  Index at_, step_, panelStep_;
  T held_[kShare];
};

/// The place in the tile, along one side, of a thread's i-th row or column.
__device__ __forceinline__ int placeInTile(int thread, int i) {
  return i / kSquare * kSmallTile + thread * kSquare + i % kSquare;
}

/// With the large tile it is for plain real factors, and d = alpha a b + beta d.
template <typename T, int kTile = kSmallTile>
__global__ void __launch_bounds__(kBlockThreads, 2) multiplyMatrices(Gemm work) {
  constexpr int kSide = kTile / kThreadsPerSide;
  constexpr bool kGeneral = kTile == kSmallTile;
  constexpr int kUnrolled = kGeneral ? 1 : kDepth;
  using Loader = PanelLoader<T, kTile, kGeneral>;
  __shared__ __align__(16) typename Loader::Panel panelsOfA[2], panelsOfB[2];

  const auto [batch, tileRow, tileColumn] =
      positionOf(blockIdx.x, divideUp(work.rows, kTile), divideUp(work.columns, kTile));
  const Index top = tileRow * kTile, left = tileColumn * kTile;
  const int x = threadIdx.x % kThreadsPerSide, y = threadIdx.x / kThreadsPerSide;
  Loader a(work.a, false, batch, top, work.rows), b(work.b, true, batch, left, work.columns);

  // The next panels are read from memory while the present ones are multiplied.
  T sums[kSide][kSide] = {};
  Index depthLeft = work.depth;
  const auto fetch = [&] {
    const int depth = static_cast<int>(min(depthLeft, Index{kDepth}));
    a.fetch(depth);
    b.fetch(depth);
  };
  fetch();
  for (int side = 0; depthLeft > 0; side ^= 1) {
    a.put(panelsOfA[side]);
    b.put(panelsOfB[side]);
    __syncthreads();
    depthLeft -= kDepth;
    fetch();
#pragma unroll kUnrolled
    for (int k = 0; k < kDepth; ++k) {
#pragma unroll
      for (int j = 0; j < kSide; ++j) {
#pragma unroll
        for (int i = 0; i < kSide; ++i) {
          sums[j][i] +=
              panelsOfA[side][k][placeInTile(x, i)] * panelsOfB[side][k][placeInTile(y, j)];
        }
      }
    }
  }

  if constexpr (kGeneral) {
    // Through an array in memory, so that the code of `finish` is there once.
    T results[kSide * kSide];
    __builtin_memcpy(results, sums, sizeof results);
#pragma unroll 1
    for (int at = 0; at < kSide * kSide; ++at) {
      const Index i = top + placeInTile(x, at % kSide), j = left + placeInTile(y, at / kSide);
      if (i < work.rows && j < work.columns) finish(work, batch, i, j, results[at]);
    }
  } else {
    const T alpha = valueOf<T>(work.alpha), beta = valueOf<T>(work.beta);
    T* const tile = static_cast<T*>(work.d.array(batch)) + work.d.place(batch, top, left);
#pragma unroll
    for (int at = 0; at < kSide * kSide; ++at) {
      const int i = placeInTile(x, at % kSide), j = placeInTile(y, at / kSide);
      if (top + i >= work.rows || left + j >= work.columns) continue;
      T& element = tile[i + j * work.d.columnStride];
      const T product = alpha == 0 ? 0 : alpha * sums[at / kSide][at % kSide];
      element = beta == 0 ? product : product + beta * element;
    }
  }
}

template <typename T>
__global__ void finishProduct(Gemm work) {
  const auto [batch, i, j] = positionOf(threadNumber(), work.rows, work.columns);
  if (batch < work.batches) finish(work, batch, i, j, readStored<T>(work.a, batch, i, j));
}

Index tiles(const Gemm& work, int side) {
  return divideUp(work.rows, side) * divideUp(work.columns, side) * work.batches;
}

/// It pays when there are enough large tiles to fill a GPU.
bool suitsLargeTile(const Gemm& work) {
  const Matrix &c = work.c, &d = work.d;
  const bool plain = work.a.type == CUDA_R_32F && d.type == CUDA_R_32F && d.rowStride == 1 &&
                     d.below == d.above && work.bias.data == nullptr &&
                     work.activation == Gemm::None;
  const bool inPlace = c.data == d.data && c.rowStride == 1 && c.columnStride == d.columnStride &&
                       c.batchStride == d.batchStride;
  return plain && (inPlace || work.beta.isKnownZero()) && work.rows > kSmallTile &&
         work.columns > kSmallTile && tiles(work, kLargeTile) >= 128;
}

}  // namespace

void launch(hipStream_t stream, const Gemm& work) {
  if (suitsLargeTile(work)) {
    return launchBlocks(stream, multiplyMatrices<float, kLargeTile>, tiles(work, kLargeTile), work);
  }
  const auto kernel = work.arithmetic == CUDA_R_32I
                          ? multiplyMatrices<int>
                          : HIPSPIRE_FOR_PRECISION(multiplyMatrices, work.arithmetic);
  launchBlocks(stream, kernel, tiles(work, kSmallTile), work);
}

void launchEpilogue(hipStream_t stream, const Gemm& work) {
  launchThreads(stream,
                work.arithmetic == CUDA_R_64F ? finishProduct<double> : finishProduct<float>,
                work.rows * work.columns * work.batches, work);
}

}  // namespace hipspire::math::blas
