// What makes a new pattern: conversions, sorting and the product of two sparse matrices. They are
// host tasks of the stream.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "libraries/common/elements.h"
#include "libraries/sparse/pattern.h"
#include "libraries/sparse/rocm.h"

/// A product between its computation and its copy: a matrix compressed by rows, in host memory.
struct cusparseSpGEMMDescr {
  struct Product {
    std::vector<int64_t> starts, columns;
    std::shared_ptr<void> values;
  };
  std::shared_ptr<Product> product;
  std::function<int64_t()> countTerms;  ///< waits for the stream
};

namespace hipspire::math::sparse {
namespace {

using Product = cusparseSpGEMMDescr::Product;
constexpr Accesses kWriteAll{Access::Write, Access::Write, Access::Write};

Sparse transposed(const Sparse& a) { return applied(CUSPARSE_OPERATION_TRANSPOSE, a); }

Sparse coordinates(Index rows, Index columns, Index entries, const int* lines, const int* positions,
                   cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO) {
  Sparse a = compressedRows(rows, columns, entries, lines, positions, base);
  a.compressed = false;
  return a;
}

/// Fills the arrays of a matrix whose entries arrive line by line.
class Writer {
 public:
  explicit Writer(const Sparse& target) : target_(target) {
    if (target.compressed) target.lines.set(0, 0);
  }

  void add(Index position, const void* value) {
    require(at_ < target_.entries, "the matrix has more entries than its descriptor says");
    if (!target_.compressed) target_.lines.set(at_, line_);
    target_.positions.set(at_, position);
    if (target_.values != nullptr) std::memcpy(valueAt(target_, at_), value, sizeOf(target_.type));
    ++at_;
  }

  void endLine() {
    ++line_;
    if (target_.compressed) target_.lines.set(line_, at_);
  }

  static void* valueAt(const Sparse& a, Index at) {
    return a.values == nullptr ? nullptr : static_cast<char*>(a.values) + at * sizeOf(a.type);
  }

 private:
  Sparse target_;
  Index line_ = 0, at_ = 0;
};

/// Writes a matrix of any format as one that is compressed by rows.
void toRows(Handle& handle, const Sparse& given, void* values, int* starts, int* columns,
            cusparseIndexBase_t base) {
  HostTask task(handle);
  const Sparse source = stage(task, given);
  const Sparse target = stage(task,
                              compressedRows(given.rows, given.columns, given.entries, starts,
                                             columns, base, values, given.type),
                              kWriteAll);
  task.run([=] {
    const Pattern pattern(source);
    Writer writer(target);
    for (Index i = 0; i < source.rows; ++i, writer.endLine()) {
      for (const auto [j, at] : pattern.row(i)) writer.add(j, Writer::valueAt(source, at));
    }
  });
}

void rowsToColumns(Handle& handle, int m, int n, int entries, const void* values, const int* starts,
                   const int* columns, void* newValues, int* newStarts, int* rows, Type type,
                   cusparseAction_t action, cusparseIndexBase_t base) {
  if (action == CUSPARSE_ACTION_SYMBOLIC) values = newValues = nullptr;
  toRows(handle, transposed(compressedRows(m, n, entries, starts, columns, base, values, type)),
         newValues, newStarts, rows, base);
}

/// Between the starts of rows and the row of each entry.
void convertRows(bool compresses, Handle& handle, const int* given, int entries, int m, int* result,
                 cusparseIndexBase_t base) {
  const int *const starts = compresses ? result : given, *const rows = compresses ? given : result;
  HostTask task(handle);
  const Sparse packed = stage(task, compressedRows(m, 0, entries, starts, nullptr, base),
                              {compresses ? Access::Write : Access::Read});
  const Sparse listed = stage(task, coordinates(m, 0, entries, rows, nullptr, base),
                              {compresses ? Access::Read : Access::Write});
  task.run([=] {
    for (Index i = 0, at = 0; compresses && i <= m; ++i) {
      while (at < entries && listed.lines[at] < i) ++at;
      packed.lines.set(i, at);
    }
    for (Index at = 0; !compresses && at < entries; ++at)
      listed.lines.set(at, packed.lineOf(0, at));
  });
}

void makeIdentity(Handle& handle, int n, int* permutation) {
  require(n >= 0, "the size is negative");
  HostTask task(handle);
  task.run([n, staged = task.stage(permutation, n, Access::Write)] {
    std::iota(staged, staged + n, 0);
  });
}

/// By line and then by position. The permutation is sorted along, as if it were the values.
void sort(Handle& handle, Sparse a, int* permutation) {
  a.values = permutation;
  a.type = CUDA_R_32I;
  HostTask task(handle);
  a = stage(task, a, {Access::Update, Access::Update, Access::Update});
  task.run([staged = a] {
    Sparse a = staged;
    // NVIDIA's sort looks at neither size, and its own sample gives too small a one.
    for (Index at = 0; !a.compressed && at < a.entries; ++at) {
      a.rows = std::max(a.rows, a.coordinatesOf(0, at).row + 1);
      a.columns = std::max(a.columns, a.coordinatesOf(0, at).column + 1);
    }
    const Pattern pattern(a);
    std::vector<int> old(a.entries);
    if (a.values != nullptr) std::copy_n(static_cast<const int*>(a.values), a.entries, old.begin());
    Writer writer(a);
    for (Index i = 0; i < a.rows; ++i, writer.endLine()) {
      for (const auto [j, at] : pattern.row(i)) writer.add(j, &old[at]);
    }
  });
}

/// Calls `visit` for each element that is not zero, and `endLine` after each of the target's lines.
template <typename Visit, typename EndLine>
void forEachNonZero(const Matrix& dense, const Sparse& target, Visit visit, EndLine endLine) {
  const Matrix lines = target.byColumns ? dense.transposed() : dense;
  const Index length = target.byColumns ? target.rows : target.columns;
  withPrecision(dense.type, [&]<typename T>(T) {
    for (Index line = 0; line < target.lineCount(); ++line) {
      for (Index at = 0; at < length; ++at) {
        if (load<T>(lines.data, lines.type, lines.place(0, line, at)) == T()) continue;
        visit(at, lines.blockAt(line, at).start(0));
      }
      endLine(line);
    }
  });
}

void checkConversion(const Dense& source, const Sparse& target) {
  require(source.size.rows == target.rows && source.size.columns == target.columns,
          "the sizes of the operands do not agree");
  supported(source.matrix.type == target.type && isStandard(arithmeticOf(target.type)),
            "this mixture of data types");
}

Matrix stageSource(HostTask& task, const Dense& source, const Sparse& target) {
  checkConversion(source, target);
  return stage(task, source, Access::Read);
}

/// For the functions whose result, a number of entries, the caller needs at once.
void forbidCapture(const Handle& handle) {
  supported(!handle.isCapturing(), "a capture of this function");
}

/// Into Blocked-ELL, a conversion only fills the blocks that the caller has chosen.
bool hasGivenPattern(const Sparse& target) {
  const bool isGiven = target.groups.kind == Grouping::BlockedEll;
  supported(isGiven || target.groups.kind == Grouping::None, "a conversion to this format");
  return isGiven;
}

void countNonZeros(Handle& handle, const Dense& source, Sparse& target) {
  if (hasGivenPattern(target)) return;
  forbidCapture(handle);
  HostTask task(handle);
  const Matrix dense = stageSource(task, source, target);
  Indices starts = target.lines;
  starts.data = target.compressed
                    ? task.stage(starts.data, starts.bytes(target.lineCount() + 1), Access::Write)
                    : nullptr;
  const auto count = std::make_shared<Index>(0);
  task.run([=] {
    const auto endLine = [&](Index line) {
      if (starts.data != nullptr) starts.set(line + 1, *count);
    };
    endLine(-1);
    forEachNonZero(dense, target, [&](Index, const void*) { ++*count; }, endLine);
  });
  handle.synchronise();
  target.entries = *count;
}

void compress(Handle& handle, const Dense& source, const Sparse& target) {
  checkConversion(source, target);
  if (hasGivenPattern(target))
    return launch(handle.stream, EntryMap{EntryMap::Gather, target, source.matrix});
  HostTask task(handle);
  const Matrix dense = stageSource(task, source, target);
  task.run([dense, staged = stage(task, target, kWriteAll)] {
    Writer writer(staged);
    forEachNonZero(
        dense, staged, [&](Index at, const void* value) { writer.add(at, value); },
        [&](Index) { writer.endLine(); });
  });
}

/// Gustavson's method: each row of the product is summed in a dense array.
template <typename T>
void multiplyInto(Product& product, const Sparse& a, const Sparse& b) {
  const Pattern left(a), right(b);
  const auto values = std::make_shared<std::vector<T>>();
  std::vector<T> sums(b.columns);
  std::vector<Index> lastRow(b.columns, -1);
  product.starts = {0};
  for (Index i = 0; i < a.rows; ++i) {
    for (const auto [k, inA] : left.row(i)) {
      for (const auto [j, inB] : right.row(k)) {
        if (std::exchange(lastRow[j], i) != i) product.columns.push_back(j);
        if (a.values == nullptr) continue;
        sums[j] += conjugate(load<T>(a.values, a.type, inA), a.conjugated) *
                   conjugate(load<T>(b.values, b.type, inB), b.conjugated);
      }
    }
    const auto row = std::span(product.columns).subspan(product.starts.back());
    std::ranges::sort(row);
    for (const Index j : row) values->push_back(std::exchange(sums[j], T()));
    product.starts.push_back(std::ssize(product.columns));
  }
  product.values = {values, values->data()};
}

void estimateProduct(Handle& handle, const Sparse& a, const Sparse& b, cusparseSpGEMMDescr& state,
                     size_t* bytes) {
  require(a.columns == b.rows, "the sizes of the operands do not agree");
  askForNoBuffer(bytes);
  state.countTerms = [&handle, a, b] {
    forbidCapture(handle);
    HostTask task(handle);
    const auto count = std::make_shared<Index>(0);
    task.run([count, left = stage(task, a), right = stage(task, b)] {
      const Pattern columns(transposed(left)), rows(right);
      for (Index k = 0; k < rows.rows(); ++k) *count += columns.row(k).size() * rows.row(k).size();
    });
    handle.synchronise();
    return *count;
  };
}

void countTerms(const cusparseSpGEMMDescr& state, int64_t* count) {
  require(state.countTerms != nullptr, "the work is not estimated yet");
  need(count) = state.countTerms();
}

/// Without a buffer the call only asks for its size.
void computeProduct(Handle& handle, const Sparse& a, const Sparse& b, Sparse& c, Type arithmetic,
                    cusparseSpGEMMDescr& state, size_t* bytes, const void* buffer) {
  require(a.rows == c.rows && a.columns == b.rows && b.columns == c.columns,
          "the sizes of the operands do not agree");
  supported(c.compressed && !c.byColumns, "a product that is not compressed by rows");
  requireArithmetic(arithmetic, {a.type, b.type, c.type});
  if (buffer == nullptr) return askForNoBuffer(bytes);
  forbidCapture(handle);
  HostTask task(handle);
  state.product = std::make_shared<Product>();
  task.run([product = state.product, left = stage(task, a), right = stage(task, b)] {
    withPrecision(left.type, [&]<typename T>(T) { multiplyInto<T>(*product, left, right); });
  });
  handle.synchronise();
  c.entries = std::ssize(state.product->columns);
}

const std::shared_ptr<Product>& computed(const cusparseSpGEMMDescr* state) {
  require(need(state).product != nullptr, "the product is not computed yet");
  return state->product;
}

Sparse withoutValues(Sparse a) {
  a.values = nullptr;
  return a;
}

void writeProduct(Handle& handle, const Sparse& c, const std::shared_ptr<Product>& product) {
  require(c.entries == std::ssize(product->columns) && c.rows + 1 == std::ssize(product->starts),
          "the matrix is not that of the product");
  HostTask task(handle);
  task.run([product, staged = stage(task, c, kWriteAll)] {
    for (Index i = 0; i <= staged.rows; ++i) staged.lines.set(i, product->starts[i]);
    for (Index at = 0; at < staged.entries; ++at) staged.positions.set(at, product->columns[at]);
    if (staged.entries > 0 && staged.values != nullptr)
      std::memcpy(staged.values, product->values.get(), staged.entries * sizeOf(staged.type));
  });
}

/// With a beta that is not zero, c must have the product's pattern.
void copyProduct(Handle& handle, const void* alphaAt, const void* betaAt, const Sparse& c,
                 const std::shared_ptr<Product>& product) {
  const Type arithmetic = arithmeticOf(c.type);
  const Scalar alpha = handle.scalar(alphaAt, arithmetic), beta = handle.scalar(betaAt, arithmetic);
  const blas::ScratchMatrix unscaled(handle, {c.entries, 1}, arithmetic);
  Sparse target = c;
  target.values = unscaled.matrix().data;
  target.type = arithmetic;
  writeProduct(handle, target, product);
  const Matrix values = Matrix::vector(c.type, c.values, c.entries, 1);
  launch(handle.stream,
         blas::Combination{c.entries, 1, 1, alpha, beta, unscaled.matrix(), values, values});
}

/// For new values in a pattern that is known.
void repeatProduct(Handle& handle, const void* alpha, const Sparse& a, const Sparse& b,
                   const void* beta, Sparse c, Type arithmetic) {
  const Index known = c.entries;
  cusparseSpGEMMDescr state;
  computeProduct(handle, a, b, c, arithmetic, state, nullptr, &state);
  require(c.entries == known, "the product's pattern has changed");
  copyProduct(handle, alpha, beta, c, state.product);
}

}  // namespace

#include "cusparse/conversions.inc"

namespace rocm {
#include "rocsparse/conversions.inc"
}  // namespace rocm

}  // namespace hipspire::math::sparse
