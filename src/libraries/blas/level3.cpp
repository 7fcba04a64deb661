// Operations on matrices.
#include <optional>

#include "libraries/blas/handle.h"
#include "libraries/common/openblas.h"

namespace hipspire::math::blas {

Type arithmeticFor(cublasComputeType_t compute, Type a, Type b, Type result) {
  bool possible = false;
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
      possible = a == CUDA_R_16F && result == a;
      break;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
      possible = a == CUDA_R_8I && result == CUDA_R_32I;
      break;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
      possible = realOf(a) == CUDA_R_64F && result == a;
      break;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
      possible = result == a ? realOf(arithmeticOf(a)) == CUDA_R_32F
                             : result == CUDA_R_32F && (isNarrowReal(a) || a == CUDA_R_8I);
      break;
    default:
      break;
  }
  supported(possible && a == b, "this mixture of data types and compute type");
  return arithmeticOf(result);
}

namespace {

void gemm(Handle& handle, Operation transa, Operation transb, Index m, Index n, Index k,
          Type scaleType, const void* alpha, Array a, Array b, const void* beta, Array c,
          Index batches = 1) {
  requireSizes({m, n, k, batches});
  const Matrix left = a.after(transa, m, k), right = b.after(transb, k, n), sum = c.withRows(m);
  if (m == 0 || n == 0 || batches == 0) return;
  multiply(handle, {m, n, k, batches, arithmeticOf(scaleType), handle.scalar(alpha, scaleType),
                    handle.scalar(beta, scaleType), left, right, sum, sum});
}

Type scaleTypeFor(cublasComputeType_t compute, Type a, Type b, Type result) {
  const Type arithmetic = arithmeticFor(compute, a, b, result);
  const bool isHalf = compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC;
  return isHalf ? CUDA_R_16F : arithmetic;
}

void gemmEx(Handle& handle, Operation transa, Operation transb, Index m, Index n, Index k,
            cublasComputeType_t compute, const void* alpha, Array a, Array b, const void* beta,
            Array c, Index batches = 1) {
  gemm(handle, transa, transb, m, n, k, scaleTypeFor(compute, a.type, b.type, c.type), alpha, a, b,
       beta, c, batches);
}

/// The products of a group have one size and one pair of scales. All but the matrices' addresses
/// is in host memory.
template <typename Count>
void gemmInGroups(Handle& handle, const Operation* transa, const Operation* transb, const Count* m,
                  const Count* n, const Count* k, const void* alphas, const void* a, Type aType,
                  const Count* lda, const void* b, Type bType, const Count* ldb, const void* betas,
                  const void* c, Type cType, const Count* ldc, Count groups, const Count* sizes,
                  cublasComputeType_t compute) {
  requireSizes({groups});
  supported(!handle.scalarsOnDevice, "a grouped product in device pointer mode");
  const std::initializer_list<const void*> lists{transa, transb, m,     n,   k,    alphas,
                                                 lda,    ldb,    betas, ldc, sizes};
  require(groups == 0 || std::ranges::count(lists, nullptr) == 0, "an argument is null");
  const Index scaleBytes = sizeOf(scaleTypeFor(compute, aType, bType, cType));
  for (Index i = 0, first = 0; i < groups; first += sizes[i++]) {
    const auto scale = [&](const void* all) {
      return static_cast<const char*>(all) + i * scaleBytes;
    };
    const auto part = [&](Type type, const void* all, const Count* ld) {
      return addresses(type, static_cast<const void* const*>(all) + first, ld[i]);
    };
    gemmEx(handle, transa[i], transb[i], m[i], n[i], k[i], compute, scale(alphas),
           part(aType, a, lda), part(bType, b, ldb), scale(betas), part(cType, c, ldc), sizes[i]);
  }
}

Type bothComplex(Type a, Type c) {
  supported(a == CUDA_C_32F && c == a, "this mixture of data types");
  return c;
}

/// c = alpha a b + beta c if the square matrix a is on the left, and else with b a.
void multiplySquare(Handle& handle, Side side, Size size, Scalar alpha, const Matrix& a,
                    const Matrix& b, Scalar beta, const Matrix& c) {
  const Index order = alpha.isKnownZero() ? 0 : isLeft(side) ? size.rows : size.columns;
  const ScratchMatrix square(handle, {order, order}, c.type, a);
  multiply(handle, {size.rows, size.columns, order, 1, c.type, alpha, beta,
                    isLeft(side) ? square.matrix() : b, isLeft(side) ? b : square.matrix(), c, c});
}

void symm(Mirror mirror, Type type, Handle& handle, Side side, Fill fill, Index m, Index n,
          const void* alphaAt, const void* a, Index lda, const void* b, Index ldb,
          const void* betaAt, void* c, Index ldc) {
  requireSizes({m, n});
  const Matrix square =
      columnsOf(type, a, lda, isLeft(side) ? m : n).triangle(isUpper(fill), mirror);
  const Matrix other = columnsOf(type, b, ldb, m), sum = columnsOf(type, c, ldc, m);
  if (m == 0 || n == 0) return;
  const Scalar alpha = handle.scalar(alphaAt, type), beta = handle.scalar(betaAt, type);
  if (!runOpenBlas(handle, mirror == Mirror::Hermitian ? "?hemm" : "?symm", type, letter(side),
                   letter(fill), m, n, alpha, a, lda, b, ldb, beta, c, ldc)) {
    multiplySquare(handle, side, {m, n}, alpha, square, other, beta, sum);
  }
}

/// What is added to a symmetric matrix: a a', a b', or a b' + b a'.
enum class Update { Square, Product, BothProducts };

void updateTriangle(Update update, Mirror mirror, Type type, Handle& handle, Fill fill,
                    Operation operation, Index n, Index k, const void* alphaAt, const void* a,
                    Index lda, const void* b, Index ldb, const void* betaAt, void* c, Index ldc) {
  requireSizes({n, k});
  const bool hermitian = mirror == Mirror::Hermitian;
  if (transposes(operation)) {
    require(!hermitian || operation == CUBLAS_OP_C, "a Hermitian update cannot merely transpose");
    operation = hermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
  }
  const Matrix first = Array{type, a, lda}.after(operation, n, k);
  const Matrix second = Array{type, b, ldb}.after(operation, n, k);
  const Matrix sum = columnsOf(type, c, ldc, n).triangle(isUpper(fill), mirror);
  if (n == 0) return;
  const Type betaType = hermitian ? realOf(type) : type;
  const Scalar alpha = handle.scalar(alphaAt, update == Update::Square ? betaType : type, type);
  const Scalar beta = handle.scalar(betaAt, betaType, type);
  const auto runWith = [&](const char* name, auto... factors) {
    return runOpenBlas(handle, name, type, letter(fill), letter(operation), n, k, alpha, factors...,
                       beta, c, ldc);
  };
  if (update == Update::Square && runWith(hermitian ? "?herk" : "?syrk", a, lda)) return;
  if (update == Update::BothProducts && runWith(hermitian ? "?her2k" : "?syr2k", a, lda, b, ldb)) {
    return;
  }
  Gemm work{n,   n,  k, 1, type, alpha, beta, first, second.transposed().conjugate(hermitian),
            sum, sum};
  multiply(handle, work);
  if (update != Update::BothProducts) return;
  work.a = second;
  work.b = first.transposed().conjugate(hermitian);
  work.beta = Scalar::of(type, 1);
  work.conjugatesAlpha = hermitian;
  multiply(handle, work);
}

void trmm(Type type, Handle& handle, Side side, Fill fill, Operation operation, Diagonal diagonal,
          Index m, Index n, const void* alphaAt, const void* a, Index lda, const void* b, Index ldb,
          void* c, Index ldc) {
  requireSizes({m, n});
  const Matrix triangle =
      triangleOf(columnsOf(type, a, lda, isLeft(side) ? m : n), fill, operation, diagonal);
  Matrix source = columnsOf(type, b, ldb, m);
  const Matrix target = columnsOf(type, c, ldc, m);
  if (m == 0 || n == 0) return;
  const Scalar alpha = handle.scalar(alphaAt, type);
  if (routineFor(handle, "?trmm", type, m, n, lda, ldc) != nullptr) {
    if (b != c && !alpha.isKnownZero()) copy(handle, {m, n}, source, target);
    runOpenBlas(handle, "?trmm", type, letter(side), letter(fill), letter(operation),
                letter(diagonal), m, n, alpha, a, lda, c, ldc);
    return;
  }
  std::optional<ScratchMatrix> old;
  if (b == c) source = old.emplace(handle, Size{m, n}, type, source).matrix();
  multiplySquare(handle, side, {m, n}, alpha, triangle, source, {}, target);
}

void trsm(Handle& handle, Side side, Fill fill, Operation operation, Diagonal diagonal, Index m,
          Index n, const void* alphaAt, Array a, Array b, Index batches = 1) {
  requireSizes({m, n, batches});
  const Matrix triangle = triangleOf(a.withRows(isLeft(side) ? m : n), fill, operation, diagonal);
  const Matrix x = b.withRows(m);
  if (m == 0 || n == 0) return;
  const Scalar alpha = handle.scalar(alphaAt, a.type);
  if (void* const routine = routineFor(handle, "?trsm", a.type, m, n, a.ld, b.ld)) {
    return HostTask(handle).run([=] {
      for (Index i = 0; i < batches; ++i) {
        callFortran(routine, letter(side), letter(fill), letter(operation), letter(diagonal), m, n,
                    alpha, triangle.start(i), a.ld, x.start(i), b.ld);
      }
    });
  }
  launch(handle.stream, Combination{m, n, batches, alpha, {}, x, {}, x});
  if (alpha.isKnownZero()) return;
  if (isLeft(side)) return solveTriangular(handle, {m, n, batches}, triangle, x);
  solveTriangular(handle, {n, m, batches}, triangle.transposed(), x.transposed());
}

void geam(Type type, Handle& handle, Operation transa, Operation transb, Index m, Index n,
          const void* alpha, const void* a, Index lda, const void* beta, const void* b, Index ldb,
          void* c, Index ldc) {
  requireSizes({m, n});
  const Combination work{m,
                         n,
                         1,
                         handle.scalar(alpha, type),
                         handle.scalar(beta, type),
                         Array{type, a, lda}.after(transa, m, n),
                         Array{type, b, ldb}.after(transb, m, n),
                         columnsOf(type, c, ldc, m)};
  require((a != c || (lda == ldc && !transposes(transa))) &&
              (b != c || (ldb == ldc && !transposes(transb))),
          "a matrix that is also the result must be laid out as the result");
  launch(handle.stream, work);
}

void dgmm(Type type, Handle& handle, Side side, Index m, Index n, const void* a, Index lda,
          const void* x, Index incx, void* c, Index ldc) {
  requireSizes({m, n});
  const Matrix repeated = Matrix::vector(type, x, isLeft(side) ? m : n, incx);
  const Scalar one = Scalar::of(type, 1);
  launch(handle.stream, Combination{m, n, 1, one, one, columnsOf(type, a, lda, m),
                                    isLeft(side) ? repeated : repeated.transposed(),
                                    columnsOf(type, c, ldc, m), true});
}

}  // namespace

#include "cublas/level3.inc"

}  // namespace hipspire::math::blas
