#include "libraries/sparse/pattern.h"

#include <algorithm>
#include <numeric>

namespace hipspire::math::sparse {
namespace {

template <typename Visit>
void forEachEntry(const Sparse& a, Visit visit) {
  Index line = 0;
  for (Index at = 0; at < a.entries; ++at) {
    while (a.compressed && line < a.lineCount() && a.lines[line + 1] <= at) ++line;
    if (a.compressed && line == a.lineCount()) return;  // the count of entries was too high
    const auto [row, column] = !a.compressed ? a.coordinatesOf(0, at)
                               : a.byColumns ? Coordinates{a.positions[at], line}
                                             : Coordinates{line, a.positions[at]};
    if (a.groups.kind != Grouping::None && std::min(row, column) < 0) continue;
    require(row >= 0 && row < a.rows && column >= 0 && column < a.columns,
            "an index of a sparse matrix is out of range");
    visit(row, Pattern::Entry{column, at});
  }
}

}  // namespace

Sparse stage(HostTask& task, Sparse a, Accesses accesses) {
  a.lines.data = task.stage(a.lines.data, a.lines.bytes(a.linesStored()), accesses.lines);
  a.positions.data =
      task.stage(a.positions.data, a.positions.bytes(a.positionsStored()), accesses.positions);
  a.values = task.stage(a.values, a.entries * sizeOf(a.type), accesses.values);
  return a;
}

Matrix stage(HostTask& task, const Dense& dense, Access access) {
  const Index rows = dense.size.rows, columns = dense.size.columns;
  Matrix stored = dense.matrix;
  stored.conjugated = false;
  const Matrix staged =
      stored.rowStride == 1
          ? blas::stage(task, stored, {rows, columns}, access)
          : blas::stage(task, stored.transposed(), {columns, rows}, access).transposed();
  return staged.conjugate(dense.matrix.conjugated);
}

Triangle stage(HostTask& task, Operation operation, const cusparseSpMatDescr& a) {
  return {stage(task, applied(operation, a)),
          (a.fill == CUSPARSE_FILL_MODE_LOWER) == (operation == CUSPARSE_OPERATION_NON_TRANSPOSE),
          a.diagonal == CUSPARSE_DIAG_TYPE_UNIT};
}

void checkSystem(const Sparse& a, const Dense& b, const Dense& x, Type type) {
  require(a.rows == a.columns && b.size.rows == a.rows && x.size.rows == a.rows &&
              b.size.columns == x.size.columns,
          "the sizes of the operands do not agree");
  supported(isStandard(type) && a.type == type && b.matrix.type == type && x.matrix.type == type,
            "this mixture of data types");
}

Pattern::Pattern(const Sparse& matrix) : starts_(matrix.rows + 1), entries_(matrix.entries) {
  forEachEntry(matrix, [&](Index row, Entry) { ++starts_[row + 1]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<Index> next = starts_;
  forEachEntry(matrix, [&](Index row, Entry entry) { entries_[next[row]++] = entry; });
  for (Index i = 0; i < matrix.rows; ++i) {
    const std::span own(entries_.data() + starts_[i], entries_.data() + starts_[i + 1]);
    if (!std::ranges::is_sorted(own, {}, &Entry::column))
      std::ranges::stable_sort(own, {}, &Entry::column);
  }
}

const Pattern::Entry* Pattern::diagonal(Index i) const {
  const auto found = std::ranges::lower_bound(row(i), i, {}, &Entry::column);
  return found != row(i).end() && found->column == i ? &*found : nullptr;
}

}  // namespace hipspire::math::sparse
