// Triangular solves and incomplete factorisations. Each row depends on earlier ones, so they are
// host tasks of the stream.
#include <algorithm>
#include <cmath>
#include <optional>

#include "libraries/sparse/pattern.h"
#include "libraries/sparse/rocm.h"

struct csrilu02Info : hipspire::math::sparse::PivotReport {};
struct csric02Info : hipspire::math::sparse::PivotReport {};
// A solve reads the matrix as it is then, so an analysis has nothing to keep.
struct cusparseSpSVDescr {};
struct cusparseSpSMDescr {};

namespace hipspire::math::sparse {
namespace {

template <typename T>
void substitute(const Triangle& a, const Pattern& pattern, const Matrix& x, Index columns) {
  for (Index column = 0; column < columns; ++column) {
    for (Index step = 0; step < pattern.rows(); ++step) {
      const Index i = a.lower ? step : pattern.rows() - 1 - step;
      const auto [sum, pivot] = a.row<T>(pattern, i, x, column);
      T& unknown = elementOf<T>(x, i, column);
      unknown = a.unitDiagonal ? unknown - sum : (unknown - sum) / pivot;
    }
  }
}

void solve(Handle& handle, Operation operation, const void* alpha, const cusparseSpMatDescr& given,
           const Dense& b, const Dense& x, Type type,
           const std::optional<PivotReport>& report = {}) {
  checkSystem(given, b, x, type);
  supported(!x.matrix.conjugated, "a conjugated solution");
  const Index columns = x.size.columns;
  launch(handle.stream,
         blas::Combination{
             given.rows, columns, 1, handle.scalar(alpha, type), {}, b.matrix, {}, x.matrix});
  HostTask task(handle);
  task.run([=, a = stage(task, operation, given), staged = stage(task, x, Access::Update)] {
    withPrecision(type, [&]<typename T>(T) {
      const Pattern pattern(a.matrix);
      if (report) report->set(a.matrix, a.findZeroPivot<T>(pattern));
      substitute<T>(a, pattern, staged, columns);
    });
  });
}

void analyse(Handle& handle, const cusparseSpMatDescr& given, const PivotReport& report) {
  HostTask task(handle);
  task.run([report, a = stage(task, CUSPARSE_OPERATION_NON_TRANSPOSE, given)] {
    withPrecision(a.matrix.type, [&]<typename T>(T) {
      report.set(a.matrix, a.findZeroPivot<T>(Pattern(a.matrix)));
    });
  });
}

// The factorisations give the first row with a bad pivot, or the number of rows.

Index findMissingPivot(const Pattern& pattern) {
  Index i = 0;
  while (i < pattern.rows() && pattern.diagonal(i) != nullptr) ++i;
  return i;
}

/// Gaussian elimination that drops what falls outside the pattern.
template <typename T>
Index factorLu(const Pattern& pattern, T* values) {
  std::vector<T*> inRow(pattern.rows());
  for (Index i = 0; i < pattern.rows(); ++i) {
    for (const auto [j, at] : pattern.row(i)) inRow[j] = values + at;
    for (const auto [k, at] : pattern.row(i)) {
      if (k >= i) break;
      const T factor = values[at] = values[at] / values[pattern.diagonal(k)->at];
      for (const auto [j, other] : pattern.row(k)) {
        if (j > k && inRow[j] != nullptr) *inRow[j] -= factor * values[other];
      }
    }
    if (inRow[i] == nullptr || *inRow[i] == T()) return i;
    for (const Pattern::Entry& entry : pattern.row(i)) inRow[entry.column] = nullptr;
  }
  return pattern.rows();
}

/// Cholesky's method on the lower triangle, within the pattern.
template <typename T>
Index factorCholesky(const Pattern& pattern, T* values) {
  std::vector<T> inRow(pattern.rows());
  for (Index i = 0; i < pattern.rows(); ++i) {
    if (pattern.diagonal(i) == nullptr) return i;
    for (const auto [k, at] : pattern.row(i)) {
      if (k > i) break;
      T rest = values[at];
      for (const auto [j, other] : pattern.row(k)) {
        if (j < k) rest -= inRow[j] * conjugate(values[other]);
      }
      if (k == i && !(realPart(rest) > 0)) return i;
      inRow[k] = values[at] =
          k == i ? number<T>(std::sqrt(realPart(rest))) : rest / values[pattern.diagonal(k)->at];
    }
    for (const Pattern::Entry& entry : pattern.row(i)) inRow[entry.column] = T();
  }
  return pattern.rows();
}

enum class Step { Analysis, Lu, Cholesky };

void factor(Step step, Handle& handle, Sparse given, const PivotReport& report) {
  if (given.rows == 0) return;
  if (step == Step::Analysis) given.values = nullptr;
  HostTask task(handle);
  task.run([=, a = stage(task, given, {.values = Access::Update})] {
    const Pattern pattern(a);
    report.set(a, withPrecision(a.type, [&]<typename T>(T) {
                 if (step == Step::Analysis) return findMissingPivot(pattern);
                 return (step == Step::Lu ? factorLu<T>
                                          : factorCholesky<T>)(pattern, static_cast<T*>(a.values));
               }));
  });
}

void factor(Step step, Type type, Handle& handle, int m, int entries,
            const cusparseMatDescr* descriptor, const void* values, const int* starts,
            const int* columns, const PivotReport* report) {
  if (need(descriptor).kind != CUSPARSE_MATRIX_TYPE_GENERAL) {
    throw Status{CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED, "the matrix's type is not general"};
  }
  factor(step, handle,
         compressedRows(m, m, entries, starts, columns, descriptor->base, values, type),
         need(report));
}

/// The largest element of a - l u within the pattern.
template <typename T>
Real<T> measureResidual(const Pattern& pattern, const T* a, const T* factors) {
  Real<T> largest = 0;
  std::vector<T> product(pattern.rows());
  for (Index i = 0; i < pattern.rows(); ++i) {
    for (const auto [j, at] : pattern.row(i)) product[j] = j >= i ? factors[at] : T();
    for (const auto [k, at] : pattern.row(i)) {
      for (const auto [j, other] : pattern.row(k)) {
        if (k < i && j >= k) product[j] += factors[at] * factors[other];
      }
    }
    for (const auto [j, at] : pattern.row(i))
      largest = std::max(largest, magnitude(a[at] - product[j]));
  }
  return largest;
}

/// The iteration for incomplete LU is exact after one sweep, if that takes the rows in order.
/// `norms` gets the sweep's largest correction and residual.
void factorInOneSweep(Handle& handle, const Sparse& given, void* factors, int* sweeps,
                      void* norms) {
  require(need(sweeps) >= 1 && norms != nullptr, "no iteration is allowed, or the buffer is null");
  *sweeps = 1;
  HostTask task(handle);
  factors = task.stage(factors, given.entries * sizeOf(given.type), Access::Write);
  norms = task.stage(norms, 2 * sizeOf(realOf(given.type)), Access::Write);
  task.run([=, a = stage(task, given)] {
    withPrecision(a.type, [&]<typename T>(T) {
      const Pattern pattern(a);
      const auto* const values = static_cast<const T*>(a.values);
      T* const result = static_cast<T*>(factors);
      std::copy_n(values, a.entries, result);
      const bool isSingular = factorLu(pattern, result) < a.rows;
      Real<T> correction = 0;
      for (Index at = 0; at < a.entries; ++at)
        correction = std::max(correction, magnitude(result[at] - values[at]));
      static_cast<Real<T>*>(norms)[0] = correction;
      static_cast<Real<T>*>(norms)[1] =
          isSingular ? INFINITY : measureResidual(pattern, values, result);
    });
  });
}

void findZeroPivot(Handle& handle, const PivotReport* report, int* position) {
  require(position != nullptr, "the position is null");
  handle.synchronise();
  const int row = *need(report).row;
  if (handle.scalarsOnDevice) {
    handle.fetch(position, &row, sizeof row);
  } else {
    *position = row;
  }
  if (row >= 0) throw Status{CUSPARSE_STATUS_ZERO_PIVOT};
}

}  // namespace

#include "cusparse/triangles.inc"

namespace rocm {
#include "rocsparse/triangles.inc"
}  // namespace rocm

}  // namespace hipspire::math::sparse
