// Sparse matrices in host tasks.
#pragma once

#include <span>
#include <vector>

#include "libraries/sparse/descriptors.h"

namespace hipspire::math::sparse {

struct Accesses {
  Access lines = Access::Read, positions = Access::Read, values = Access::Read;
};

/// Where a host task finds a matrix. Arrays that are null stay so.
Sparse stage(HostTask& task, Sparse matrix, Accesses accesses = {});
Matrix stage(HostTask& task, const Dense& matrix, Access access);

template <typename T>
T& elementOf(const Matrix& matrix, Index row, Index column) {
  return static_cast<T*>(matrix.data)[matrix.place(0, row, column)];
}

/// The entries of a matrix in host memory, row by row and by rising column, whatever its format.
class Pattern {
 public:
  struct Entry {
    Index column;
    Index at;  ///< in the matrix's own arrays
  };

  /// Throws InvalidValue for an index that is out of range.
  explicit Pattern(const Sparse& matrix);

  Index rows() const { return std::ssize(starts_) - 1; }
  std::span<const Entry> row(Index i) const {
    return {entries_.data() + starts_[i], entries_.data() + starts_[i + 1]};
  }
  /// Null if the row has none.
  const Entry* diagonal(Index i) const;

 private:
  std::vector<Index> starts_;
  std::vector<Entry> entries_;
};

/// One triangle of a matrix in host memory. The entries opposite it do not count.
struct Triangle {
  Sparse matrix;
  bool lower, unitDiagonal;

  /// The product of row i, but for its diagonal, with a column of x; and the row's pivot.
  template <typename T>
  std::pair<T, T> row(const Pattern& pattern, Index i, const Matrix& x, Index column) const {
    T sum{}, pivot{};
    for (const auto [j, at] : pattern.row(i)) {
      const T value = conjugate(static_cast<const T*>(matrix.values)[at], matrix.conjugated);
      if (j == i) pivot = value;
      if (lower ? j < i : j > i) sum += value * elementOf<T>(x, j, column);
    }
    return {sum, unitDiagonal ? number<T>(1) : pivot};
  }

  /// The number of rows if there is none.
  template <typename T>
  Index findZeroPivot(const Pattern& pattern) const {
    for (Index i = 0; i < matrix.rows && !unitDiagonal; ++i) {
      const Pattern::Entry* const entry = pattern.diagonal(i);
      if (entry == nullptr || static_cast<const T*>(matrix.values)[entry->at] == T()) return i;
    }
    return matrix.rows;
  }
};

Triangle stage(HostTask& task, Operation operation, const cusparseSpMatDescr& matrix);

/// Throws unless a x = b is a square system of this type.
void checkSystem(const Sparse& a, const Dense& b, const Dense& x, Type type);

}  // namespace hipspire::math::sparse
