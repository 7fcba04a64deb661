// Sparse matrices as kernels and host tasks see them, and the kernels' arguments.
#pragma once

#include "libraries/blas/matrix.h"

namespace hipspire::math::sparse {

using blas::Matrix;

/// An array of indices of 32 or 64 bits, which may count from 1.
struct Indices {
  void* data = nullptr;
  bool wide = false;
  int base = 0;

  constexpr Index bytes(Index count) const { return count * (wide ? 8 : 4); }
  __host__ __device__ Index operator[](Index at) const {
    return (wide ? static_cast<const int64_t*>(data)[at] : static_cast<const int*>(data)[at]) -
           base;
  }
  __host__ __device__ void set(Index at, Index value) const {
    if (wide) {
      static_cast<int64_t*>(data)[at] = value + base;
    } else {
      static_cast<int*>(data)[at] = static_cast<int>(value + base);
    }
  }
};

/// The formats that store entries in groups, some of which may be padding.
struct Grouping {
  enum Kind { None, BlockRows, BlockedEll, SlicedEll, Ell };
  Kind kind = None;
  Index height = 1, width = 1;  ///< of a block; the height also of a slice
  Index rowLength = 0;          ///< in Blocked-ELL
  Index reportedEntries = 0;
  bool blocksByRows = true;
};

/// An entry's row and column; or its line and its position in that. Padding has a negative one.
struct Coordinates {
  Index row, column;
};

/// A matrix stored line by line. The lines are its rows, or with `byColumns` its columns, so that
/// to transpose it is to flip that flag.
struct Sparse {
  Index rows = 0, columns = 0, entries = 0;
  Indices lines;      ///< where each line starts if `compressed`, and else each entry's line
  Indices positions;  ///< each entry's place in its line
  void* values = nullptr;
  Type type = CUDA_R_32F;
  bool compressed = true, byColumns = false, conjugated = false;
  Index batches = 1, linesBatchStride = 0, entriesBatchStride = 0;
  Grouping groups = {};  ///< with one, `compressed` is false

  constexpr Index lineCount() const { return byColumns ? columns : rows; }

  constexpr Index linesStored() const {
    if (groups.kind == Grouping::BlockedEll || groups.kind == Grouping::Ell) return 0;
    return compressed || groups.kind != Grouping::None ? divideUp(lineCount(), groups.height) + 1
                                                       : entries;
  }
  constexpr Index positionsStored() const {
    return groups.kind == Grouping::SlicedEll ? entries : entries / (groups.height * groups.width);
  }

  /// The line, slice or row of blocks whose stretch of `positions` holds `at`.
  __host__ __device__ Index lineOf(Index batch, Index at) const {
    const Index first = batch * linesBatchStride;
    if (!compressed && groups.kind == Grouping::None) return lines[first + at];
    Index low = 0, high = linesStored() - 1;
    while (high - low > 1) {
      const Index middle = (low + high) / 2;
      (lines[first + middle] <= at ? low : high) = middle;
    }
    return low;
  }

  __host__ __device__ Coordinates coordinatesOf(Index batch, Index entry) const {
    const auto [line, position] = storedCoordinatesOf(batch, entry);
    return {byColumns ? position : line, byColumns ? line : position};
  }

  __host__ __device__ Coordinates storedCoordinatesOf(Index batch, Index entry) const {
    const Index height = groups.height, width = groups.width;
    if (groups.kind == Grouping::BlockRows) {
      const Index block = entry / (height * width), within = entry % (height * width);
      return {lineOf(0, block) * height + (groups.blocksByRows ? within / width : within % height),
              positions[block] * width + (groups.blocksByRows ? within % width : within / height)};
    }
    if (groups.kind == Grouping::BlockedEll) {
      const Index line = entry / groups.rowLength, along = entry % groups.rowLength;
      return {line, positions[(line / height * groups.rowLength + along) / width] * width +
                        along % width};
    }
    if (groups.kind == Grouping::Ell) return {entry % lineCount(), positions[entry]};
    if (compressed && lines.data != nullptr &&
        entry >= lines[batch * linesBatchStride + lineCount()])
      return {-1, -1};
    const Index line = lineCount() == 1 ? 0 : lineOf(batch, entry);
    return {
        groups.kind == Grouping::SlicedEll ? line * height + (entry - lines[line]) % height : line,
        positions[batch * entriesBatchStride + entry]};
  }
};

/// c = alpha a b + beta c, for `a` compressed by rows. A row's sum has a fixed order.
struct RowProduct {
  Index columns, batches;
  Scalar alpha, beta;
  Sparse a;
  Matrix b, c;
  int threadsPerRow = 1;  ///< a power of two, up to a warp; more than one only for one column
};

/// c += a b by atomic additions, for any `a`.
struct EntryProduct {
  Index columns, batches;
  Sparse a;
  Matrix b, c;
};

/// c = alpha a b + beta c, at the entries of c alone.
struct SampledProduct {
  Index depth;
  Scalar alpha, beta;
  Matrix a, b;
  Sparse c;
};

/// Between each entry and its element of a dense matrix. A sparse vector has one line.
struct EntryMap {
  enum Kind { Gather, Scatter, AddScaled, Rotate };
  Kind kind;
  Sparse sparse;
  Matrix dense;
  Scalar first = {}, second = {};  ///< the scale; or the cosine and the sine
};

void launch(hipStream_t stream, const RowProduct& work);
void launch(hipStream_t stream, const EntryProduct& work);
void launch(hipStream_t stream, const SampledProduct& work);
void launch(hipStream_t stream, const EntryMap& work);

}  // namespace hipspire::math::sparse
