// The dense solvers: each result must give back its problem.
#include <cusolverDn.h>

#include "libraries/blas.h"

#define SOLVER_EITHER(real, complex, ...) \
  EXPECT_OK(CALL_EITHER(cusolverDn, real, complex, handle, __VA_ARGS__))
#define SOLVER(name, ...) SOLVER_EITHER(name, name, __VA_ARGS__)

namespace hipspire::test {
namespace {

constexpr auto kLower = CUBLAS_FILL_MODE_LOWER;
constexpr auto kVectors = CUSOLVER_EIG_MODE_VECTOR;

class Solver : public InEachPrecision {
 protected:
  Solver() { EXPECT_OK(cusolverDnCreate(&handle)); }
  ~Solver() override { EXPECT_OK(cusolverDnDestroy(handle)); }

  static Dense read(const Array& array, int rows, int columns) {
    return Dense::from(array.read(), rows, columns, kLd);
  }
  static Dense diagonal(const Array& values, int order) {
    const Numbers all = values.read();
    return {order, order, [&](int i, int j) { return i == j ? all[i] : 0; }};
  }
  Array workspace() const { return {type, Numbers(size)}; }

  static constexpr int m = 13, n = 9, kLd = 15;
  cusolverDnHandle_t handle = nullptr;
  int size = 0;
  const Array info = integers({-99});
};
IN_EACH_PRECISION(Solver);

TEST_P(Solver, LuSolvesAndFindsASingularMatrix) {
  const Dense shifted(n, n, [](int i, int j) { return (i + 1) % n == j ? 1.0 : 0.0; });
  const Dense a = shifted * regular(type, n), x = random(n, 2);
  const Array onA(type, a.withLd(kLd)), onB(type, (a.adjoint() * x).withLd(kLd)),
      pivots = integers(std::vector(n, 0));
  SOLVER(getrf_bufferSize, n, n, onA, kLd, &size);
  SOLVER(getrf, n, n, onA, kLd, workspace(), pivots, info);
  EXPECT_HOLDS(info, {0});
  SOLVER(getrs, isComplex(type) ? CUBLAS_OP_C : CUBLAS_OP_T, n, 2, onA, kLd, pivots, onB, kLd,
         info);
  EXPECT_HOLDS(onB, x.withLd(kLd));

  const Array singular(type, {1, 2, 2, 4}), wide = integers({0, 0}, CUDA_R_64I);
  size_t onDevice = 0, onHost = 0;
  EXPECT_OK(cusolverDnXgetrf_bufferSize(handle, nullptr, 2, 2, type, singular, 2, type, &onDevice,
                                        &onHost));
  EXPECT_OK(cusolverDnXgetrf(handle, nullptr, 2, 2, type, singular, 2, wide, type,
                             Array(type, Numbers(onDevice)), onDevice,
                             std::vector<char>(onHost).data(), onHost, info));
  EXPECT_HOLDS(wide, {2, 2});
  EXPECT_HOLDS(info, {2});
}

TEST_P(Solver, CholeskySolvesInAGraphAndFindsAnIndefiniteMatrix) {
  const Dense root = regular(type, n), a = root * root.adjoint(), x = random(n, 2);
  const Array onA(type, a.withLd(kLd)), onB(type, (a * x).values);
  SOLVER(potrf_bufferSize, kLower, n, onA, kLd, &size);
  const Array work = workspace();
  captured([&](cudaStream_t stream) {
    EXPECT_OK(cusolverDnSetStream(handle, stream));
    SOLVER(potrf, kLower, n, onA, kLd, work, size, info);
    SOLVER(potrs, kLower, n, 2, onA, kLd, onB, n, info);
    EXPECT_OK(cusolverDnSetStream(handle, nullptr));
  })();
  EXPECT_HOLDS(onB, x.values);
  const Array two(type, {4, 2, 2, 10, 1, 2, 2, 1}), infos = integers({9, 9});
  SOLVER(potrfBatched, kLower, 2, addressesIn(two, 2, 4), 2, infos, 2);
  EXPECT_HOLDS(infos, {0, 2});
  EXPECT_EQ(two.read()[3], 3.0);
}

TEST_P(Solver, QrFactors) {
  const Dense a = random(m, n);
  const Array onA(type, a.withLd(kLd)), copy(type, a.withLd(kLd)), tau(type, Numbers(n));
  const auto adjoint = isComplex(type) ? CUBLAS_OP_C : CUBLAS_OP_T;
  SOLVER(geqrf_bufferSize, m, n, onA, kLd, &size);
  SOLVER(geqrf, m, n, onA, kLd, tau, workspace(), size, info);
  const Dense r = read(onA, m, n).triangle(true);
  SOLVER_EITHER(ormqr_bufferSize, unmqr_bufferSize, CUBLAS_SIDE_LEFT, adjoint, m, n, n, onA, kLd,
                tau, copy, kLd, &size);
  SOLVER_EITHER(ormqr, unmqr, CUBLAS_SIDE_LEFT, adjoint, m, n, n, onA, kLd, tau, copy, kLd,
                workspace(), size, info);
  EXPECT_HOLDS(copy, r.withLd(kLd));
  SOLVER_EITHER(orgqr_bufferSize, ungqr_bufferSize, m, n, n, onA, kLd, tau, &size);
  SOLVER_EITHER(orgqr, ungqr, m, n, n, onA, kLd, tau, workspace(), size, info);
  EXPECT_CLOSE(type, (read(onA, m, n) * Dense::from(r.values, n, n, m)).values, a.values);
}

TEST_P(Solver, FindsEigenvalues) {
  const Dense half = random(n, n), a = half + half.adjoint(), root = regular(type, n),
              b = root * root.adjoint();
  const Numbers stored = a.withLd(kLd);
  const Array all(type, stored), some(type, stored), general(type, stored),
      onB(type, b.withLd(kLd)), w(realOf(type), Numbers(n));
  SOLVER_EITHER(syevd_bufferSize, heevd_bufferSize, kVectors, kLower, n, all, kLd, w, &size);
  SOLVER_EITHER(syevd, heevd, kVectors, kLower, n, all, kLd, w, workspace(), size, info);
  EXPECT_CLOSE(type, (read(all, n, n) * diagonal(w, n) * read(all, n, n).adjoint()).values,
               a.values);
  const Number third = w.read()[2];

  int found = 0;
  const auto byIndex = CUSOLVER_EIG_RANGE_I;
  SOLVER_EITHER(syevdx_bufferSize, heevdx_bufferSize, kVectors, byIndex, kLower, n, some, kLd, 0, 0,
                3, 6, &found, w, &size);
  SOLVER_EITHER(syevdx, heevdx, kVectors, byIndex, kLower, n, some, kLd, 0, 0, 3, 6, &found, w,
                workspace(), size, info);
  EXPECT_EQ(found, 4);
  EXPECT_CLOSE(type, {w.read()[0]}, {third});
  EXPECT_CLOSE(type, (a * read(some, n, 4)).values, (read(some, n, 4) * diagonal(w, 4)).values);

  syevjInfo_t settings = nullptr;
  EXPECT_OK(cusolverDnCreateSyevjInfo(&settings));
  SOLVER_EITHER(sygvj_bufferSize, hegvj_bufferSize, CUSOLVER_EIG_TYPE_1, kVectors, kLower, n,
                general, kLd, onB, kLd, w, &size, settings);
  SOLVER_EITHER(sygvj, hegvj, CUSOLVER_EIG_TYPE_1, kVectors, kLower, n, general, kLd, onB, kLd, w,
                workspace(), size, info, settings);
  EXPECT_CLOSE(type, (a * read(general, n, n)).values,
               (b * read(general, n, n) * diagonal(w, n)).values);
  EXPECT_OK(cusolverDnDestroySyevjInfo(settings));
}

TEST_P(Solver, FindsSingularValues) {
  const Dense a = random(m, n);
  const Array first(type, a.withLd(kLd)), second(type, a.withLd(kLd)), s(realOf(type), Numbers(n));
  const Array u(type, Numbers(kLd * m)), v(type, Numbers(kLd * n));
  SOLVER(gesvd_bufferSize, m, n, &size);
  SOLVER(gesvd, 'A', 'A', m, n, first, kLd, s, u, kLd, v, kLd, workspace(), size, nullptr, info);
  EXPECT_CLOSE(type, (read(u, m, n) * diagonal(s, n) * read(v, n, n)).values, a.values);

  gesvdjInfo_t settings = nullptr;
  EXPECT_OK(cusolverDnCreateGesvdjInfo(&settings));
  SOLVER(gesvdj_bufferSize, kVectors, 1, m, n, second, kLd, s, u, kLd, v, kLd, &size, settings);
  SOLVER(gesvdj, kVectors, 1, m, n, second, kLd, s, u, kLd, v, kLd, workspace(), size, info,
         settings);
  EXPECT_CLOSE(type, (read(u, m, n) * diagonal(s, n) * read(v, n, n).adjoint()).values, a.values);
  EXPECT_HOLDS(info, {0});
  EXPECT_OK(cusolverDnDestroyGesvdjInfo(settings));
}

TEST_P(Solver, GesvLeavesItsMatrixAndRightSides) {
  const Dense a = regular(type, n), x = random(n, 2);
  const Array onA(type, a.withLd(kLd)), onB(type, (a * x).withLd(kLd)),
      onX(type, (0.0 * x).withLd(kLd)), pivots = integers(std::vector(n, 0));
  size_t bytes = 0;
  int iterations = -99;
  EXPECT_OK(CALL_OF(cusolverDnSSgesv_bufferSize, cusolverDnDSgesv_bufferSize,
                    cusolverDnCCgesv_bufferSize, cusolverDnZZgesv_bufferSize, handle, n, 2, onA,
                    kLd, pivots, onB, kLd, onX, kLd, nullptr, &bytes));
  EXPECT_OK(CALL_OF(cusolverDnSSgesv, cusolverDnDSgesv, cusolverDnCCgesv, cusolverDnZZgesv, handle,
                    n, 2, onA, kLd, pivots, onB, kLd, onX, kLd, Array(CUDA_R_8I, Numbers(bytes)),
                    bytes, &iterations, info));
  EXPECT_CLOSE(type, read(onX, n, 2).values, x.values);
  EXPECT_HOLDS(onB, (a * x).withLd(kLd));
  if (iterations >= 0) EXPECT_HOLDS(onA, a.withLd(kLd));
  EXPECT_HOLDS(info, {0});
}

TEST_P(Solver, FindsTheLargestSingularValuesOfABatch) {
  const Dense a = random(m, 2) * random(2, n);
  Numbers both = a.withLd(kLd);
  both.resize(kLd * n);
  for (const Number& each : a.withLd(kLd)) both.push_back(2.0 * each);
  const Array onA(type, both), s(realOf(type), Numbers(2 * n)), u(type, Numbers(2 * kLd * n)),
      v(type, Numbers(2 * kLd * n)), infos = integers({-99, -99});
  constexpr int kStride = kLd * n;
  double residuals[2];
  SOLVER(gesvdaStridedBatched_bufferSize, kVectors, 2, m, n, onA, kLd, kStride, s, n, u, kLd,
         kStride, v, kLd, kStride, &size, 2);
  SOLVER(gesvdaStridedBatched, kVectors, 2, m, n, onA, kLd, kStride, s, n, u, kLd, kStride, v, kLd,
         kStride, workspace(), size, infos, residuals, 2);
  // NVIDIA's method is approximate, and falls a little short of double precision.
  EXPECT_CLOSE(CUDA_R_32F, (read(u, m, 2) * diagonal(s, 2) * read(v, n, 2).adjoint()).values,
               a.values);
  EXPECT_CLOSE(type, {s.read()[n]}, {2.0 * s.read()[0]});
  EXPECT_HOLDS(infos, {0, 0});
}

TEST_P(Solver, FindsComplexEigenvalues) {
  const Type complex = realOf(type) == CUDA_R_32F ? CUDA_C_32F : CUDA_C_64F;
  const Array turn(type, {1, 2, -2, 1}), w(complex, Numbers(2));
  const auto none = CUSOLVER_EIG_MODE_NOVECTOR;
  size_t onDevice = 0, onHost = 0;
  EXPECT_OK(cusolverDnXgeev_bufferSize(handle, nullptr, none, none, 2, type, turn, 2, complex, w,
                                       type, nullptr, 2, type, nullptr, 2, type, &onDevice,
                                       &onHost));
  std::vector<char> host(onHost);
  EXPECT_OK(cusolverDnXgeev(handle, nullptr, none, none, 2, type, turn, 2, complex, w, type,
                            nullptr, 2, type, nullptr, 2, type, Array(CUDA_R_8I, Numbers(onDevice)),
                            onDevice, host.data(), onHost, info));
  Numbers found = w.read();
  if (found[0].imag() < 0) std::swap(found[0], found[1]);
  EXPECT_CLOSE(complex, found, {{1, 2}, {1, -2}});
}

}  // namespace
}  // namespace hipspire::test
