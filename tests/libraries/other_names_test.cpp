// The APIs that are thin layers: rocBLAS, rocRAND and NPP's arithmetic.

#include <npps_arithmetic_and_logical_operations.h>
#include <rocblas/rocblas.h>

#include <rocrand/rocrand.hpp>

#include "support/hip_test.h"

namespace hipspire::test {
namespace {

using Floats = std::vector<float>;

TEST(RocBlas, SolvesAndMultipliesIntoAnotherMatrix) {
  rocblas_handle handle = nullptr;
  ASSERT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
  const DeviceBuffer<float> a(Floats{2, 9, 1, 4});
  const DeviceBuffer<float> x(Floats{4, 8});
  EXPECT_EQ(rocblas_strsv(handle, rocblas_fill_upper, rocblas_operation_none,
                          rocblas_diagonal_non_unit, 2, a.data(), 2, x.data(), 1),
            rocblas_status_success);
  EXPECT_EQ(x.read(), (Floats{1, 2}));

  const float one = 1;
  const float ten = 10;
  const DeviceBuffer<float> d(Floats(6, -1));
  const auto product = [&](rocblas_datatype type, int ldd) {
    return rocblas_gemm_ex(handle, rocblas_operation_none, rocblas_operation_transpose, 2, 2, 1,
                           &one, x.data(), type, 2, x.data(), type, 2, &ten, a.data(), type, 2,
                           d.data(), type, ldd, type, rocblas_gemm_algo_standard, 0, 0);
  };
  EXPECT_EQ(product(rocblas_datatype_f32_r, 3), rocblas_status_success);
  EXPECT_EQ(d.read(), (Floats{21, 92, -1, 12, 44, -1}));
  EXPECT_EQ(a.read(), (Floats{2, 9, 1, 4}));
  EXPECT_EQ(product(rocblas_datatype_u8_c, 3), rocblas_status_not_implemented);
  EXPECT_STREQ(rocblas_status_to_string(product(rocblas_datatype_f32_r, 1)),
               "rocblas_status_invalid_value");
  EXPECT_EQ(rocblas_destroy_handle(handle), rocblas_status_success);
}

TEST(RocRand, EnginesGiveHipRandsNumbers) {
  const DeviceBuffer<float> ours(64);
  const DeviceBuffer<float> theirs(64);
  rocrand_cpp::philox4x32_10 engine(7);
  rocrand_cpp::normal_distribution<float>(3, 2)(engine, ours.data(), 64);

  hiprandGenerator_t generator = nullptr;
  ASSERT_EQ(hiprandCreateGenerator(&generator, HIPRAND_RNG_PSEUDO_PHILOX4_32_10), 0);
  EXPECT_EQ(hiprandSetPseudoRandomGeneratorSeed(generator, 7), 0);
  EXPECT_EQ(hiprandGenerateNormal(generator, theirs.data(), 64, 3, 2), 0);
  EXPECT_EQ(ours.read(), theirs.read());
  EXPECT_EQ(hiprandDestroyGenerator(generator), 0);
  EXPECT_THROW(rocrand_cpp::sobol32(0), rocrand_cpp::error);
}

TEST(Npp, TheSecondSignalIsTheLeftOperandAndAConstantTheRight) {
  const DeviceBuffer<float> first(Floats{2, 4});
  const DeviceBuffer<float> second(Floats{8, 2});
  EXPECT_EQ(nppsDiv_32f_Ctx(first.data(), second.data(), second.data(), 2, {}), NPP_SUCCESS);
  EXPECT_EQ(nppsSubC_32f_Ctx(second.data(), 1, first.data(), 2, {}), NPP_SUCCESS);
  EXPECT_EQ(first.read(), (Floats{3, -0.5}));
  EXPECT_EQ(nppsMul_64f_Ctx(nullptr, nullptr, nullptr, 1, {}), NPP_NULL_POINTER_ERROR);
}

}  // namespace
}  // namespace hipspire::test
