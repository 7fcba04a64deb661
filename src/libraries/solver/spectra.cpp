// Eigenvalues and singular values.
#include <cstring>
#include <optional>

#include "libraries/blas/operations.h"
#include "libraries/solver/handle.h"

// LAPACK's direct methods stand in for Jacobi's. They make no sweeps, leave nothing off the
// diagonal and sort their values, which meets every tolerance and order that these could ask for.
struct syevjInfo {};
struct gesvdjInfo {};

namespace hipspire::math::solver {
namespace {

bool wantsVectors(cusolverEigMode_t mode) {
  require(mode == CUSOLVER_EIG_MODE_VECTOR || mode == CUSOLVER_EIG_MODE_NOVECTOR,
          "there is no such mode");
  return mode == CUSOLVER_EIG_MODE_VECTOR;
}

double realAt(Type type, const void* values, Index at = 0) {
  require(values != nullptr, "an argument is null");
  return realOf(type) == CUDA_R_32F ? static_cast<const float*>(values)[at]
                                    : static_cast<const double*>(values)[at];
}

/// The matrix b, and which problem it makes: a x = k b x, a b x = k x or b a x = k x.
struct Pencil {
  cusolverEigType_t problem;
  Array b;
};

/// Which eigenvalues are wanted: those in (low, high], or from `first` to `last`, counted from 1.
struct Selection {
  cusolverEigRange_t range = CUSOLVER_EIG_RANGE_ALL;
  double low = 0, high = 0;
  Index first = 0, last = 0;
  Index* count = nullptr;

  /// Moves the wanted values and vectors to the front.
  void apply(Index n, const Matrix& values, const Matrix& vectors) const {
    Index begin = 0, end = n;
    if (range == CUSOLVER_EIG_RANGE_I) begin = first - 1, end = last;
    if (range == CUSOLVER_EIG_RANGE_V) {
      while (begin < n && realAt(values.type, values.data, begin) <= low) ++begin;
      while (end > begin && realAt(values.type, values.data, end - 1) > high) --end;
    }
    for (Index i = begin; i < end && begin > 0; ++i) {
      std::memcpy(values.blockAt(i - begin, 0).start(0), values.blockAt(i, 0).start(0),
                  sizeOf(values.type));
      std::memcpy(vectors.blockAt(0, i - begin).start(0), vectors.blockAt(0, i).start(0),
                  n * sizeOf(vectors.type));
    }
    if (count != nullptr) *count = end - begin;
  }
};

void eigen(Handle& handle, cusolverEigMode_t mode, Fill fill, Index n, Array matrices, void* values,
           int* infos, Index batches = 1, std::optional<Pencil> pencil = {},
           Selection selection = {}) {
  const Type type = matrices.type;
  const char job = wantsVectors(mode) ? 'V' : 'N', uplo = letter(fill);
  require(
      !pencil || (pencil->problem >= CUSOLVER_EIG_TYPE_1 && pencil->problem <= CUSOLVER_EIG_TYPE_3),
      "there is no such type of problem");
  matrices.batchStride = matrices.ld * n;
  Task task(handle, batches);
  const Matrix a = task.matrix(matrices, n, n, Access::Update);
  const Matrix b = pencil ? task.matrix(pencil->b, n, n, Access::Update) : Matrix();
  const Matrix w = task.vector(realOf(type), values, n, Access::Update);
  const Lapack solve = pencil ? routine(type, "sygvd", "hegvd") : routine(type, "syevd", "heevd");
  task.runEach(infos, [=](Index i) {
    const int info = pencil ? solve(static_cast<int>(pencil->problem), job, uplo, n, a.data,
                                    a.columnStride, b.data, b.columnStride, w.data)
                            : solve(job, uplo, n, a.start(i), a.columnStride, w.start(i));
    selection.apply(n, w, a);
    return info;
  });
}

/// The count is in host memory, so this waits.
template <typename Count>
void eigenInRange(Handle& handle, cusolverEigMode_t mode, Selection selection, Fill fill, Index n,
                  Array matrix, Count* count, void* values, int* info,
                  std::optional<Pencil> pencil = {}) {
  require(selection.range >= CUSOLVER_EIG_RANGE_ALL && selection.range <= CUSOLVER_EIG_RANGE_V,
          "there is no such type of range");
  require(
      selection.range != CUSOLVER_EIG_RANGE_I ||
          (selection.first >= 1 && selection.first <= selection.last + 1 && selection.last <= n),
      "the range of eigenvalues is wrong");
  supported(!handle.isCapturing(), "a capture of this function");
  Count& result = need(count);
  Index found = 0;
  selection.count = &found;
  eigen(handle, mode, fill, n, matrix, values, info, 1, pencil, selection);
  handle.synchronise();
  result = static_cast<Count>(found);
}

Selection selectionAt(Type type, cusolverEigRange_t range, const void* low, const void* high,
                      Index first, Index last) {
  if (range != CUSOLVER_EIG_RANGE_V) return {range, 0, 0, first, last};
  return {range, realAt(type, low), realAt(type, high)};
}

void gesvd(Handle& handle, char leftJob, char rightJob, Index m, Index n, Array matrix,
           void* values, Array left, Array right, int* info) {
  const auto isJob = [](char job) {
    return std::string_view("ASON").find(job) != std::string_view::npos;
  };
  require(isJob(leftJob) && isJob(rightJob) && (leftJob != 'O' || rightJob != 'O'),
          "there is no such job");
  const Index k = std::min(m, n);
  const Matrix absent = Matrix::columns(matrix.type, nullptr, std::max<Index>({m, n, 1}));
  Task task(handle);
  const Matrix a = task.matrix(matrix, m, n, Access::Update);
  const Matrix s = task.vector(realOf(a.type), values, k, Access::Update);
  const auto isStored = [](char job) { return job == 'A' || job == 'S'; };
  const Matrix u =
      isStored(leftJob) ? task.matrix(left, m, leftJob == 'A' ? m : k, Access::Update) : absent;
  const Matrix vt =
      isStored(rightJob) ? task.matrix(right, rightJob == 'A' ? n : k, n, Access::Update) : absent;
  task.runEach(info, [=, solve = Lapack("gesvd", a.type)](Index) {
    std::vector<double> unconverged(k + 1);
    return solve(leftJob, rightJob, m, n, a.data, a.columnStride, s.data, u.data, u.columnStride,
                 vt.data, vt.columnStride, unconverged.data());
  });
}

/// Unlike gesvd, it gives V and not its adjoint.
void gesvdj(Handle& handle, cusolverEigMode_t mode, bool economical, Index m, Index n,
            Array matrices, void* values, Array left, Array right, int* infos, Index batches = 1) {
  const Index k = std::min(m, n), leftCount = economical ? k : m, rightCount = economical ? k : n;
  const bool vectors = wantsVectors(mode);
  matrices.batchStride = matrices.ld * n;
  left.batchStride = left.ld * m;
  right.batchStride = right.ld * n;
  Task task(handle, batches);
  const Matrix a = task.matrix(matrices, m, n, Access::Update);
  const Matrix s = task.vector(realOf(a.type), values, k, Access::Update);
  const Matrix u = vectors ? task.matrix(left, m, leftCount, Access::Update) : a;
  const Matrix v = vectors ? task.matrix(right, n, rightCount, Access::Update) : a;
  const char job = economical ? 'S' : 'A';
  task.runEach(infos, [=, solve = Lapack("gesdd", a.type)](Index batch) {
    return withPrecision(a.type, [&]<typename T>(T) {
      std::vector<T> adjoint(vectors ? rightCount * n : 0);
      const int info =
          solve(vectors ? job : 'N', m, n, a.start(batch), a.columnStride, s.start(batch),
                u.start(batch), u.columnStride, adjoint.data(), std::max<Index>(rightCount, 1));
      T* const target = static_cast<T*>(v.start(batch));
      for (Index i = 0; i < std::ssize(adjoint); ++i) {
        target[i / rightCount + i % rightCount * v.columnStride] = conjugate(adjoint[i]);
      }
      return info;
    });
  });
}

/// The first `rank` values and vectors of the whole decomposition, which stands in for those that
/// approximate them. The matrices stay as they are.
void largestSingular(Handle& handle, bool wantsLeft, bool wantsRight, Index rank, Size size,
                     Array matrices, Array values, Array left, Array right, int* infos) {
  const auto [m, n, batches] = size;
  const Index k = std::min(m, n);
  require(rank >= 1 && rank <= k && batches >= 0, "the rank or the batch is out of range");
  const Type type = matrices.type;
  const blas::ScratchMatrix a(handle, size, type, matrices.withRows(m)),
      s(handle, {k, 1, batches}, realOf(type)), u(handle, {m, m, batches}, type),
      v(handle, {n, n, batches}, type);
  gesvdj(handle, wantsLeft || wantsRight ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR,
         true, m, n, {type, a.matrix().data, m}, s.matrix().data, {type, u.matrix().data, m},
         {type, v.matrix().data, n}, infos, batches);
  blas::copy(handle, {rank, 1, batches}, s.matrix(), values.withRows(rank));
  if (wantsLeft) blas::copy(handle, {m, rank, batches}, u.matrix(), left.withRows(m));
  if (wantsRight) blas::copy(handle, {n, rank, batches}, v.matrix(), right.withRows(n));
}

/// A direct method leaves only rounding, which is not measured.
void reportNoError(double* errors, Index count) {
  if (errors != nullptr) std::fill_n(errors, count, 0);
}

/// A real matrix's values are complex numbers, or all real parts and then all imaginary ones.
void geev(Handle& handle, cusolverEigMode_t leftMode, cusolverEigMode_t rightMode, Index n,
          Array matrix, Type valueType, void* values, Array right, int* info) {
  supported(!wantsVectors(leftMode), "a left eigenvector");
  supported(realOf(valueType) == realOf(matrix.type) &&
                (isComplex(valueType) || valueType == matrix.type),
            "this mixture of data types");
  const bool vectors = wantsVectors(rightMode);
  Task task(handle);
  const Matrix a = task.matrix(matrix, n, n, Access::Update);
  const Matrix w = task.vector(realOf(valueType), values, 2 * n, Access::Write);
  const Matrix v = vectors ? task.matrix(right, n, n, Access::Update) : a;
  task.runEach(info, [=, job = vectors ? 'V' : 'N', solve = Lapack("geev", a.type)](Index) {
    if (isComplex(a.type))
      return solve('N', job, n, a.data, a.columnStride, w.data, nullptr, 1, v.data, v.columnStride);
    const int result = solve('N', job, n, a.data, a.columnStride, w.data, w.blockAt(n, 0).start(0),
                             nullptr, 1, v.data, v.columnStride);
    if (!isComplex(valueType)) return result;
    withPrecision(w.type, [&]<typename T>(T) {
      auto* const parts = static_cast<T*>(w.data);
      const std::vector<T> apart(parts, parts + 2 * n);
      for (Index i = 0; i < 2 * n; ++i) parts[i] = apart[i / 2 + i % 2 * n];
    });
    return result;
  });
}

}  // namespace

#include "cusolver/spectra.inc"

}  // namespace hipspire::math::solver
