// rocBLAS's API over hipBLAS's. A handle is the same under both names, as it is in ROCm.

#include <hipblas/hipblas.h>
#include <rocblas/rocblas.h>

#include <array>

#include "libraries/common/status.h"

namespace {

rocblas_status translate(hipblasStatus_t status) {
  switch (status) {
    case HIPBLAS_STATUS_SUCCESS:
      return rocblas_status_success;
    case HIPBLAS_STATUS_NOT_INITIALIZED:
      return rocblas_status_invalid_handle;
    case HIPBLAS_STATUS_ALLOC_FAILED:
      return rocblas_status_memory_error;
    case HIPBLAS_STATUS_INVALID_VALUE:
      return rocblas_status_invalid_value;
    case HIPBLAS_STATUS_NOT_SUPPORTED:
      return rocblas_status_not_implemented;
    default:
      return rocblas_status_internal_error;
  }
}

struct ElementType {
  rocblas_datatype name;
  hipDataType hipName;
  size_t bytes;
  hipblasComputeType_t precision;
};

constexpr ElementType kElementTypes[] = {
    {rocblas_datatype_f16_r, HIP_R_16F, 2, HIPBLAS_COMPUTE_16F},
    {rocblas_datatype_bf16_r, HIP_R_16BF, 2, HIPBLAS_COMPUTE_32F},
    {rocblas_datatype_f32_r, HIP_R_32F, 4, HIPBLAS_COMPUTE_32F},
    {rocblas_datatype_f64_r, HIP_R_64F, 8, HIPBLAS_COMPUTE_64F},
    {rocblas_datatype_f32_c, HIP_C_32F, 8, HIPBLAS_COMPUTE_32F},
    {rocblas_datatype_f64_c, HIP_C_64F, 16, HIPBLAS_COMPUTE_64F},
    {rocblas_datatype_i8_r, HIP_R_8I, 1, HIPBLAS_COMPUTE_32I},
    {rocblas_datatype_i32_r, HIP_R_32I, 4, HIPBLAS_COMPUTE_32I},
};

const ElementType& describe(rocblas_datatype name) {
  for (const ElementType& type : kElementTypes) {
    if (type.name == name) return type;
  }
  throw hipspire::Error(hipspire::Failure::NotSupported, "the element type ", int{name},
                        " is not supported");
}

rocblas_status reportFailure(const char* function) {
  return static_cast<rocblas_status>(
      hipspire::math::reportFailure({rocblas_status_invalid_value, rocblas_status_not_implemented,
                                     rocblas_status_memory_error, rocblas_status_internal_error},
                                    function));
}

}  // namespace

#include "rocblas/entries.inc"

HIPSPIRE_ENTRY const char* rocblas_status_to_string(rocblas_status status) {
#define NAME(word) "rocblas_status_" #word
  static constexpr std::array kNames{
      NAME(success),         NAME(invalid_handle),      NAME(not_implemented),
      NAME(invalid_pointer), NAME(invalid_size),        NAME(memory_error),
      NAME(internal_error),  NAME(perf_degraded),       NAME(size_query_mismatch),
      NAME(size_increased),  NAME(size_unchanged),      NAME(invalid_value),
      NAME(continue),        NAME(check_numerics_fail), NAME(excluded_from_build),
      NAME(arch_mismatch)};
#undef NAME
  return size_t{status} < kNames.size() ? kNames.at(status) : "unknown status";
}

HIPSPIRE_ENTRY void rocblas_initialize() {}

// NOLINTBEGIN(readability-identifier-naming): the parameters have rocBLAS's names

HIPSPIRE_ENTRY rocblas_status rocblas_gemm_strided_batched_ex(
    rocblas_handle handle, rocblas_operation transA, rocblas_operation transB, rocblas_int m,
    rocblas_int n, rocblas_int k, const void* alpha, const void* a, rocblas_datatype a_type,
    rocblas_int lda, rocblas_stride stride_a, const void* b, rocblas_datatype b_type,
    rocblas_int ldb, rocblas_stride stride_b, const void* beta, const void* c,
    rocblas_datatype c_type, rocblas_int ldc, rocblas_stride stride_c, void* d,
    rocblas_datatype d_type, rocblas_int ldd, rocblas_stride stride_d, rocblas_int batch_count,
    rocblas_datatype compute_type, rocblas_gemm_algo /*algo*/, int32_t /*solution_index*/,
    uint32_t /*flags*/) try {
  using namespace hipspire::math;
  hipStream_t stream = nullptr;
  if (const auto status = rocblas_get_stream(handle, &stream)) return status;
  supported(c_type == d_type, "a D of another type than C");
  require(c != d || (ldc == ldd && (batch_count < 2 || stride_c == stride_d)),
          "C and D are one matrix with two layouts");
  // hipBLAS updates its result in place. With a beta of zero, C may be null.
  if (c != d && c != nullptr && m > 0 && n > 0) {
    require(ldc >= m && ldd >= m, "a leading dimension is too small");
    const auto bytes = static_cast<rocblas_stride>(describe(d_type).bytes);
    for (rocblas_int i = 0; i < batch_count; ++i) {
      check(hipMemcpy2DAsync(static_cast<char*>(d) + i * stride_d * bytes, ldd * bytes,
                             static_cast<const char*>(c) + i * stride_c * bytes, ldc * bytes,
                             m * bytes, n, hipMemcpyDefault, stream));
    }
  }
  return translate(hipblasGemmStridedBatchedEx(
      handle, hipblasOperation_t(transA), hipblasOperation_t(transB), m, n, k, alpha, a,
      describe(a_type).hipName, lda, stride_a, b, describe(b_type).hipName, ldb, stride_b, beta, d,
      describe(d_type).hipName, ldd, stride_d, batch_count, describe(compute_type).precision,
      HIPBLAS_GEMM_DEFAULT));
} catch (...) {
  return reportFailure("rocblas_gemm_ex");
}

HIPSPIRE_ENTRY rocblas_status rocblas_gemm_ex(
    rocblas_handle handle, rocblas_operation transA, rocblas_operation transB, rocblas_int m,
    rocblas_int n, rocblas_int k, const void* alpha, const void* a, rocblas_datatype a_type,
    rocblas_int lda, const void* b, rocblas_datatype b_type, rocblas_int ldb, const void* beta,
    const void* c, rocblas_datatype c_type, rocblas_int ldc, void* d, rocblas_datatype d_type,
    rocblas_int ldd, rocblas_datatype compute_type, rocblas_gemm_algo algo, int32_t solution_index,
    uint32_t flags) {
  return rocblas_gemm_strided_batched_ex(handle, transA, transB, m, n, k, alpha, a, a_type, lda, 0,
                                         b, b_type, ldb, 0, beta, c, c_type, ldc, 0, d, d_type, ldd,
                                         0, 1, compute_type, algo, solution_index, flags);
}

HIPSPIRE_ENTRY rocblas_status rocblas_gemm_batched_ex(
    rocblas_handle handle, rocblas_operation transA, rocblas_operation transB, rocblas_int m,
    rocblas_int n, rocblas_int k, const void* alpha, const void* a, rocblas_datatype a_type,
    rocblas_int lda, const void* b, rocblas_datatype b_type, rocblas_int ldb, const void* beta,
    const void* c, rocblas_datatype c_type, rocblas_int ldc, void* d, rocblas_datatype d_type,
    rocblas_int ldd, rocblas_int batch_count, rocblas_datatype compute_type,
    rocblas_gemm_algo /*algo*/, int32_t /*solution_index*/, uint32_t /*flags*/) try {
  hipspire::math::supported(c == d && c_type == d_type && ldc == ldd, "a D that is not C");
  return translate(
      hipblasGemmBatchedEx(handle, hipblasOperation_t(transA), hipblasOperation_t(transB), m, n, k,
                           alpha, static_cast<const void* const*>(a), describe(a_type).hipName, lda,
                           static_cast<const void* const*>(b), describe(b_type).hipName, ldb, beta,
                           static_cast<void* const*>(d), describe(d_type).hipName, ldd, batch_count,
                           describe(compute_type).precision, HIPBLAS_GEMM_DEFAULT));
} catch (...) {
  return reportFailure("rocblas_gemm_batched_ex");
}

// NOLINTEND(readability-identifier-naming)
