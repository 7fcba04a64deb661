// Level 3, the batched factorisations, cuBLASLt, and what holds for every call.
#include <cublasLt.h>

#include <future>
#include <thread>

#include "libraries/blas.h"

namespace hipspire::test {
namespace {

constexpr auto N = CUBLAS_OP_N;
constexpr Type kFloat = CUDA_R_32F;

class Level3 : public InEachPrecision, protected BlasHandle {};
IN_EACH_PRECISION(Level3);
class Blas : public testing::Test, protected BlasHandle {
 protected:
  const float one = 1, zero = 0;
};

TEST_P(Level3, MultipliesAndAddsWithEachOperation) {
  const int m = 70, n = 67, k = 21, ld = 72;
  const Dense a = random(m, k), b = random(k, n), c = random(m, n), product = a * b;
  for (const auto opA : kOperations) {
    for (const auto opB : kOperations) {
      const Array onA(type, a.after(opA).withLd(ld)), onB(type, b.after(opB).withLd(ld));
      const Array onC(type, c.withLd(ld)), other(type, product.after(opB).withLd(ld));
      EXPECT_OK(BLAS(gemm, opA, opB, m, n, k, alphaAt, onA, ld, onB, ld, betaAt, onC, ld));
      const Dense sum = alpha * product + beta * c;
      EXPECT_HOLDS(onC, sum.withLd(ld));
      EXPECT_OK(BLAS(geam, N, opB, m, n, betaAt, onC, ld, alphaAt, other, ld, onC, ld));
      EXPECT_HOLDS(onC, (beta * sum + alpha * product).withLd(ld));
    }
  }
  const Dense x = random(n);
  const Array onC(type, c.values), onX(type, x.values);
  EXPECT_OK(BLAS(dgmm, CUBLAS_SIDE_RIGHT, m, n, onC, m, onX, 1, onC, m));
  EXPECT_HOLDS(onC, Dense(m, n, [&](int i, int j) { return c(i, j) * x(j); }).values);
}

TEST_P(Level3, BatchesShareAFactorAndIgnoreNansUnderZeroBeta) {
  const int n = 9, batches = 5;
  const Dense a = random(n, n), b = random(n, n * batches);
  const Array onA(type, a.values), onB(type, b.values),
      onC(type, Numbers(b.values.size(), kUntouched));
  const Array scales(type, {alpha, 0, beta});
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  EXPECT_OK(BLAS(gemmStridedBatched, N, N, n, n, n, scales, onA, n, 0, onB, n, n * n, scales.at(1),
                 onC, n, n * n, batches));
  EXPECT_HOLDS(onC, (alpha * a * b).values);
  const Array as = addressesIn(onA, batches, 0), bs = addressesIn(onB, batches, n * n),
              cs = addressesIn(onC, batches, n * n);
  EXPECT_OK(BLAS(gemmBatched, N, N, n, n, n, scales, as, n, bs, n, scales.at(2), cs, n, batches));
  const Dense sum = (alpha + alpha * beta) * a * b;
  EXPECT_HOLDS(onC, sum.values);
  EXPECT_OK(BLAS(gemm, N, N, n, n * batches, 0, scales, onA, n, onB, n, scales.at(2), onC, n));
  EXPECT_HOLDS(onC, (beta * sum).values);
}

TEST_P(Level3, KeepsToOneTriangleOfHermitianMatrices) {
  const int n = 67, k = 10;
  const Dense half = random(n, n), c = half + half.adjoint(), a = random(n, k), b = random(n, k);
  const Array two = hostScalar(realOf(type), 2);
  for (const auto fill : kFills) {
    const auto stored = [&](const Dense& whole) {
      return whole.triangle(isUpper(fill), kUntouched).values;
    };
    const bool left = isUpper(fill);
    const auto op = left ? N : CUBLAS_OP_C;
    const int ld = left ? n : k;
    const Array onC(type, stored(c)), onA(type, a.after(op).values), onB(type, b.after(op).values);
    const Array product(type, a.after(op).values);
    EXPECT_OK(BLAS_EITHER(symm, hemm, kSides[!left], fill, ld, n + k - ld, alphaAt, onC, n, onB, ld,
                          betaAt, product, ld));
    EXPECT_HOLDS(product, (alpha * (c * b).after(op) + beta * a.after(op)).values);
    EXPECT_OK(BLAS_EITHER(syrk, herk, fill, op, n, k, two, onA, ld, two, onC, n));
    EXPECT_OK(BLAS_EITHER(syr2k, her2k, fill, op, n, k, alphaAt, onA, ld, onB, ld, two, onC, n));
    const Dense term = alpha * a * b.adjoint();
    EXPECT_HOLDS(onC, stored(4.0 * (c + a * a.adjoint()) + term + term.adjoint()));
    const Array symmetric(type, stored(c)), plain(type, a.values);
    EXPECT_OK(BLAS(syrkx, fill, N, n, k, alphaAt, plain, n, plain, n, betaAt, symmetric, n));
    EXPECT_HOLDS(symmetric, stored(alpha * a * a.after(1) + beta * c));
  }
}

TEST_P(Level3, MultipliesAndSolvesTriangles) {
  const int m = 70, n = 37;
  const Dense b = random(m, n);
  for (const auto side : kSides) {
    for (const auto fill : kFills) {
      for (const auto op : kOperations) {
        const int order = side == CUBLAS_SIDE_LEFT ? m : n;
        const Dense a = regular(type, order).triangle(isUpper(fill));
        const Array onA(type, a.triangle(isUpper(fill), kUntouched).values),
            onB(type, b.withLd(m + 1));
        const auto diagonal = CUBLAS_DIAG_NON_UNIT;
        EXPECT_OK(BLAS(trmm, side, fill, op, diagonal, m, n, alphaAt, onA, order, onB, m + 1, onB,
                       m + 1));
        EXPECT_HOLDS(onB, (alpha * (order == m ? a.after(op) * b : b * a.after(op))).withLd(m + 1));
        const Array as = addressesIn(onA, 1, 0), bs = addressesIn(onB, 1, 0);
        EXPECT_OK(
            op == N
                ? BLAS(trsmBatched, side, fill, op, diagonal, m, n, betaAt, as, order, bs, m + 1, 1)
                : BLAS(trsm, side, fill, op, diagonal, m, n, betaAt, onA, order, onB, m + 1));
        EXPECT_HOLDS(onB, (alpha * beta * b).withLd(m + 1));
      }
    }
  }
}

TEST_P(Level3, FactorsSolvesAndInvertsBatches) {
  const int n = 6, ld = 7;
  const Dense reversal(n, n, [](int i, int j) { return i + j == n - 1 ? 1.0 : 0.0; });
  const Dense a = reversal * regular(type, n), x = random(n, 2);
  Dense both(n, 2 * n, [&](int i, int j) {
    return j < n ? a(i, j) : i == j - n && i != 3 ? 1.0 : 0.0;
  });
  const Array onA(type, both.withLd(ld)), onB(type, (a * x).values), inverse(type, a.values);
  const Array as = addressesIn(onA, 2, ld * n), bs = addressesIn(onB, 1, 0),
              inverses = addressesIn(inverse, 1, 0);
  const Array pivots = integers(std::vector(2 * n, 0)), infos = integers({9, 9});
  const auto expectInverse = [&] {
    EXPECT_CLOSE(type, (Dense::from(inverse.read(), n, n, n) * a).values,
                 Dense::identity(n).values);
  };
  EXPECT_OK(BLAS(matinvBatched, n, as, ld, inverses, n, infos, 1));
  expectInverse();
  EXPECT_OK(BLAS(getrfBatched, n, as, ld, pivots, infos, 2));
  EXPECT_HOLDS(infos, {0, 4});
  int info = 9;
  EXPECT_OK(BLAS(getrsBatched, N, n, 2, as, ld, pivots, bs, n, &info, 1));
  EXPECT_EQ(info, 0);
  EXPECT_HOLDS(onB, x.values);
  EXPECT_OK(BLAS(getriBatched, n, as, ld, pivots, inverses, n, infos, 1));
  expectInverse();

  const Array system(type, a.values), sides(type, (a * x).values);
  EXPECT_OK(BLAS(gelsBatched, N, n, n, 2, addressesIn(system, 1, 0), n, addressesIn(sides, 1, 0), n,
                 &info, infos, 1));
  EXPECT_HOLDS(sides, x.values);
}

TEST_F(Blas, MultipliesNarrowTypes) {
  const int m = 36, n = 20, k = 24;
  const Dense a = 8.0 * Dense::random(kFloat, k, m), b = 8.0 * Dense::random(kFloat, k, n);
  const struct {
    Type factors, result, scale;
    cublasComputeType_t compute;
  } cases[] = {{CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F},
               {CUDA_R_16F, kFloat, kFloat, CUBLAS_COMPUTE_32F},
               {CUDA_R_16BF, CUDA_R_16BF, kFloat, CUBLAS_COMPUTE_32F},
               {CUDA_R_8I, kFloat, kFloat, CUBLAS_COMPUTE_32F},
               {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, CUBLAS_COMPUTE_32I}};
  for (const auto& [factors, result, scale, compute] : cases) {
    const Dense c = 8.0 * Dense::random(kFloat, m, n);
    const Array onA(factors, a.values), onB(factors, b.values), onC(result, c.values),
        unit = hostScalar(scale, 1);
    EXPECT_OK(cublasGemmEx(handle, CUBLAS_OP_T, N, m, n, k, unit, onA, factors, k, onB, factors, k,
                           unit, onC, result, m, compute, CUBLAS_GEMM_DEFAULT));
    EXPECT_HOLDS(onC, (a.after(1) * b + c).values) << factors << " to " << result;
  }
}

TEST_F(Blas, MultipliesInLargeTiles) {
  const int m = 130, n = 70, k = 19, batches = 64;
  const Dense a = Dense::random(kFloat, m, k), b = Dense::random(kFloat, k, n);
  const Array onA(kFloat, a.values), onB(kFloat, b.values),
      onC(kFloat, Numbers(m * n * batches, kUntouched));
  for (const float* beta : {&zero, &one}) {
    EXPECT_OK(cublasSgemmStridedBatched(handle, N, N, m, n, k, &one, onA, m, 0, onB, k, 0, beta,
                                        onC, m, m * n, batches));
  }
  const Dense sum = 2.0 * a * b;
  EXPECT_HOLDS(onC, Dense(m, n * batches, [&](int i, int j) { return sum(i, j % n); }).values);
}

TEST_F(Blas, ASmallProductMayReplaceAFactor) {
  const Array a(kFloat, Numbers{1, 2, 3, 4});
  const float one = 1, zero = 0;
  EXPECT_OK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, 2, a, 2, &zero, a, 2));
  EXPECT_EQ(a.read(), (Numbers{7, 10, 15, 22}));
}

TEST_F(Blas, ALongSumOfFloatsKeepsItsDigits) {
  constexpr int kSize = 1 << 20;
  const float element = 0.24994F;
  const Array x(kFloat, Numbers(kSize, element));
  float dot = 0, sum = 0;
  EXPECT_OK(cublasSdot(handle, kSize, x, 1, x, -1, &dot));
  EXPECT_OK(cublasSasum(handle, kSize, x, 1, &sum));
  EXPECT_NEAR(dot / (element * element) / kSize, 1, 2e-6);
  EXPECT_NEAR(sum / element / kSize, 1, 2e-6);
}

TEST_F(Blas, EachGroupHasItsOwnSizesAndScales) {
  const Dense a = Dense::random(kFloat, 3, 3);
  const Array onA(kFloat, a.values), onC(kFloat, Numbers(27, 1));
  const Array sources = addressesIn(onA, 3, 0), targets = addressesIn(onC, 3, 9);
  const cublasOperation_t plain[] = {N, N};
  const int sizes[] = {3, 1}, lds[] = {3, 3}, counts[] = {2, 1};
  const float alphas[] = {2, 3}, betas[] = {0, 1};
  EXPECT_OK(cublasSgemmGroupedBatched(handle, plain, plain, sizes, sizes, sizes, alphas, sources,
                                      lds, sources, lds, betas, targets, lds, 2, counts));
  const Dense square = 2.0 * a * a;
  Dense expected(3, 9, [&](int i, int j) { return j < 6 ? square(i, j % 3) : 1; });
  expected(0, 6) += 3.0 * a(0, 0) * a(0, 0);
  EXPECT_HOLDS(onC, expected.values);
}

TEST_F(Blas, LtAddsABiasAndActivates) {
  const int m = 24, n = 16, k = 8;
  const Dense a = Dense::random(kFloat, m, k), b = Dense::random(kFloat, k, n),
              c = Dense::random(kFloat, m, n), bias = Dense::random(kFloat, m);
  const Dense sum = a * b + c;
  cublasLtHandle_t lt = nullptr;
  EXPECT_OK(cublasLtCreate(&lt));
  for (const Type type : {kFloat, CUDA_R_16F}) {
    for (const auto epilogue :
         {CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU_BIAS}) {
      const Array onA(type, a.after(1).values), onB(type, b.values), onC(type, c.values),
          onD(type, c.values), onBias(type, bias.values);
      cublasLtMatrixLayoutOpaque_t layouts[3];
      cublasLtMatrixLayoutInit(&layouts[0], type, k, m, k);
      cublasLtMatrixLayoutInit(&layouts[1], type, k, n, k);
      cublasLtMatrixLayoutInit(&layouts[2], type, m, n, m);
      cublasLtMatmulDesc_t product = nullptr;
      EXPECT_OK(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, kFloat));
      const auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) {
        EXPECT_OK(cublasLtMatmulDescSetAttribute(product, attribute, &value, sizeof value));
      };
      set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
      set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
      set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, onBias.at(0).value);
      cublasLtMatmulPreferenceOpaque_t preference;
      cublasLtMatmulPreferenceInit(&preference);
      cublasLtMatmulHeuristicResult_t best;
      int found = 0;
      EXPECT_OK(cublasLtMatmulAlgoGetHeuristic(lt, product, &layouts[0], &layouts[1], &layouts[2],
                                               &layouts[2], &preference, 1, &best, &found));
      EXPECT_OK(cublasLtMatmul(lt, product, &one, onA, &layouts[0], onB, &layouts[1], &one, onC,
                               &layouts[2], onD, &layouts[2], &best.algo, nullptr, 0, nullptr));
      const Dense expected(m, n, [&](int i, int j) {
        const double x = (sum(i, j) + bias(i)).real();
        if (epilogue != CUBLASLT_EPILOGUE_GELU_BIAS)
          return epilogue == CUBLASLT_EPILOGUE_BIAS ? x : std::max(x, 0.0);
        return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
      });
      EXPECT_HOLDS(onD, expected.values) << "epilogue " << epilogue;
      EXPECT_OK(cublasLtMatmulDescDestroy(product));
    }
  }
  EXPECT_OK(cublasLtDestroy(lt));
}

TEST_F(Blas, BadArgumentsGetTheirStatusAndEmptyWorkSucceeds) {
  const Array a(kFloat, {1, 2, 3, 4});
  EXPECT_EQ(cublasSgemm(nullptr, N, N, 2, 2, 2, &one, a, 2, a, 2, &one, a, 2),
            CUBLAS_STATUS_NOT_INITIALIZED);
  EXPECT_EQ(cublasSgemm(handle, N, N, -1, 2, 2, &one, a, 2, a, 2, &one, a, 2),
            CUBLAS_STATUS_INVALID_VALUE);
  EXPECT_EQ(cublasSgemm(handle, N, N, 2, 2, 2, &one, a, 1, a, 2, &one, a, 2),
            CUBLAS_STATUS_INVALID_VALUE);
  EXPECT_EQ(cublasSgemv(handle, N, 2, 2, &one, a, 1, a, 1, &one, a, 1),
            CUBLAS_STATUS_INVALID_VALUE);
  EXPECT_EQ(cublasGemmEx(handle, N, N, 1, 1, 1, &one, a, kFloat, 1, a, CUDA_R_16F, 1, &one, a,
                         kFloat, 1, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
            CUBLAS_STATUS_NOT_SUPPORTED);
  EXPECT_OK(cublasSgemm(handle, N, N, 0, 2, 2, &one, nullptr, 1, nullptr, 2, &one, nullptr, 1));
  EXPECT_OK(cublasSscal(handle, 4, &zero, a, -1));
  EXPECT_OK(cublasSaxpy(handle, -1, &one, a, 1, a, 1));
  EXPECT_HOLDS(a, {1, 2, 3, 4});
  EXPECT_STREQ(cublasGetStatusName(CUBLAS_STATUS_INVALID_VALUE), "CUBLAS_STATUS_INVALID_VALUE");
}

TEST_F(Blas, CopiesStridedData) {
  const Array host(kFloat, {1, 2, 3, 4, 5, 6}, Array::Host), device(kFloat, Numbers(6, 0));
  EXPECT_OK(cublasSetMatrix(2, 2, sizeof(float), host, 3, device, 2));
  EXPECT_OK(cublasGetVector(3, sizeof(float), device.at(1), 1, host, 2));
  EXPECT_HOLDS(host, {2, 2, 4, 4, 5, 6});
}

TEST_F(Blas, DoesNotWaitForItsStreamAndKeepsItsScalars) {
  const Array x(kFloat, {1, 2, 3, 4}), y(kFloat, {0, 0, 0, 0});
  cudaStream_t stream = nullptr;
  EXPECT_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  EXPECT_OK(cublasSetStream(handle, stream));
  const auto enqueue = [&](float alpha) {
    EXPECT_OK(cublasSgemm(handle, N, N, 2, 2, 2, &alpha, x, 2, x, 2, &zero, y, 2));
    EXPECT_OK(cublasSaxpy(handle, 4, &alpha, x, 1, y, 1));
  };
  enqueue(1);  // loading a kernel may wait
  std::promise<void> release;
  EXPECT_OK(cudaLaunchHostFunc(
      stream, [](void* gate) { static_cast<std::promise<void>*>(gate)->get_future().wait(); },
      &release));
  enqueue(2);
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
  release.set_value();
  EXPECT_HOLDS(y, {16, 24, 36, 52});
  EXPECT_OK(cudaStreamDestroy(stream));
}

TEST_F(Blas, AGraphRepeatsItsCalls) {
  const Array x(kFloat, {1, 2}), scalars(kFloat, {0, 1});
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  const auto run = captured([&](cudaStream_t stream) {
    EXPECT_OK(cublasSetStream(handle, stream));
    EXPECT_OK(cublasSdot(handle, 2, x, 1, x, 1, scalars));
    EXPECT_OK(cublasSscal(handle, 2, scalars, x, 1));
  });
  EXPECT_HOLDS(x, {1, 2});
  run();
  run();
  EXPECT_HOLDS(x, {625, 1250});
}

TEST_F(Blas, ThreadsUseTheirOwnHandlesAtOnce) {
  std::vector<std::jthread> threads;
  for (int thread = 1; thread <= 4; ++thread) {
    threads.emplace_back([thread] {
      const BlasHandle own;
      EXPECT_OK(cublasSetStream(own.handle, cudaStreamPerThread));
      const Array x(kFloat, Numbers(5000, thread));
      for (int turn = 0; turn < 10; ++turn) {
        float sum = 0;
        EXPECT_OK(cublasSasum(own.handle, 5000, x, 1, &sum));
        EXPECT_EQ(sum, 5000 * thread);
      }
    });
  }
}

}  // namespace
}  // namespace hipspire::test
