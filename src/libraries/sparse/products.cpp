// The operations that are kernels on every device.
#include <algorithm>
#include <bit>
#include <climits>

#include "libraries/sparse/descriptors.h"
#include "libraries/sparse/rocm.h"

namespace hipspire::math::sparse {
namespace {

void requireAgreement(bool agree) { require(agree, "the sizes of the operands do not agree"); }

bool serves(Index own, Index batches) { return own == 1 || own == batches; }

/// target = alpha source + beta target
void accumulate(const Context& context, const Dense& target, Scalar alpha, const Matrix& source,
                Scalar beta) {
  const auto [rows, columns, batches] = target.size;
  launch(context.stream, blas::Combination{rows, columns, batches, alpha, beta, source,
                                           target.matrix, target.matrix});
}

/// A few entries for each thread.
int threadsPerRow(const Handle& handle, const Sparse& a, const Dense& b, const Dense& c) {
  const bool isPlainVector = c.size.columns * c.size.batches == 1 && isStandard(a.type) &&
                             b.matrix.type == a.type && b.matrix.rowStride == 1 && !a.conjugated &&
                             !b.matrix.conjugated;
  if (!handle.isGpu || !isPlainVector || a.rows == 0) return 1;
  return static_cast<int>(
      std::bit_floor<uint64_t>(std::clamp<Index>(a.entries / a.rows / 2, 2, 32)));
}

void multiply(Handle& handle, const void* alphaAt, const Sparse& a, const Dense& b,
              const void* betaAt, const Dense& c, Type arithmetic) {
  const auto [rows, columns, batches] = c.size;
  requireAgreement(a.rows == rows && a.columns == b.size.rows && b.size.columns == columns &&
                   serves(a.batches, batches) && serves(b.size.batches, batches));
  requireArithmetic(arithmetic, {a.type, b.matrix.type, c.matrix.type});
  const Scalar alpha = handle.scalar(alphaAt, arithmetic), beta = handle.scalar(betaAt, arithmetic);
  if (a.entries == 0) return accumulate(handle, c, {}, {}, beta);
  if (a.compressed && !a.byColumns) {
    return launch(handle.stream, RowProduct{columns, batches, alpha, beta, a, b.matrix, c.matrix,
                                            threadsPerRow(handle, a, b, c)});
  }
  const blas::ScratchMatrix product(handle, c.size, arithmetic);
  accumulate(handle, {c.size, product.matrix()}, {}, {}, {});
  launch(handle.stream, EntryProduct{columns, batches, a, b.matrix, product.matrix()});
  accumulate(handle, c, alpha, product.matrix(), beta);
}

void multiplyColumns(Handle& handle, const void* alpha, const Sparse& a, Operation operation,
                     Index columns, const void* b, Index ldb, const void* beta, void* c,
                     Index ldc) {
  multiply(handle, alpha, a, operand(a.type, operation, a.columns, columns, b, ldb), beta,
           denseColumns(a.type, a.rows, columns, c, ldc), a.type);
}

void multiplyVector(Handle& handle, const void* alpha, const Sparse& a, const void* x,
                    const void* beta, void* y) {
  multiplyColumns(handle, alpha, a, CUSPARSE_OPERATION_NON_TRANSPOSE, 1, x, a.columns, beta, y,
                  a.rows);
}

/// c = alpha a transpose(b) + beta c
void multiplyFromRight(Handle& handle, const void* alpha, const Dense& a, const Sparse& b,
                       const void* beta, void* c, Index ldc) {
  multiply(handle, alpha, b, applied(CUSPARSE_OPERATION_TRANSPOSE, a), beta,
           operand(b.type, CUSPARSE_OPERATION_TRANSPOSE, b.rows, a.size.rows, c, ldc), b.type);
}

void sample(Handle& handle, const void* alpha, const Dense& a, const Dense& b, const void* beta,
            const Sparse& c, Type arithmetic) {
  requireAgreement(a.size.rows == c.rows && a.size.columns == b.size.rows &&
                   b.size.columns == c.columns && serves(a.size.batches, c.batches) &&
                   serves(b.size.batches, c.batches));
  requireArithmetic(arithmetic, {a.matrix.type, b.matrix.type, c.type});
  launch(handle.stream, SampledProduct{a.size.columns, handle.scalar(alpha, arithmetic),
                                       handle.scalar(beta, arithmetic), a.matrix, b.matrix, c});
}

EntryMap mapOf(EntryMap::Kind kind, const Sparse& sparse, const Dense& dense) {
  requireAgreement(sparse.rows == dense.size.rows && sparse.columns == dense.size.columns);
  requireArithmetic(arithmeticOf(sparse.type), {dense.matrix.type});
  return {kind, sparse, dense.matrix};
}

void move(EntryMap::Kind kind, Handle& handle, const Sparse& sparse, const Dense& dense) {
  launch(handle.stream, mapOf(kind, sparse, dense));
}

void expand(Handle& handle, const Sparse& sparse, const Dense& dense) {
  const EntryMap work = mapOf(EntryMap::Scatter, sparse, dense);
  accumulate(handle, dense, {}, {}, {});
  launch(handle.stream, work);
}

void axpby(Handle& handle, const void* alpha, const Sparse& x, const void* beta, const Dense& y) {
  EntryMap work = mapOf(EntryMap::AddScaled, x, y);
  work.first = handle.scalar(alpha, arithmeticOf(x.type));
  accumulate(handle, y, {}, {}, handle.scalar(beta, arithmeticOf(x.type)));
  launch(handle.stream, work);
}

void rotate(Handle& handle, const void* cosine, const void* sine, const Sparse& x, const Dense& y) {
  EntryMap work = mapOf(EntryMap::Rotate, x, y);
  work.first = handle.scalar(cosine, arithmeticOf(x.type));
  work.second = handle.scalar(sine, arithmeticOf(x.type));
  launch(handle.stream, work);
}

void dot(Handle& handle, Operation operation, const Sparse& x, const Dense& y, void* result,
         Type arithmetic) {
  requireArithmetic(arithmetic, {x.type});
  const blas::ScratchMatrix partners(handle, {x.entries, 1}, arithmetic);
  Sparse gathered = x;
  gathered.values = partners.matrix().data;
  gathered.type = arithmetic;
  move(EntryMap::Gather, handle, gathered, y);
  const Matrix values =
      Matrix::vector(x.type, x.values, x.entries, 1).conjugate(applied(operation, x).conjugated);
  blas::reduce(handle,
               {blas::Reduction::Dot, x.entries, values, partners.matrix(), result, arithmetic},
               sizeOf(arithmetic));
}

}  // namespace

#include "cusparse/products.inc"

namespace rocm {
#include "rocsparse/products.inc"
}  // namespace rocm

}  // namespace hipspire::math::sparse
