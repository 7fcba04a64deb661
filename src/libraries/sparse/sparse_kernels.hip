#include "libraries/blas/matrix_elements.h"
#include "libraries/common/launch.h"
#include "libraries/sparse/kernels.h"

namespace hipspire::math::sparse {
namespace {

using blas::positionOf, blas::readScaled, blas::readStored, blas::write;

template <typename T>
__device__ T valueAt(const Sparse& a, Index at) {
  return conjugate(load<T>(a.values, a.type, at), a.conjugated);
}

template <typename T>
__device__ __forceinline__ void finishRow(const RowProduct& work, Index batch, Index i, Index j,
                                          T sum) {
  const T alpha = valueOf<T>(work.alpha);
  write(
      work.c, batch, i, j,
      (alpha == T() ? T() : alpha * sum) + readScaled(valueOf<T>(work.beta), work.c, batch, i, j));
}

/// A thread for each element of the result. Neighbours follow the dense matrices' order.
template <typename T>
__global__ void multiplyRows(RowProduct work) {
  const Sparse& a = work.a;
  const bool byRows = work.b.rowStride != 1;
  const auto [batch, fast, slow] =
      positionOf(threadNumber(), byRows ? work.columns : a.rows, byRows ? a.rows : work.columns);
  if (batch >= work.batches) return;
  const Index i = byRows ? slow : fast, j = byRows ? fast : slow;
  const Index line = batch * a.linesBatchStride + i, first = batch * a.entriesBatchStride;
  T sum{};
  for (Index at = first + a.lines[line], end = first + a.lines[line + 1]; at < end; ++at) {
    sum += valueAt<T>(a, at) * readStored<T>(work.b, batch, a.positions[at], j);
  }
  finishRow(work, batch, i, j, sum);
}

/// Several lanes share a row, so that they read neighbouring entries. For one plain vector.
template <typename T>
__global__ void multiplyRowsTogether(RowProduct work) {
  const Sparse& a = work.a;
  const int lanes = work.threadsPerRow, lane = threadIdx.x & (lanes - 1);
  const Index i = threadNumber() >> (__ffs(lanes) - 1);
  const auto *const values = static_cast<const T*>(a.values), *const x = static_cast<const T*>(
                                                                  work.b.data);
  T sum{};
  if (i < a.rows) {
    for (Index at = a.lines[i] + lane, end = a.lines[i + 1]; at < end; at += lanes) {
      sum += values[at] * x[a.positions[at]];
    }
  }
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    sum += number<T>(__shfl_xor(realPart(sum), distance),
                     kIsComplex<T> ? __shfl_xor(imaginaryPart(sum), distance) : 0);
  }
  if (lane == 0 && i < a.rows) finishRow(work, 0, i, 0, sum);
}

template <typename T>
__global__ void multiplyEntries(EntryProduct work) {
  const auto [batch, entry, j] = positionOf(threadNumber(), work.a.entries, work.columns);
  if (batch >= work.batches) return;
  const auto [i, k] = work.a.coordinatesOf(batch, entry);
  if (i < 0 || k < 0) return;
  const T term = valueAt<T>(work.a, batch * work.a.entriesBatchStride + entry) *
                 readStored<T>(work.b, batch, k, j);
  auto* const parts =
      reinterpret_cast<Real<T>*>(static_cast<T*>(work.c.data) + work.c.place(batch, i, j));
  atomicAdd(parts, realPart(term));
  if (kIsComplex<T>) atomicAdd(parts + 1, imaginaryPart(term));
}

template <typename T>
__global__ void sampleProduct(SampledProduct work) {
  const Sparse& c = work.c;
  const Index batch = threadNumber() / c.entries, entry = threadNumber() % c.entries;
  if (batch >= c.batches) return;
  const auto [i, j] = c.coordinatesOf(batch, entry);
  if (i < 0 || j < 0) return;
  T sum{};
  for (Index k = 0; k < work.depth; ++k) {
    sum += readStored<T>(work.a, batch, i, k) * readStored<T>(work.b, batch, k, j);
  }
  const Index at = batch * c.entriesBatchStride + entry;
  const T beta = valueOf<T>(work.beta);
  store(c.values, c.type, at,
        valueOf<T>(work.alpha) * sum + (beta == T() ? T() : beta * valueAt<T>(c, at)));
}

template <typename T>
__global__ void mapEntries(EntryMap work) {
  const Sparse& a = work.sparse;
  const Index entry = threadNumber();
  if (entry >= a.entries) return;
  const auto [i, j] = a.coordinatesOf(0, entry);
  if (i < 0 || j < 0) return;
  if (work.kind == EntryMap::Scatter) return write(work.dense, 0, i, j, valueAt<T>(a, entry));
  const T y = readStored<T>(work.dense, 0, i, j);
  if (work.kind == EntryMap::Gather) return store(a.values, a.type, entry, y);
  const T x = valueAt<T>(a, entry), first = valueOf<T>(work.first),
          second = valueOf<T>(work.second);
  if (work.kind == EntryMap::AddScaled) return write(work.dense, 0, i, j, first * x + y);
  store(a.values, a.type, entry, first * x + second * y);
  write(work.dense, 0, i, j, first * y - second * x);
}

}  // namespace

void launch(hipStream_t stream, const RowProduct& work) {
  const Type type = work.c.type;
  launchThreads(stream,
                work.threadsPerRow > 1 ? HIPSPIRE_FOR_PRECISION(multiplyRowsTogether, type)
                                       : HIPSPIRE_FOR_PRECISION(multiplyRows, type),
                work.a.rows * work.columns * work.batches * work.threadsPerRow, work);
}

void launch(hipStream_t stream, const EntryProduct& work) {
  launchThreads(stream, HIPSPIRE_FOR_PRECISION(multiplyEntries, work.c.type),
                work.a.entries * work.columns * work.batches, work);
}

void launch(hipStream_t stream, const SampledProduct& work) {
  launchThreads(stream, HIPSPIRE_FOR_PRECISION(sampleProduct, work.c.type),
                work.c.entries * work.c.batches, work);
}

void launch(hipStream_t stream, const EntryMap& work) {
  launchThreads(stream, HIPSPIRE_FOR_PRECISION(mapEntries, work.dense.type), work.sparse.entries,
                work);
}

}  // namespace hipspire::math::sparse
