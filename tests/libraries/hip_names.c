// HIP's names, from C: one call of each library, with the enums and statuses that differ from
// CUDA's.
#include <hipblas/hipblas.h>
#include <hipfft/hipfft.h>
#include <hiprand/hiprand.h>
#include <hipsolver/hipsolver.h>
#include <hipsparse/hipsparse.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition)                                     \
  do {                                                        \
    if (!(condition)) {                                       \
      fprintf(stderr, "line %d: %s\n", __LINE__, #condition); \
      exit(1);                                                \
    }                                                         \
  } while (0)

static float* device;

static void put(const float values[8]) {
  EXPECT(hipMemcpy(device, values, 8 * sizeof(float), hipMemcpyHostToDevice) == hipSuccess);
}

static float get(int index) {
  float value = 0;
  EXPECT(hipMemcpy(&value, device + index, sizeof value, hipMemcpyDeviceToHost) == hipSuccess);
  return value;
}

static void blas(void) {
  const float one = 1, zero = 0;
  hipblasHandle_t handle = NULL;
  EXPECT(hipblasCreate(&handle) == HIPBLAS_STATUS_SUCCESS);
  put((float[8]){1, 2, 3, 4});
  EXPECT(hipblasGemmEx(handle, HIPBLAS_OP_T, HIPBLAS_OP_N, 2, 2, 2, &one, device, HIP_R_32F, 2,
                       device, HIP_R_32F, 2, &zero, device + 4, HIP_R_32F, 2, HIPBLAS_COMPUTE_32F,
                       HIPBLAS_GEMM_DEFAULT) == 0);
  EXPECT(get(5) == 11 && HIPBLAS_OP_T == 112);
  EXPECT(hipblasSgemv(handle, HIPBLAS_OP_N, 2, 1, &one, device, 1, device, 1, &one, device, 1) ==
         3);
  EXPECT(strcmp(hipblasStatusToString((hipblasStatus_t)3), "HIPBLAS_STATUS_INVALID_VALUE") == 0);
  EXPECT(hipblasDestroy(handle) == HIPBLAS_STATUS_SUCCESS);
}

static void fft(void) {
  hipfftHandle plan = NULL;
  EXPECT(hipfftPlan1d(&plan, 4, HIPFFT_C2C, 1) == HIPFFT_SUCCESS);
  put((float[8]){0, 0, 1});
  EXPECT(hipfftExecC2C(plan, (hipfftComplex*)device, (hipfftComplex*)device, HIPFFT_BACKWARD) == 0);
  EXPECT(get(3) == 1 && get(4) == -1);
  EXPECT(hipfftDestroy(plan) == HIPFFT_SUCCESS);
}

static void randomNumbers(void) {
  hiprandGenerator_t generator = NULL;
  EXPECT(hiprandCreateGenerator(&generator, HIPRAND_RNG_QUASI_SOBOL32) == HIPRAND_STATUS_SUCCESS);
  EXPECT(hiprandGenerateUniform(generator, device, 4) == HIPRAND_STATUS_SUCCESS);
  EXPECT(get(2) == 0.75F);
  EXPECT(hiprandDestroyGenerator(generator) == HIPRAND_STATUS_SUCCESS);
}

static void solver(void) {
  hipsolverHandle_t handle = NULL;
  EXPECT(hipsolverDnCreate(&handle) == HIPSOLVER_STATUS_SUCCESS);
  put((float[8]){4, 0, 2, 10});
  int size = 0;
  float* work = NULL;
  EXPECT(hipsolverDnSpotrf_bufferSize(handle, HIPSOLVER_FILL_MODE_UPPER, 2, device, 2, &size) == 0);
  EXPECT(hipMalloc((void**)&work, size * sizeof *work) == hipSuccess);
  EXPECT(hipsolverDnSpotrf(handle, HIPSOLVER_FILL_MODE_UPPER, 2, device, 2, work, size,
                           (int*)device + 4) == 0);
  EXPECT(get(3) == 3);
  // The best constant through 1 and 5, by hipSOLVER's own API.
  EXPECT(hipFree(work) == hipSuccess);
  put((float[8]){1, 1, 1, 5});
  float *const sides = device + 2, *const x = device + 4;
  size_t bytes = 0;
  EXPECT(hipsolverSSgels_bufferSize(handle, 2, 1, 1, device, 2, sides, 2, x, 1, &bytes) == 0);
  EXPECT(hipMalloc((void**)&work, bytes) == hipSuccess);
  EXPECT(hipsolverSSgels(handle, 2, 1, 1, device, 2, sides, 2, x, 1, work, bytes, &size,
                         (int*)device + 5) == 0);
  EXPECT(get(4) > 2.999F && get(4) < 3.001F);
  EXPECT(hipFree(work) == hipSuccess && hipsolverDnDestroy(handle) == HIPSOLVER_STATUS_SUCCESS);
}

static void sparse(void) {
  hipsparseHandle_t handle = NULL;
  hipsparseSpVecDescr_t x = NULL;
  hipsparseDnVecDescr_t y = NULL;
  put((float[8]){0, 5, 6, 7});  // the zero is also the index
  EXPECT(hipsparseCreate(&handle) == HIPSPARSE_STATUS_SUCCESS);
  EXPECT(hipsparseCreateSpVec(&x, 2, 1, device, device + 1, HIPSPARSE_INDEX_32I,
                              HIPSPARSE_INDEX_BASE_ZERO, HIP_R_32F) == 0);
  EXPECT(hipsparseCreateDnVec(&y, 2, device + 2, HIP_R_32F) == HIPSPARSE_STATUS_SUCCESS);
  EXPECT(hipsparseScatter(handle, x, y) == HIPSPARSE_STATUS_SUCCESS);
  EXPECT(get(2) == 5 && get(3) == 7);
  EXPECT(hipsparseDestroySpVec(x) == 0 && hipsparseDestroyDnVec(y) == 0 &&
         hipsparseDestroy(handle) == 0);
}

int main(void) {
  EXPECT(hipMalloc((void**)&device, 8 * sizeof(float)) == hipSuccess);
  blas();
  fft();
  randomNumbers();
  solver();
  sparse();
  return hipFree(device);
}
