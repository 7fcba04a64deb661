// rocSPARSE's arguments as cuSPARSE's. The handle and the descriptors are the same under both
// names.
#pragma once

#include <hipspire/math/rocsparse_types.h>

#include "libraries/sparse/descriptors.h"

struct rocsparseMatInfo {
  hipspire::math::sparse::PivotReport solve, lu, cholesky;
};

namespace hipspire::math::sparse::rocm {

inline Operation same(rocsparse_operation operation) {
  require(
      operation >= rocsparse_operation_none && operation <= rocsparse_operation_conjugate_transpose,
      "there is no such operation");
  return static_cast<Operation>(operation - rocsparse_operation_none);
}
inline auto same(rocsparse_index_base base) { return static_cast<cusparseIndexBase_t>(base); }
inline auto same(rocsparse_indextype type) { return static_cast<cusparseIndexType_t>(type); }
inline auto same(rocsparse_order order) {
  return order == rocsparse_order_row ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
}
inline auto same(rocsparse_direction direction) {
  return direction == rocsparse_direction_row ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
}
inline Type same(rocsparse_datatype type) {
  if (type == rocsparse_datatype_f32_r) return CUDA_R_32F;
  if (type == rocsparse_datatype_f64_r) return CUDA_R_64F;
  if (type == rocsparse_datatype_f32_c) return CUDA_C_32F;
  supported(type == rocsparse_datatype_f64_c, "an integer element");
  return CUDA_C_64F;
}

/// The generic functions have three stages, of which the second has nothing to prepare here.
inline bool computes(int stage, size_t* bufferBytes) {
  require(stage >= rocsparse_spmv_stage_buffer_size && stage <= rocsparse_spmv_stage_compute,
          "there is no such stage");
  if (stage == rocsparse_spmv_stage_buffer_size) askForNoBuffer(bufferBytes);
  return stage == rocsparse_spmv_stage_compute;
}

inline const cusparseMatDescr& general(const cusparseMatDescr* descriptor) {
  supported(need(descriptor).kind == CUSPARSE_MATRIX_TYPE_GENERAL ||
                descriptor->kind == CUSPARSE_MATRIX_TYPE_TRIANGULAR,
            "a symmetric or Hermitian type of matrix");
  return *descriptor;
}

inline cusparseSpMatDescr csr(Type type, const cusparseMatDescr* descriptor, Index rows,
                              Index columns, Index entries, const void* values, const int* starts,
                              const int* positions) {
  const cusparseMatDescr& given = general(descriptor);
  return {compressedRows(rows, columns, entries, starts, positions, given.base, values, type),
          given.fill, given.diagonal};
}

inline cusparseSpMatDescr bsr(Type type, const cusparseMatDescr* descriptor,
                              rocsparse_direction direction, Index rows, Index columns,
                              Index blocks, Index height, Index width, const void* values,
                              const int* starts, const int* positions) {
  const cusparseMatDescr& given = general(descriptor);
  return {
      describeBlockRows(rows, columns, blocks, height, width, starts, positions, values,
                        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, given.base, type, same(direction)),
      given.fill, given.diagonal};
}

/// A sparse vector, as a matrix of one row.
inline Sparse sparseRow(Type type, Index size, Index entries, const void* values,
                        const int* positions, rocsparse_index_base base) {
  return describe(CUSPARSE_FORMAT_COO, 1, size, entries, nullptr, positions, values,
                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, same(base), type);
}

/// For the functions that are not told. It waits for the stream.
inline Index countEntries(const Handle& handle, const cusparseMatDescr* descriptor,
                          const int* starts, Index rows) {
  if (rows <= 0) return 0;
  int end = 0;
  handle.fetch(&end, &need(starts) + rows, sizeof end);
  return end - need(descriptor).base;
}

}  // namespace hipspire::math::sparse::rocm
