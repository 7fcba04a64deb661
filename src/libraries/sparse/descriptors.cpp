#include "libraries/sparse/descriptors.h"

#include <algorithm>

#include "libraries/sparse/rocm.h"

cusparseContext::cusparseContext() {
  // Only a CPU says that it is part of the host and reaches all of the host's memory.
  int device = 0, integrated = 0, reachesHost = 0;
  hipspire::math::check(hipGetDevice(&device));
  hipspire::math::check(hipDeviceGetAttribute(&integrated, hipDeviceAttributeIntegrated, device));
  hipspire::math::check(
      hipDeviceGetAttribute(&reachesHost, hipDeviceAttributePageableMemoryAccess, device));
  isGpu = integrated == 0 || reachesHost == 0;
}

namespace hipspire::math::sparse {
namespace {

/// For the enums that have the two values 0 and 1.
template <typename Enum>
Enum oneOfTwo(Enum value) {
  require(value == 0 || value == 1, "an enum has no such value");
  return value;
}

bool transposes(Operation operation) {
  require(operation <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, "there is no such operation");
  return operation != CUSPARSE_OPERATION_NON_TRANSPOSE;
}

Indices indicesOf(const void* data, cusparseIndexType_t type, cusparseIndexBase_t base) {
  supported(type == CUSPARSE_INDEX_32I || type == CUSPARSE_INDEX_64I, "this type of index");
  return {const_cast<void*>(data), type == CUSPARSE_INDEX_64I, oneOfTwo(base) == 1 ? 1 : 0};
}

Sparse describeVector(Index size, Index entries, const void* indices, const void* values,
                      cusparseIndexType_t indexType, cusparseIndexBase_t base, Type type) {
  require(entries <= size, "there are more entries than elements");
  return describe(CUSPARSE_FORMAT_CSC, size, 1, entries, nullptr, indices, values, indexType,
                  indexType, base, type);
}

Sparse describeBlockedEll(Index rows, Index columns, Index side, Index rowLength,
                          const void* positions, const void* values, cusparseIndexType_t indexType,
                          cusparseIndexBase_t base, Type type) {
  require(side > 0 && rows % side == 0 && columns % side == 0 && rowLength % side == 0,
          "a size is no multiple of the block's");
  Sparse a = describe(CUSPARSE_FORMAT_BLOCKED_ELL, rows, columns, rows * rowLength, nullptr,
                      positions, values, indexType, indexType, base, type);
  a.groups = {Grouping::BlockedEll, side, side, rowLength, a.entries};
  return a;
}

Sparse describeSlicedEll(Index rows, Index columns, Index entries, Index stored, Index height,
                         const void* starts, const void* positions, const void* values,
                         cusparseIndexType_t startsType, cusparseIndexType_t positionsType,
                         cusparseIndexBase_t base, Type type) {
  require(height > 0 && entries >= 0 && entries <= stored, "a size is out of range");
  Sparse a = describe(CUSPARSE_FORMAT_SLICED_ELLPACK, rows, columns, stored, starts, positions,
                      values, startsType, positionsType, base, type);
  a.groups = {Grouping::SlicedEll, height, 1, 0, entries};
  return a;
}

template <typename Descriptor, typename Content>
void create(Descriptor** descriptor, const Content& content) {
  Descriptor*& created = need(descriptor);
  created = new Descriptor{content};
}

cusparseFormat_t formatOf(const Sparse& a) {
  constexpr cusparseFormat_t kByGrouping[] = {CUSPARSE_FORMAT_COO, CUSPARSE_FORMAT_BSR,
                                              CUSPARSE_FORMAT_BLOCKED_ELL,
                                              CUSPARSE_FORMAT_SLICED_ELLPACK};
  supported(a.groups.kind != Grouping::Ell, "rocSPARSE's ELL format");
  if (!a.compressed) return kByGrouping[a.groups.kind];
  return a.byColumns ? CUSPARSE_FORMAT_CSC : CUSPARSE_FORMAT_CSR;
}

template <typename Matrix>
Matrix& inFormat(cusparseFormat_t format, Matrix* a) {
  require(formatOf(need(a)) == format, "the matrix has another format");
  return *a;
}

template <typename Out, typename Value>
void give(Out* out, Value value) {
  need(out) = static_cast<Out>(value);
}

cusparseIndexType_t typeOf(const Indices& indices) {
  return indices.wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
}

void getSize(const Sparse& a, int64_t* rows, int64_t* columns, int64_t* entries) {
  const bool countsBlocks = a.groups.kind == Grouping::BlockRows;
  give(rows, countsBlocks ? a.rows / a.groups.height : a.rows);
  give(columns, countsBlocks ? a.columns / a.groups.width : a.columns);
  give(entries, a.groups.kind == Grouping::None ? a.entries : a.groups.reportedEntries);
}

void getBlockedEll(const Sparse& a, int64_t* rows, int64_t* columns, int64_t* side,
                   int64_t* rowLength) {
  give(rows, a.rows), give(columns, a.columns);
  give(side, a.groups.height), give(rowLength, a.groups.rowLength);
}

template <typename Address>
void getEntries(const Sparse& a, Address* positions, Address* values,
                cusparseIndexType_t* indexType, cusparseIndexBase_t* base, Type* type) {
  give(positions, a.positions.data), give(values, a.values), give(indexType, typeOf(a.positions));
  give(base, a.positions.base), give(type, a.type);
}

template <typename Address>
void getMatrix(const Sparse& a, int64_t* rows, int64_t* columns, int64_t* entries, Address* lines,
               Address* positions, Address* values, cusparseIndexType_t* linesType,
               cusparseIndexType_t* positionsType, cusparseIndexBase_t* base, Type* type) {
  getSize(a, rows, columns, entries);
  give(lines, a.lines.data), give(linesType, typeOf(a.lines));
  getEntries(a, positions, values, positionsType, base, type);
}

template <typename Address>
void getDense(const Dense& a, int64_t* rows, Address* values, Type* type) {
  give(rows, a.size.rows), give(values, a.matrix.data), give(type, a.matrix.type);
}

void getShape(const Dense& a, int64_t* columns, int64_t* ld, cusparseOrder_t* order) {
  give(columns, a.size.columns), give(order, a.order);
  give(ld, a.order == CUSPARSE_ORDER_ROW ? a.matrix.rowStride : a.matrix.columnStride);
}

void setArrays(Sparse& a, void* lines, void* positions, void* values) {
  a.lines.data = lines, a.positions.data = positions, a.values = values;
}

void setBatch(Sparse& a, Index batches, Index linesStride, Index entriesStride) {
  require(batches > 0 && linesStride >= 0 && entriesStride >= 0, "the batch is out of range");
  a.batches = batches;
  a.linesBatchStride = batches > 1 ? linesStride : 0;
  a.entriesBatchStride = batches > 1 ? entriesStride : 0;
}

void setBatch(Dense& a, Index batches, Index stride) {
  require(batches > 0 && stride >= 0, "the batch is out of range");
  a.size.batches = batches;
  a.matrix.batchStride = batches > 1 ? stride : 0;
}

bool isFillMode(cusparseSpMatAttribute_t attribute, size_t bytes) {
  require(bytes == sizeof(int), "the attribute has another size");
  return oneOfTwo(attribute) == CUSPARSE_SPMAT_FILL_MODE;
}

void setAttribute(cusparseSpMatDescr* a, cusparseSpMatAttribute_t attribute, const void* data,
                  size_t bytes) {
  const bool isFill = isFillMode(attribute, bytes);
  const int value = oneOfTwo(need(static_cast<const int*>(data)));
  isFill ? give(&need(a).fill, value) : give(&need(a).diagonal, value);
}

void getAttribute(const cusparseSpMatDescr* a, cusparseSpMatAttribute_t attribute, void* data,
                  size_t bytes) {
  auto* const value = static_cast<int*>(data);
  isFillMode(attribute, bytes) ? give(value, need(a).fill) : give(value, need(a).diagonal);
}

}  // namespace

Sparse describe(cusparseFormat_t format, Index rows, Index columns, Index entries,
                const void* lines, const void* positions, const void* values,
                cusparseIndexType_t linesType, cusparseIndexType_t positionsType,
                cusparseIndexBase_t base, Type type) {
  require(std::min({rows, columns, entries}) >= 0, "a size is negative");
  return {.rows = rows,
          .columns = columns,
          .entries = entries,
          .lines = indicesOf(lines, linesType, base),
          .positions = indicesOf(positions, positionsType, base),
          .values = const_cast<void*>(values),
          .type = type,
          .compressed = format == CUSPARSE_FORMAT_CSR || format == CUSPARSE_FORMAT_CSC,
          .byColumns = format == CUSPARSE_FORMAT_CSC};
}

Sparse describeBlockRows(Index rows, Index columns, Index blocks, Index height, Index width,
                         const void* starts, const void* positions, const void* values,
                         cusparseIndexType_t startsType, cusparseIndexType_t positionsType,
                         cusparseIndexBase_t base, Type type, cusparseOrder_t order) {
  require(height > 0 && width > 0, "a block is empty");
  Sparse a = describe(CUSPARSE_FORMAT_BSR, rows * height, columns * width, blocks * height * width,
                      starts, positions, values, startsType, positionsType, base, type);
  a.groups = {Grouping::BlockRows, height, width, 0, blocks, order == CUSPARSE_ORDER_ROW};
  return a;
}

Sparse describeEll(Index rows, Index columns, Index rowLength, const void* positions,
                   const void* values, cusparseIndexType_t indexType, cusparseIndexBase_t base,
                   Type type) {
  Sparse a = describe(CUSPARSE_FORMAT_COO, rows, columns, rows * rowLength, nullptr, positions,
                      values, indexType, indexType, base, type);
  a.groups = {Grouping::Ell, 1, 1, rowLength, a.entries};
  return a;
}

Dense describeDense(Index rows, Index columns, Index ld, const void* values, Type type,
                    cusparseOrder_t order) {
  const bool byRows = order == CUSPARSE_ORDER_ROW;
  require(byRows || order == CUSPARSE_ORDER_COL, "there is no such order");
  require(std::min(rows, columns) >= 0 && ld >= (byRows ? columns : rows),
          "a size is out of range");
  const Matrix stored = Matrix::columns(type, values, ld);
  return {{rows, columns}, byRows ? stored.transposed() : stored, order};
}

Sparse applied(Operation operation, Sparse matrix) {
  if (!transposes(operation)) return matrix;
  std::swap(matrix.rows, matrix.columns);
  matrix.byColumns = !matrix.byColumns;
  matrix.conjugated = operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE && isComplex(matrix.type);
  return matrix;
}

Dense applied(Operation operation, Dense matrix) {
  if (!transposes(operation)) return matrix;
  std::swap(matrix.size.rows, matrix.size.columns);
  matrix.matrix =
      matrix.matrix.transposed().conjugate(operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  return matrix;
}

Sparse compressedRows(Index rows, Index columns, Index entries, const int* starts,
                      const int* positions, cusparseIndexBase_t base, const void* values,
                      Type type) {
  return describe(CUSPARSE_FORMAT_CSR, rows, columns, entries, starts, positions, values,
                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, base, type);
}

void requireArithmetic(Type arithmetic, std::initializer_list<Type> types) {
  const auto fits = [&](Type type) { return arithmeticOf(type) == arithmetic; };
  supported(isStandard(arithmetic) && std::ranges::all_of(types, fits),
            "this mixture of data types");
}

#include "cusparse/descriptors.inc"

namespace rocm {
#include "rocsparse/descriptors.inc"
}  // namespace rocm

}  // namespace hipspire::math::sparse
