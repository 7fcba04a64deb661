// The APIs that are thin layers: ROCm's own names, and NPP's arithmetic.

#include <npps_arithmetic_and_logical_operations.h>
#include <rocblas/rocblas.h>
#include <rocfft/rocfft.h>
#include <rocsolver/rocsolver.h>
#include <rocsparse/rocsparse.h>

#include <rocrand/rocrand.hpp>

#include "support/hip_test.h"

namespace hipspire::test {
namespace {

using Floats = std::vector<float>;
using Ints = std::vector<int>;

void expectNear(const Floats& actual, const Floats& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t i = 0; i < actual.size(); ++i) EXPECT_NEAR(actual[i], expected[i], 1e-5) << i;
}

TEST(RocBlas, SolvesAndMultipliesIntoAnotherMatrix) {
  rocblas_handle handle = nullptr;
  ASSERT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
  const DeviceBuffer<float> a(Floats{2, 9, 1, 4});
  const DeviceBuffer<float> x(Floats{4, 8});
  EXPECT_EQ(rocblas_strsv(handle, rocblas_fill_upper, rocblas_operation_none,
                          rocblas_diagonal_non_unit, 2, a.data(), 2, x.data(), 1),
            rocblas_status_success);
  EXPECT_EQ(x.read(), (Floats{1, 2}));

  const rocblas_float one = 1;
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

TEST(RocSolver, HasThreeFormsOfBatch) {
  rocblas_handle handle = nullptr;
  ASSERT_EQ(rocblas_create_handle(&handle), 0);
  // The second matrix is singular, and a gap follows each.
  const DeviceBuffer<float> a(Floats{1, 2, 3, 4, -1, 1, 2, 2, 4, -1});
  const DeviceBuffer<int> pivots(Ints(6, -1));
  const DeviceBuffer<int> infos(2);
  EXPECT_EQ(rocsolver_sgetrf_strided_batched(handle, 2, 2, a.data(), 2, 5, pivots.data(), 3,
                                             infos.data(), 2),
            0);
  EXPECT_EQ(a.read(), (Floats{2, 0.5, 4, 1, -1, 2, 0.5, 4, 0, -1}));
  EXPECT_EQ(pivots.read(), (Ints{2, 2, -1, 2, 2, -1}));
  EXPECT_EQ(infos.read(), (Ints{0, 2}));

  const DeviceBuffer<float> b(Floats{5, 11});
  EXPECT_EQ(rocsolver_sgetrs(handle, rocblas_operation_transpose, 2, 1, a.data(), 2, pivots.data(),
                             b.data(), 2),
            0);
  expectNear(b.read(), {1, 2});

  const DeviceBuffer<float> symmetric(Floats{2, 9, 1, 2, 5, 9, 0, 4});
  const DeviceBuffer<float*> addresses(std::vector{symmetric.data() + 4, symmetric.data()});
  const DeviceBuffer<float> values(4);
  const auto eigenvalues = [&](rocblas_evect job, int n) {
    return rocsolver_ssyevd_batched(handle, job, rocblas_fill_upper, n, addresses.data(), 2,
                                    values.data(), 2, nullptr, 0, infos.data(), 2);
  };
  EXPECT_EQ(eigenvalues(rocblas_evect_none, 2), 0);
  expectNear(values.read(), {4, 5, 1, 3});
  EXPECT_EQ(eigenvalues(rocblas_evect_tridiagonal, 2), rocblas_status_invalid_value);
  EXPECT_EQ(eigenvalues(rocblas_evect_none, -1), rocblas_status_invalid_value);

  const DeviceBuffer<float> tall(Floats{3, 0, 0, 0, 0, -4});
  const DeviceBuffer<float> right(4);
  EXPECT_EQ(rocsolver_sgesvd(handle, rocblas_svect_none, rocblas_svect_all, 3, 2, tall.data(), 3,
                             b.data(), nullptr, 1, right.data(), 2, values.data(),
                             rocblas_outofplace, infos.data()),
            0);
  expectNear(b.read(), {4, 3});
  EXPECT_FLOAT_EQ(std::abs(right.read()[2]), 1);
  EXPECT_EQ(rocblas_destroy_handle(handle), 0);
}

TEST(RocFft, TheFirstLengthVariesFastest) {
  rocfft_plan_description description = nullptr;
  ASSERT_EQ(rocfft_plan_description_create(&description), 0);
  EXPECT_EQ(rocfft_plan_description_set_scale_factor(description, 0.5), 0);
  const size_t lengths[] = {4, 2}, offset = 1, strides[] = {1, 5};
  EXPECT_EQ(rocfft_plan_description_set_data_layout(description, rocfft_array_type_real,
                                                    rocfft_array_type_hermitian_interleaved,
                                                    &offset, nullptr, 2, strides, 0, 0, nullptr, 0),
            0);
  rocfft_plan forward = nullptr, inverse = nullptr;
  ASSERT_EQ(
      rocfft_plan_create(&forward, rocfft_placement_notinplace, rocfft_transform_type_real_forward,
                         rocfft_precision_single, 2, lengths, 1, description),
      0);
  ASSERT_EQ(
      rocfft_plan_create(&inverse, rocfft_placement_inplace, rocfft_transform_type_real_inverse,
                         rocfft_precision_single, 2, lengths, 1, nullptr),
      0);
  const DeviceBuffer<float> signal(Floats{9, 0, 2, 0, 0, 9, 0, 0, 0, 0});
  const DeviceBuffer<float> spectrum(12);
  void *input = signal.data(), *output = spectrum.data();
  EXPECT_EQ(rocfft_execute(forward, &input, &output, nullptr), 0);
  expectNear(spectrum.read(), {1, 0, 0, -1, -1, 0, 1, 0, 0, -1, -1, 0});
  EXPECT_EQ(rocfft_execute(inverse, &output, nullptr, nullptr), 0);
  Floats padded = spectrum.read();
  padded[4] = padded[5] = padded[10] = padded[11] = 0;
  expectNear(padded, {0, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  EXPECT_EQ(rocfft_execute(forward, &input, nullptr, nullptr), rocfft_status_invalid_arg_value);
  EXPECT_EQ(rocfft_plan_destroy(forward) | rocfft_plan_destroy(inverse) |
                rocfft_plan_description_destroy(description),
            0);
}

/// The matrix has the rows 2 1 0, 4 4 0 and 0 3 1, and its indices count from 1.
class RocSparse : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(rocsparse_create_handle(&handle) | rocsparse_create_mat_descr(&descr) |
                  rocsparse_create_mat_info(&info),
              0);
    ASSERT_EQ(rocsparse_set_mat_index_base(descr, rocsparse_index_base_one), 0);
  }
  void TearDown() override {
    EXPECT_EQ(rocsparse_destroy_handle(handle) | rocsparse_destroy_mat_descr(descr) |
                  rocsparse_destroy_mat_info(info),
              0);
  }

  static constexpr auto kPlain = rocsparse_operation_none,
                        kTransposed = rocsparse_operation_transpose;
  static constexpr auto kPolicy = rocsparse_solve_policy_auto;
  static constexpr float kOne = 1, kZero = 0;
  rocsparse_handle handle = nullptr;
  rocsparse_mat_descr descr = nullptr;
  rocsparse_mat_info info = nullptr;
  DeviceBuffer<int> starts{Ints{1, 3, 5, 7}}, columns{Ints{1, 2, 1, 2, 2, 3}};
  DeviceBuffer<float> values{Floats{2, 1, 4, 4, 3, 1}}, x{Floats{2, 12, 9}}, y{Floats(3)};
};

TEST_F(RocSparse, MultipliesInEachFormat) {
  EXPECT_EQ(rocsparse_scsrmv(handle, kTransposed, 3, 3, 6, &kOne, descr, values.data(),
                             starts.data(), columns.data(), info, x.data(), &kZero, y.data()),
            0);
  EXPECT_EQ(y.read(), (Floats{52, 77, 9}));

  const DeviceBuffer<int> padded(Ints{1, 1, 2, 2, -1, 3});
  EXPECT_EQ(rocsparse_sellmv(handle, kPlain, 3, 3, &kOne, descr, values.data(), padded.data(), 2,
                             x.data(), &kZero, y.data()),
            0);
  EXPECT_EQ(y.read(), (Floats{52, 2, 57}));

  EXPECT_EQ(
      rocsparse_sgemvi(handle, kTransposed, 2, 3, &kOne, values.data(), 2, 1, x.data(),
                       columns.data() + 1, &kZero, y.data(), rocsparse_index_base_one, nullptr),
      0);
  EXPECT_EQ(y.read(), (Floats{2, 8, 2}));

  // Only the last row, and only its first entry.
  const DeviceBuffer<int> ends(Ints{3, 5, 6});
  EXPECT_EQ(rocsparse_sbsrxmv(handle, rocsparse_direction_row, kPlain, 1, 3, 3, 6, &kOne, descr,
                              values.data(), ends.data(), starts.data(), ends.data(),
                              columns.data(), 1, x.data(), &kOne, y.data()),
            0);
  EXPECT_EQ(y.read(), (Floats{2, 8, 38}));

  EXPECT_EQ(rocsparse_set_mat_type(descr, rocsparse_matrix_type_symmetric), 0);
  EXPECT_EQ(rocsparse_scsrmv(handle, kPlain, 3, 3, 6, &kOne, descr, values.data(), starts.data(),
                             columns.data(), info, x.data(), &kZero, y.data()),
            rocsparse_status_not_implemented);
}

TEST_F(RocSparse, SolvesDirectlyAndBySweeps) {
  int sweeps = 9, position = 0;
  const float tolerance = 0;
  Floats history(9, -1);
  EXPECT_EQ(rocsparse_scsritsv_solve(handle, &sweeps, &tolerance, history.data(), kPlain, 3, 6,
                                     &kOne, descr, values.data(), starts.data(), columns.data(),
                                     info, x.data(), y.data(), kPolicy, nullptr),
            0);
  EXPECT_EQ(y.read(), (Floats{1, 2, 3}));
  EXPECT_EQ(sweeps, 4);
  EXPECT_EQ(history, (Floats{12, 9, 3, 0, -1, -1, -1, -1, -1}));

  // One block, whose last pivot is zero when it is read by columns from the second value.
  const DeviceBuffer<int> oneBlock(Ints{1, 2});
  const DeviceBuffer<float> block(Floats{2, 4, 9, 4, 0});
  const auto solve = [&](const float* first) {
    EXPECT_EQ(rocsparse_sbsrsv_solve(handle, rocsparse_direction_column, kPlain, 1, 1, &kOne, descr,
                                     first, oneBlock.data(), oneBlock.data(), 2, info, x.data(),
                                     y.data(), kPolicy, nullptr),
              0);
    return rocsparse_bsrsv_zero_pivot(handle, info, &position);
  };
  EXPECT_EQ(solve(block.data() + 1), rocsparse_status_zero_pivot);
  EXPECT_EQ(position, 1);
  EXPECT_EQ(solve(block.data()), 0);
  EXPECT_EQ(position, -1);
  EXPECT_EQ(y.read(), (Floats{1, 2, 3}));
}

TEST_F(RocSparse, TheIterativeFactorisationIsExactAfterOneSweep) {
  const DeviceBuffer<float> factors(6), buffer(4), norms(2);
  int sweeps = 20;
  EXPECT_EQ(
      rocsparse_scsritilu0_compute(handle, rocsparse_itilu0_alg_default, 0, &sweeps, 0, 3, 6,
                                   starts.data(), columns.data(), values.data(), factors.data(),
                                   rocsparse_index_base_one, 16, buffer.data()),
      0);
  EXPECT_EQ(rocsparse_scsritilu0_history(handle, rocsparse_itilu0_alg_default, &sweeps,
                                         norms.data(), 16, buffer.data()),
            0);
  EXPECT_EQ(factors.read(), (Floats{2, 1, 2, 2, 1.5, 1}));
  EXPECT_EQ(norms.read(), (Floats{2, 0}));
  EXPECT_EQ(sweeps, 1);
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
