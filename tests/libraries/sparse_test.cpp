// Sparse matrices, against their dense forms.
#include <cusparse.h>

#include <numeric>

#include "libraries/blas.h"

#define SPARSE(name, ...) EXPECT_OK(CALL_EITHER(cusparse, name, name, handle, __VA_ARGS__))

namespace hipspire::test {
namespace {

constexpr auto kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr auto kFromOne = CUSPARSE_INDEX_BASE_ONE;

/// The arrays of a matrix, whose indices count from 1.
struct Lists {
  Numbers starts{1}, lines, positions, values;

  explicit Lists(const Dense& a) {
    for (int i = 0; i < a.rows; ++i) {
      for (int j = 0; j < a.columns; ++j) {
        if (a(i, j) == 0.0) continue;
        lines.emplace_back(i + 1), positions.emplace_back(j + 1), values.push_back(a(i, j));
      }
      starts.emplace_back(values.size() + 1);
    }
  }
};

struct SparseMatrix {
  SparseMatrix(Type type, const Dense& a, cusparseFormat_t format = CUSPARSE_FORMAT_CSR,
               Type indexType = CUDA_R_32I)
      : lists(format == CUSPARSE_FORMAT_CSC ? a.after(1) : a),
        entries(static_cast<int>(lists.values.size())),
        lines(indexType, format == CUSPARSE_FORMAT_COO ? lists.lines : lists.starts),
        positions(indexType, lists.positions),
        values(type, lists.values) {
    const auto index = indexType == CUDA_R_32I ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;
    const auto compress = format == CUSPARSE_FORMAT_CSR ? cusparseCreateCsr : cusparseCreateCsc;
    EXPECT_OK(format == CUSPARSE_FORMAT_COO
                  ? cusparseCreateCoo(&descriptor, a.rows, a.columns, entries, lines, positions,
                                      values, index, kFromOne, type)
                  : compress(&descriptor, a.rows, a.columns, entries, lines, positions, values,
                             index, index, kFromOne, type));
  }
  ~SparseMatrix() { EXPECT_OK(cusparseDestroySpMat(descriptor)); }
  operator cusparseSpMatDescr_t() const { return descriptor; }

  void expectToBe(const Dense& a) const {
    const Lists expected(a);
    EXPECT_HOLDS(lines, expected.starts);
    EXPECT_HOLDS(positions, expected.positions);
    EXPECT_HOLDS(values, expected.values);
  }

  Lists lists;
  int entries;
  Array lines, positions, values;
  cusparseSpMatDescr_t descriptor = nullptr;
};

struct DenseMatrix {
  DenseMatrix(Type type, const Dense& a, bool byRows = false)
      : values(type, a.after(byRows ? 1 : 0).values) {
    EXPECT_OK(cusparseCreateDnMat(&matrix, a.rows, a.columns, byRows ? a.columns : a.rows, values,
                                  type, byRows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    EXPECT_OK(cusparseCreateDnVec(&vector, a.rows, values, type));
  }
  ~DenseMatrix() {
    EXPECT_OK(cusparseDestroyDnMat(matrix));
    EXPECT_OK(cusparseDestroyDnVec(vector));
  }

  Array values;
  cusparseDnMatDescr_t matrix = nullptr;
  cusparseDnVecDescr_t vector = nullptr;
};

class Sparse : public InEachPrecision {
 protected:
  Sparse() { EXPECT_OK(cusparseCreate(&handle)); }
  ~Sparse() override { EXPECT_OK(cusparseDestroy(handle)); }

  /// Keeps the diagonal, a third of the rest, and nothing else of row 2.
  static Dense thinned(const Dense& a) {
    return {a.rows, a.columns, [&](int i, int j) {
              return i == j || (i != 2 && (i * j + i + j) % 3 == 0) ? a(i, j) : 0;
            }};
  }
  /// Of the size that the last call asked for. It lasts until the end of the test.
  void* buffer() { return buffers.emplace_back(CUDA_R_8I, Numbers(bytes)); }

  static constexpr int m = 40, n = 33;
  cusparseHandle_t handle = nullptr;
  size_t bytes = 0;
  std::vector<Array> buffers;
  const Array zero = hostScalar(type, 0);
  const cusparseOperation_t adjoint =
      isComplex(type) ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : CUSPARSE_OPERATION_TRANSPOSE;
};
IN_EACH_PRECISION(Sparse);

TEST_P(Sparse, MultipliesInEachFormat) {
  const Dense a = thinned(random(m, n));
  for (const auto format : {CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC, CUSPARSE_FORMAT_COO}) {
    for (const auto op : {kPlain, adjoint}) {
      const SparseMatrix onA(type, a, format, op == kPlain ? CUDA_R_32I : CUDA_R_64I);
      const Dense used = a.after(op), x = random(used.columns), y = random(used.rows),
                  b = random(used.columns, 5);
      const DenseMatrix onX(type, x), onY(type, y), onB(type, b, true),
          onC(type, kUntouched * (used * b), true);
      EXPECT_OK(cusparseSpMV_bufferSize(handle, op, alphaAt, onA, onX.vector, betaAt, onY.vector,
                                        type, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
      EXPECT_OK(cusparseSpMV(handle, op, alphaAt, onA, onX.vector, betaAt, onY.vector, type,
                             CUSPARSE_SPMV_ALG_DEFAULT, buffer()));
      EXPECT_HOLDS(onY.values, (alpha * used * x + beta * y).values) << format << op;
      EXPECT_OK(cusparseSpMM_bufferSize(handle, op, kPlain, alphaAt, onA, onB.matrix, zero,
                                        onC.matrix, type, CUSPARSE_SPMM_ALG_DEFAULT, &bytes));
      EXPECT_OK(cusparseSpMM(handle, op, kPlain, alphaAt, onA, onB.matrix, zero, onC.matrix, type,
                             CUSPARSE_SPMM_ALG_DEFAULT, buffer()));
      EXPECT_HOLDS(onC.values, (alpha * used * b).after(1).values) << format << op;
    }
  }
}

TEST_P(Sparse, SamplesAProductAndMultipliesTwoSparseMatrices) {
  const Dense ones(m, n, [](int, int) { return 1.0; }), c = thinned(ones), left = random(m, 4),
                                                        right = random(4, n);
  const SparseMatrix onC(type, c);
  const DenseMatrix onLeft(type, left), onRight(type, right);
  EXPECT_OK(cusparseSDDMM_bufferSize(handle, kPlain, kPlain, alphaAt, onLeft.matrix, onRight.matrix,
                                     betaAt, onC, type, CUSPARSE_SDDMM_ALG_DEFAULT, &bytes));
  EXPECT_OK(cusparseSDDMM(handle, kPlain, kPlain, alphaAt, onLeft.matrix, onRight.matrix, betaAt,
                          onC, type, CUSPARSE_SDDMM_ALG_DEFAULT, buffer()));
  Numbers sampled = Lists(thinned(alpha * left * right + (beta + 99.0) * ones)).values;
  for (Number& value : sampled) value -= 99;
  EXPECT_HOLDS(onC.values, sampled);

  const Dense product = c * c.adjoint().within(1, 1);
  const SparseMatrix a(type, c), b(type, c.adjoint().within(1, 1)), arrays(type, 7.0 * product);
  cusparseSpMatDescr_t result = nullptr;
  cusparseSpGEMMDescr_t state = nullptr;
  EXPECT_OK(cusparseCreateCsr(&result, m, m, 0, arrays.lines, nullptr, nullptr, CUSPARSE_INDEX_32I,
                              CUSPARSE_INDEX_32I, kFromOne, type));
  EXPECT_OK(cusparseSpGEMM_createDescr(&state));
  for (const auto step : {cusparseSpGEMM_workEstimation, cusparseSpGEMM_compute}) {
    EXPECT_OK(step(handle, kPlain, kPlain, alphaAt, a, b, zero, result, type,
                   CUSPARSE_SPGEMM_DEFAULT, state, &bytes, nullptr));
    EXPECT_OK(step(handle, kPlain, kPlain, alphaAt, a, b, zero, result, type,
                   CUSPARSE_SPGEMM_DEFAULT, state, &bytes, buffer()));
  }
  int64_t rows = 0, columns = 0, entries = 0;
  EXPECT_OK(cusparseSpMatGetSize(result, &rows, &columns, &entries));
  ASSERT_EQ(entries, arrays.entries);
  int64_t terms = 0;
  EXPECT_OK(cusparseSpGEMM_getNumProducts(state, &terms));
  EXPECT_EQ(terms, std::reduce(product.values.begin(), product.values.end()).real());
  EXPECT_OK(cudaMemset(arrays.positions, 0, entries * sizeof(int)));
  EXPECT_OK(cusparseCsrSetPointers(result, arrays.lines, arrays.positions, arrays.values));
  EXPECT_OK(cusparseSpGEMM_copy(handle, kPlain, kPlain, alphaAt, a, b, zero, result, type,
                                CUSPARSE_SPGEMM_DEFAULT, state));
  arrays.expectToBe(alpha * product);
  EXPECT_OK(cusparseSpGEMM_destroyDescr(state));
  EXPECT_OK(cusparseDestroySpMat(result));
}

TEST_P(Sparse, SolvesWithOneTriangle) {
  const Dense a = thinned(regular(type, n)), x = random(n, 3);
  for (auto fill : {CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER}) {
    for (const auto op : {kPlain, adjoint}) {
      const SparseMatrix onA(type, a);
      EXPECT_OK(cusparseSpMatSetAttribute(onA, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
      const DenseMatrix b(type, a.triangle(fill == CUSPARSE_FILL_MODE_UPPER).after(op) * x),
          one(type, random(n)), all(type, random(n, 3));
      cusparseSpSVDescr_t vector = nullptr;
      EXPECT_OK(cusparseSpSV_createDescr(&vector));
      EXPECT_OK(cusparseSpSV_bufferSize(handle, op, alphaAt, onA, b.vector, one.vector, type,
                                        CUSPARSE_SPSV_ALG_DEFAULT, vector, &bytes));
      EXPECT_OK(cusparseSpSV_analysis(handle, op, alphaAt, onA, b.vector, one.vector, type,
                                      CUSPARSE_SPSV_ALG_DEFAULT, vector, buffer()));
      EXPECT_OK(cusparseSpSV_solve(handle, op, alphaAt, onA, b.vector, one.vector, type,
                                   CUSPARSE_SPSV_ALG_DEFAULT, vector));
      EXPECT_HOLDS(one.values, (alpha * Dense::from(x.values, n, 1, n)).values);
      EXPECT_OK(cusparseSpSV_destroyDescr(vector));
      cusparseSpSMDescr_t matrix = nullptr;
      EXPECT_OK(cusparseSpSM_createDescr(&matrix));
      EXPECT_OK(cusparseSpSM_bufferSize(handle, op, kPlain, alphaAt, onA, b.matrix, all.matrix,
                                        type, CUSPARSE_SPSM_ALG_DEFAULT, matrix, &bytes));
      EXPECT_OK(cusparseSpSM_analysis(handle, op, kPlain, alphaAt, onA, b.matrix, all.matrix, type,
                                      CUSPARSE_SPSM_ALG_DEFAULT, matrix, buffer()));
      EXPECT_OK(cusparseSpSM_solve(handle, op, kPlain, alphaAt, onA, b.matrix, all.matrix, type,
                                   CUSPARSE_SPSM_ALG_DEFAULT, matrix));
      EXPECT_HOLDS(all.values, (alpha * x).values);
      EXPECT_OK(cusparseSpSM_destroyDescr(matrix));
    }
  }
}

// A band has no fill-in, so its incomplete factors are exact.
TEST_P(Sparse, FactorsIncompletely) {
  const Dense lower =
      Dense(n, n, [&](int i, int j) { return i == j ? 2 : exact(type, 0.25, 0.5); }).within(2, 0);
  const Dense a = lower * lower.adjoint();
  const SparseMatrix lu(type, a), cholesky(type, a),
      singular(type, Dense(3, 3, [](int, int) { return 1.0; }));
  const auto policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;
  cusparseMatDescr_t general = nullptr;
  EXPECT_OK(cusparseCreateMatDescr(&general));
  EXPECT_OK(cusparseSetMatIndexBase(general, kFromOne));
  int size = 0, row = 0;
  for (const SparseMatrix* each : {&lu, &singular}) {
    const int order = each == &lu ? n : 3;
    csrilu02Info_t info = nullptr;
    EXPECT_OK(cusparseCreateCsrilu02Info(&info));
    SPARSE(csrilu02_bufferSize, order, each->entries, general, each->values, each->lines,
           each->positions, info, &size);
    void* const work = (bytes = size, buffer());
    SPARSE(csrilu02_analysis, order, each->entries, general, each->values, each->lines,
           each->positions, info, policy, work);
    SPARSE(csrilu02, order, each->entries, general, each->values, each->lines, each->positions,
           info, policy, work);
    EXPECT_EQ(cusparseXcsrilu02_zeroPivot(handle, info, &row),
              each == &lu ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT);
    EXPECT_EQ(row, each == &lu ? -1 : 2);
    EXPECT_OK(cusparseDestroyCsrilu02Info(info));
  }
  lu.expectToBe(0.5 * lower.within(n, -1) + 2.0 * lower.adjoint());

  csric02Info_t info = nullptr;
  EXPECT_OK(cusparseCreateCsric02Info(&info));
  SPARSE(csric02_bufferSize, n, cholesky.entries, general, cholesky.values, cholesky.lines,
         cholesky.positions, info, &size);
  void* const work = (bytes = size, buffer());
  SPARSE(csric02_analysis, n, cholesky.entries, general, cholesky.values, cholesky.lines,
         cholesky.positions, info, policy, work);
  SPARSE(csric02, n, cholesky.entries, general, cholesky.values, cholesky.lines, cholesky.positions,
         info, policy, work);
  cholesky.expectToBe(lower + a.within(-1, n));
  EXPECT_OK(cusparseDestroyCsric02Info(info));
  EXPECT_OK(cusparseDestroyMatDescr(general));
}

TEST_P(Sparse, ConvertsAndSorts) {
  const Dense a = thinned(random(m, n));
  const SparseMatrix rows(type, 2.0 * a), columns(type, 3.0 * a, CUSPARSE_FORMAT_CSC);
  const DenseMatrix source(type, a), target(type, random(m, n), true);
  EXPECT_OK(cudaMemset(rows.positions, 0, rows.entries * sizeof(int)));
  EXPECT_OK(cusparseDenseToSparse_bufferSize(handle, source.matrix, rows,
                                             CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes));
  void* const work = buffer();
  EXPECT_OK(cusparseDenseToSparse_analysis(handle, source.matrix, rows,
                                           CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, work));
  EXPECT_OK(cusparseDenseToSparse_convert(handle, source.matrix, rows,
                                          CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, work));
  rows.expectToBe(a);
  const auto transpose = [&](auto function, auto last) {
    EXPECT_OK(function(handle, m, n, rows.entries, rows.values, rows.lines, rows.positions,
                       columns.values, columns.lines, columns.positions, type,
                       CUSPARSE_ACTION_NUMERIC, kFromOne, CUSPARSE_CSR2CSC_ALG1, last));
  };
  transpose(cusparseCsr2cscEx2_bufferSize, &bytes);
  transpose(cusparseCsr2cscEx2, buffer());
  columns.expectToBe(a.after(1));
  EXPECT_OK(cusparseSparseToDense_bufferSize(handle, columns, target.matrix,
                                             CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes));
  EXPECT_OK(cusparseSparseToDense(handle, columns, target.matrix,
                                  CUSPARSE_SPARSETODENSE_ALG_DEFAULT, buffer()));
  EXPECT_HOLDS(target.values, a.after(1).values);

  const Array i = integers({3, 0, 3, 1}), j = integers({2, 1, 0, 1}),
              order = integers({9, 9, 9, 9}), starts = integers({9, 9, 9, 9, 9});
  EXPECT_OK(cusparseCreateIdentityPermutation(handle, 4, order));
  EXPECT_OK(cusparseXcoosort_bufferSizeExt(handle, 4, 3, 4, i, j, &bytes));
  EXPECT_OK(cusparseXcoosortByRow(handle, 4, 3, 4, i, j, order, buffer()));
  EXPECT_HOLDS(order, {1, 3, 2, 0});
  EXPECT_OK(cusparseXcoo2csr(handle, i, 4, 4, starts, CUSPARSE_INDEX_BASE_ZERO));
  EXPECT_HOLDS(starts, {0, 1, 2, 2, 4});
  EXPECT_OK(cusparseXcsr2coo(handle, starts, 4, 4, j, CUSPARSE_INDEX_BASE_ZERO));
  EXPECT_HOLDS(j, {0, 1, 3, 3});
}

TEST_P(Sparse, WorksOnVectors) {
  const Array indices = integers({1, 4}), values(type, {alpha, 2}), result = hostScalar(type, 0);
  const DenseMatrix y(type, Dense::from({1, 2, 3, 4}, 4, 1, 4));
  cusparseSpVecDescr_t x = nullptr;
  EXPECT_OK(cusparseCreateSpVec(&x, 4, 2, indices, values, CUSPARSE_INDEX_32I, kFromOne, type));
  EXPECT_OK(cusparseSpVV_bufferSize(handle, kPlain, x, y.vector, result, type, &bytes));
  EXPECT_OK(cusparseSpVV(handle, kPlain, x, y.vector, result, type, buffer()));
  EXPECT_HOLDS(result, {alpha + 8.0});
  EXPECT_OK(cusparseAxpby(handle, alphaAt, x, betaAt, y.vector));
  EXPECT_OK(cusparseGather(handle, y.vector, x));
  EXPECT_HOLDS(values, {alpha * alpha + beta, 2.0 * alpha + 4.0 * beta});
  EXPECT_OK(cusparseDestroySpVec(x));
}

TEST_P(Sparse, ReadsBlocksSlicesAndTheirPadding) {
  const Numbers v = random(8).values;
  const Dense a = Dense::from(
      {0, 0, v[4], v[6], 0, 0, v[5], v[7], v[0], v[2], 0, 0, v[1], v[3], 0, 0}, 4, 4, 4);
  const Dense x = random(4), b = random(4, 4);
  const auto index = CUSPARSE_INDEX_32I;
  const auto base = CUSPARSE_INDEX_BASE_ZERO;
  const Array values(type, v), blockStarts = integers({0, 1, 2}), blockColumns = integers({1, 0});
  const Array sliceStarts = integers({0, 6, 10}),
              sliceColumns = integers({2, 2, 3, 3, -1, -1, 0, 0, 1, 1}),
              sliceValues(type, {v[0], v[2], v[1], v[3], 0, 0, v[4], v[6], v[5], v[7]});
  cusparseSpMatDescr_t blocks = nullptr, slices = nullptr, ell = nullptr;
  EXPECT_OK(cusparseCreateSlicedEll(&slices, 4, 4, 8, 10, 2, sliceStarts, sliceColumns, sliceValues,
                                    index, index, base, type));
  const DenseMatrix onX(type, x), onY(type, x), onA(type, a), onB(type, b);
  EXPECT_OK(cusparseSpMV_bufferSize(handle, kPlain, alphaAt, slices, onX.vector, betaAt, onY.vector,
                                    type, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  EXPECT_OK(cusparseSpMV(handle, kPlain, alphaAt, slices, onX.vector, betaAt, onY.vector, type,
                         CUSPARSE_SPMV_ALG_DEFAULT, buffer()));
  EXPECT_HOLDS(onY.values, (alpha * a * x + beta * x).values);

  const Array gathered(type, Numbers(8));
  EXPECT_OK(cusparseCreateBlockedEll(&ell, 4, 4, 2, 2, blockColumns, gathered, index, base, type));
  const DenseMatrix byRows(type, a, true);
  const auto plainly = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
  EXPECT_OK(cusparseDenseToSparse_bufferSize(handle, byRows.matrix, ell, plainly, &bytes));
  void* const conversion = buffer();
  EXPECT_OK(cusparseDenseToSparse_analysis(handle, byRows.matrix, ell, plainly, conversion));
  EXPECT_OK(cusparseDenseToSparse_convert(handle, byRows.matrix, ell, plainly, conversion));
  EXPECT_HOLDS(gathered, v);

  if (!isComplex(type)) {
    EXPECT_OK(cusparseCreateBsr(&blocks, 2, 2, 2, 2, 2, blockStarts, blockColumns, values, index,
                                index, base, type, CUSPARSE_ORDER_ROW));
    const auto how = CUSPARSE_SDDMM_ALG_DEFAULT;
    EXPECT_OK(cusparseSDDMM_bufferSize(handle, kPlain, kPlain, alphaAt, onB.matrix, onA.matrix,
                                       zero, blocks, type, how, &bytes));
    EXPECT_OK(cusparseSDDMM(handle, kPlain, kPlain, alphaAt, onB.matrix, onA.matrix, zero, blocks,
                            type, how, buffer()));
    const Dense c = alpha * b * a;
    EXPECT_HOLDS(values, {c(0, 2), c(0, 3), c(1, 2), c(1, 3), c(2, 0), c(2, 1), c(3, 0), c(3, 1)});
    EXPECT_OK(cusparseDestroySpMat(blocks));
  }
  EXPECT_OK(cusparseDestroySpMat(slices));
  EXPECT_OK(cusparseDestroySpMat(ell));
}

TEST_P(Sparse, TheStartsOfRowsDecideHowManyEntriesThereAre) {
  const Array starts = integers({0, 1, 2}), columns = integers({0, 1, 999}),
              values(type, {2, 3, 4});
  cusparseSpMatDescr_t a = nullptr;
  EXPECT_OK(cusparseCreateCsr(&a, 2, 2, 3, starts, columns, values, CUSPARSE_INDEX_32I,
                              CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type));
  const DenseMatrix dense(type, random(2, 2));
  const auto plainly = CUSPARSE_SPARSETODENSE_ALG_DEFAULT;
  EXPECT_OK(cusparseSparseToDense_bufferSize(handle, a, dense.matrix, plainly, &bytes));
  EXPECT_OK(cusparseSparseToDense(handle, a, dense.matrix, plainly, buffer()));
  EXPECT_HOLDS(dense.values, {2, 0, 0, 3});
  EXPECT_OK(cusparseDestroySpMat(a));
}

TEST_P(Sparse, SolvesBandedSystems) {
  const Dense full = regular(type, n), x = random(n, 2);
  const auto diagonal = [&](int offset, int copies) {
    return Array(type, Dense(copies, n, [&](int, int i) {
                         return i + offset >= 0 && i + offset < n ? full(i, i + offset) : 0;
                       }).values);
  };
  const Array lower = diagonal(-1, 1), middle = diagonal(0, 1), upper = diagonal(1, 1);
  const Array sides(type, (full.within(1, 1) * x).withLd(n + 1));
  SPARSE(gtsv2_bufferSizeExt, n, 2, lower, middle, upper, sides, n + 1, &bytes);
  SPARSE(gtsv2, n, 2, lower, middle, upper, sides, n + 1, buffer());
  EXPECT_HOLDS(sides, x.withLd(n + 1));

  const Array five[] = {diagonal(-2, 2), diagonal(-1, 2), diagonal(0, 2), diagonal(1, 2),
                        diagonal(2, 2)};
  const Array interleaved(type, (full.within(2, 2) * x).after(1).values);
  SPARSE(gpsvInterleavedBatch_bufferSizeExt, 0, n, five[0], five[1], five[2], five[3], five[4],
         interleaved, 2, &bytes);
  SPARSE(gpsvInterleavedBatch, 0, n, five[0], five[1], five[2], five[3], five[4], interleaved, 2,
         buffer());
  EXPECT_HOLDS(interleaved, x.after(1).values);
}

}  // namespace
}  // namespace hipspire::test
