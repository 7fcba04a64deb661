// The handle, and LU, Cholesky and QR.
#include <cstring>

#include "libraries/blas/operations.h"
#include "libraries/solver/handle.h"

/// It only chooses among NVIDIA's algorithms.
struct cusolverDnParams {};

// A direct method in the data's own precision stands in for iterative refinement, and meets every
// tolerance without an iteration.
struct cusolverDnIRSParams {
  int precision = 0;
  int mostIterations = 50;
};
struct cusolverDnIRSInfos {
  int iterations = 0;
};

namespace hipspire::math::solver {
namespace {

using blas::addresses;

const NvidiaLibrary& nvidiasLibrary() {
  static const NvidiaLibrary library{"libcusolver.so.12", "libcusolver.so.11"};
  return library;
}

void setDeterminism(Handle& handle, cusolverDeterministicMode_t mode) {
  require(
      mode == CUSOLVER_DETERMINISTIC_RESULTS || mode == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS,
      "there is no such mode");
  handle.tellTwin("cusolverDnSetDeterministicMode", mode);
  handle.determinism = mode;
}

template <typename Pivot>
void getrf(Handle& handle, Index m, Index n, Array matrix, Pivot* pivots, int* info) {
  Task task(handle);
  const Matrix a = task.matrix(matrix, m, n, Access::Update);
  pivots = task.stage(pivots, std::min(m, n), Access::Write);
  task.runEach(info, [=, factor = blas::LuFactoriser(a.type)](Index) {
    std::vector<int> order(pivots != nullptr ? std::min(m, n) : 0);
    const int result =
        factor({m, n}, a.data, a.columnStride, order.empty() ? nullptr : order.data());
    std::ranges::copy(order, pivots);
    return result;
  });
}

template <typename Pivot>
void getrs(Handle& handle, Operation operation, Index n, Index columns, Array factors,
           const Pivot* pivots, Array sides, int* info) {
  Task task(handle);
  const Matrix a = task.matrix(factors, n, n, Access::Read);
  const Matrix b = task.matrix(sides, n, columns, Access::Update);
  pivots = task.stage(pivots, n, Access::Read);
  task.runEach(info, [=, trans = letter(operation), solve = Lapack("getrs_work", a.type)](Index) {
    std::vector<int> order(n);
    for (Index i = 0; i < n; ++i) order[i] = pivots != nullptr ? pivots[i] : i + 1;
    return solve(trans, n, columns, a.data, a.columnStride, order.data(), b.data, b.columnStride);
  });
}

/// For the routines that work on one triangle in place: potrf, potri and lauum, or with a type of
/// diagonal trtri.
template <typename... Letters>
void onTriangle(const char* name, Handle& handle, Fill fill, Index n, Array matrices, int* infos,
                Index batches, Letters... letters) {
  Task task(handle, batches);
  const Matrix a = task.matrix(matrices, n, n, Access::Update);
  task.runEach(infos, [=, uplo = letter(fill), work = Lapack(name, a.type)](Index i) {
    return n == 0 ? 0 : work(uplo, letters..., n, a.start(i), a.columnStride);
  });
}

/// A batch has one `info`, which only bad arguments could set.
void potrs(Handle& handle, Fill fill, Index n, Index columns, Array factors, Array sides, int* info,
           Index batches = 1) {
  Task task(handle, batches);
  const Matrix a = task.matrix(factors, n, n, Access::Read);
  const Matrix b = task.matrix(sides, n, columns, Access::Update);
  task.runEach(nullptr, [=, uplo = letter(fill), solve = Lapack("potrs_work", a.type)](Index i) {
    return n == 0 ? 0
                  : solve(uplo, n, columns, a.start(i), a.columnStride, b.start(i), b.columnStride);
  });
  if (info != nullptr) check(hipMemsetAsync(info, 0, sizeof *info, handle.stream));
}

void geqrf(Handle& handle, Index m, Index n, Array matrix, void* scales, int* info) {
  Task task(handle);
  const Matrix a = task.matrix(matrix, m, n, Access::Update);
  const Matrix tau = task.vector(a.type, scales, std::min(m, n), Access::Update);
  task.runEach(info, [=, factor = Lapack("geqrf", a.type)](Index) {
    return factor(m, n, a.data, a.columnStride, tau.data);
  });
}

void formQ(Handle& handle, Index m, Index n, Index k, Array matrix, const void* scales, int* info) {
  require(m >= n && n >= k, "the sizes are not in falling order");
  Task task(handle);
  const Matrix a = task.matrix(matrix, m, n, Access::Update);
  const Matrix tau = task.vector(a.type, scales, k, Access::Read);
  task.runEach(info, [=, form = routine(a.type, "orgqr", "ungqr")](Index) {
    return form(m, n, k, a.data, a.columnStride, tau.data);
  });
}

void applyQ(Handle& handle, blas::Side side, Operation operation, Index m, Index n, Index k,
            Array reflectors, const void* scales, Array matrix, int* info) {
  const Index order = blas::isLeft(side) ? m : n;
  require(k <= order, "there are more reflectors than rows");
  require(!isComplex(matrix.type) || operation != CUBLAS_OP_T,
          "a complex Q cannot merely be transposed");
  const char adjoint = isComplex(matrix.type) ? 'C' : 'T';
  const char trans = blas::transposes(operation) ? adjoint : 'N';
  Task task(handle);
  const Matrix a = task.matrix(reflectors, order, k, Access::Read);
  const Matrix tau = task.vector(a.type, scales, k, Access::Read);
  const Matrix c = task.matrix(matrix, m, n, Access::Update);
  task.runEach(info, [=, apply = routine(a.type, "ormqr", "unmqr")](Index) {
    return apply(letter(side), trans, m, n, k, a.data, a.columnStride, tau.data, c.data,
                 c.columnStride);
  });
}

/// Least squares in the data's own precision, which needs no iterations.
void gels(Handle& handle, Index m, Index n, Index columns, Array matrix, Array sides,
          Array solutions, int* iterations, int* info) {
  require(m >= n, "there are more unknowns than equations");
  need(iterations) = 0;
  Task task(handle);
  const Matrix a = task.matrix(matrix, m, n, Access::Update);
  const Matrix b = task.matrix(sides, m, columns, Access::Read);
  const Matrix x = task.matrix(solutions, n, columns, Access::Update);
  task.runEach(info, [=, solve = Lapack("gels", a.type)](Index) {
    const Index element = sizeOf(a.type);
    std::vector<std::byte> both(m * columns * element);
    for (Index j = 0; j < columns; ++j)
      std::memcpy(both.data() + j * m * element, b.blockAt(0, j).start(0), m * element);
    const int result =
        solve('N', m, n, columns, a.data, a.columnStride, both.data(), std::max<Index>(m, 1));
    for (Index j = 0; j < columns; ++j)
      std::memcpy(x.blockAt(0, j).start(0), both.data() + j * m * element, n * element);
    return result;
  });
}

/// As when refinement converges, the matrix stays as it is.
void gesv(Handle& handle, Index n, Index columns, Array matrix, Array sides, Array solutions,
          int* pivots, int* iterations, int* info) {
  blas::requireSizes({n, columns});
  need(iterations) = 0;
  const blas::ScratchMatrix factors(handle, {n, n}, matrix.type, matrix.withRows(n));
  blas::copy(handle, {n, columns}, sides.withRows(n), solutions.withRows(n));
  Task task(handle);
  const Matrix a =
      task.matrix({matrix.type, factors.matrix().data, std::max<Index>(n, 1)}, n, n, Access::Read);
  const Matrix x = task.matrix(solutions, n, columns, Access::Update);
  pivots = task.stage(pivots, n, Access::Write);
  task.runEach(info, [=, solve = Lapack("gesv_work", a.type)](Index) {
    std::vector<int> unwanted(n);
    return solve(n, columns, a.data, a.columnStride, pivots != nullptr ? pivots : unwanted.data(),
                 x.data, x.columnStride);
  });
}

Array arrayIn(const cusolverDnIRSParams* settings, const void* data, Index ld) {
  switch (need(settings).precision) {
    case CUSOLVER_R_32F:
      return {CUDA_R_32F, data, ld};
    case CUSOLVER_R_64F:
      return {CUDA_R_64F, data, ld};
    case CUSOLVER_C_32F:
      return {CUDA_C_32F, data, ld};
    case CUSOLVER_C_64F:
      return {CUDA_C_64F, data, ld};
    default:
      throw Status{CUSOLVER_STATUS_IRS_PARAMS_INVALID_PREC,
                   "the main precision is not single or double"};
  }
}

}  // namespace

#include "cusolver/factorisations.inc"

}  // namespace hipspire::math::solver

cusolverDnContext::cusolverDnContext()
    : ForwardingContext(hipspire::math::solver::nvidiasLibrary,
                        {"cusolverDnCreate", "cusolverDnDestroy", "cusolverDnSetStream"}) {}
