// cuSPARSE's handle and descriptors.
#pragma once

#include <atomic>

#include "libraries/blas/operations.h"
#include "libraries/sparse/kernels.h"

#include <hipspire/math/cusparse_types.h>

struct cusparseContext : hipspire::math::Context {
  cusparseContext();

  bool isGpu;
};

struct cusparseMatDescr {
  cusparseMatrixType_t kind = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

struct cusparseSpMatDescr : hipspire::math::sparse::Sparse {
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
};

/// A matrix of one column.
struct cusparseSpVecDescr : hipspire::math::sparse::Sparse {};

struct cusparseDnMatDescr {
  hipspire::math::blas::Size size;
  hipspire::math::blas::Matrix matrix;
  cusparseOrder_t order = CUSPARSE_ORDER_COL;
};

struct cusparseDnVecDescr : cusparseDnMatDescr {};

namespace hipspire::math::sparse {

using Handle = cusparseContext;
using Dense = cusparseDnMatDescr;
using Operation = cusparseOperation_t;
using blas::Size;

/// The first row whose pivot is missing or zero, as the caller counts; or -1.
struct PivotReport {
  std::shared_ptr<std::atomic<int>> row = std::make_shared<std::atomic<int>>(-1);

  /// `bad` is the number of rows if there is none. With blocks, their rows are counted.
  void set(const Sparse& a, Index bad) const {
    *row = bad == a.rows ? -1 : static_cast<int>(bad / a.groups.height) + a.lines.base;
  }
};

inline Handle& use(cusparseHandle_t handle) {
  if (handle == nullptr) throw Status{CUSPARSE_STATUS_NOT_INITIALIZED, "the handle is null"};
  return *handle;
}

// These check their arguments.
Sparse describe(cusparseFormat_t format, Index rows, Index columns, Index entries,
                const void* lines, const void* positions, const void* values,
                cusparseIndexType_t linesType, cusparseIndexType_t positionsType,
                cusparseIndexBase_t base, Type type);
Sparse describeBlockRows(Index rows, Index columns, Index blocks, Index height, Index width,
                         const void* starts, const void* positions, const void* values,
                         cusparseIndexType_t startsType, cusparseIndexType_t positionsType,
                         cusparseIndexBase_t base, Type type, cusparseOrder_t order);
Sparse describeEll(Index rows, Index columns, Index rowLength, const void* positions,
                   const void* values, cusparseIndexType_t indexType, cusparseIndexBase_t base,
                   Type type);
Dense describeDense(Index rows, Index columns, Index ld, const void* values, Type type,
                    cusparseOrder_t order);

Sparse applied(Operation operation, Sparse matrix);
Dense applied(Operation operation, Dense matrix);

inline Dense denseColumns(Type type, Index rows, Index columns, const void* values, Index ld) {
  return describeDense(rows, columns, ld, values, type, CUSPARSE_ORDER_COL);
}
inline Dense denseVector(Type type, Index size, const void* values) {
  return denseColumns(type, size, 1, values, size);
}
/// The matrix that has this size after the operation.
inline Dense operand(Type type, Operation operation, Index rows, Index columns, const void* values,
                     Index ld) {
  if (operation != CUSPARSE_OPERATION_NON_TRANSPOSE) std::swap(rows, columns);
  return applied(operation, denseColumns(type, rows, columns, values, ld));
}

/// The older functions' matrices, with 32-bit indices.
Sparse compressedRows(Index rows, Index columns, Index entries, const int* starts,
                      const int* positions, cusparseIndexBase_t base, const void* values = nullptr,
                      Type type = CUDA_R_32F);

/// Temporary memory comes from the handle's pool. Some programs take a size of zero for a failure.
template <typename Count>
void askForNoBuffer(Count* bytes) {
  need(bytes) = 8;
}

/// Throws NotSupported unless all the types are computed in `arithmetic`.
void requireArithmetic(Type arithmetic, std::initializer_list<Type> types);

}  // namespace hipspire::math::sparse
