// rocSOLVER. Its routines have LAPACK's arguments, so its table gives each call as LAPACK takes it.
#include <hipspire/math/rocsolver_types.h>
#include <rocblas/rocblas-types.h>

#include <tuple>

#include "libraries/solver/handle.h"

namespace hipspire::math::solver::rocm {
namespace {

const Context& use(rocblas_handle handle) {
  if (handle == nullptr) throw Status{rocblas_status_invalid_handle, "the handle is null"};
  return *reinterpret_cast<cublasContext*>(handle);
}

/// One for each problem of the batch. LAPACK gets its address and its leading dimension.
struct Matrices {
  Array array;
  Index rows, columns;
  Access access;
};

Matrices read(Array array, Index rows, Index columns) {
  return {array, rows, columns, Access::Read};
}
Matrices updated(Array array, Index rows, Index columns) {
  return {array, rows, columns, Access::Update};
}

Matrices singularVectors(rocblas_svect job, bool isLeft, Array array, Index m, Index n) {
  if (job != rocblas_svect_all && job != rocblas_svect_singular)
    return read({array.type, {}, 1}, 0, 0);
  const Index length = isLeft ? m : n, count = job == rocblas_svect_all ? length : std::min(m, n);
  return isLeft ? updated(array, length, count) : updated(array, count, length);
}

struct Vectors {
  Type type;
  void* data;
  Index size, stride;
  Access access = Access::Update;
};

struct UnpivotedLu {
  blas::LuFactoriser factor;
  int operator()(Index m, Index n, void* a, Index ld) const {
    return factor({m, n}, a, ld, nullptr);
  }
};

/// For the routines that know only Q and its adjoint.
rocblas_operation adjointFor(Type type, rocblas_operation operation) {
  const auto refused =
      isComplex(type) ? rocblas_operation_transpose : rocblas_operation_conjugate_transpose;
  require(operation != refused, "a real matrix is transposed, and a complex one conjugated too");
  return operation;
}

char letterOf(int value, int first, std::string_view letters) {
  require(value >= first && value - first < std::ssize(letters) && letters[value - first] != ' ',
          "an enum has no such value");
  return letters[value - first];
}

// What the task keeps of each argument.
int prepare(Task&, Index, int size) { return blas::requireSizes({size}), size; }
int prepare(Task&, Index, rocblas_eform form) {
  return letterOf(form, rocblas_eform_ax, "123") - '0';
}
char prepare(Task&, Index, rocblas_operation x) {
  return letterOf(x, rocblas_operation_none, "NTC");
}
char prepare(Task&, Index, rocblas_fill x) { return letterOf(x, rocblas_fill_upper, "UL"); }
char prepare(Task&, Index, rocblas_diagonal x) {
  return letterOf(x, rocblas_diagonal_non_unit, "NU");
}
char prepare(Task&, Index, rocblas_side x) { return letterOf(x, rocblas_side_left, "LR"); }
char prepare(Task&, Index, rocblas_evect x) { return letterOf(x, rocblas_evect_original, "V N"); }
char prepare(Task&, Index, rocblas_svect x) { return letterOf(x, rocblas_svect_all, "ASON"); }

Matrix prepare(Task& task, Index batches, const Matrices& given) {
  require(given.array.data != nullptr || given.rows * given.columns * batches == 0,
          "a matrix is null");
  return task.matrix(given.array, given.rows, given.columns, given.access);
}

Vectors prepare(Task& task, Index batches, Vectors given) {
  if (given.size == 0 || batches == 0) return given;
  require(given.data != nullptr && given.stride >= 0, "a vector is null, or its stride negative");
  const Index span = (batches - 1) * given.stride + given.size;
  given.data = task.stage(given.data, span * sizeOf(given.type), given.access);
  return given;
}

// What LAPACK gets of each, for one problem.
auto argumentsFor(Index, std::integral auto value) { return std::tuple(value); }
auto argumentsFor(Index problem, const Matrix& a) {
  return std::tuple(a.data == nullptr ? nullptr : a.start(problem), a.columnStride);
}
auto argumentsFor(Index problem, const Vectors& x) {
  return std::tuple(static_cast<char*>(x.data) + problem * x.stride * sizeOf(x.type));
}

template <typename Routine, typename... Arguments>
void runEach(const Context& context, Index batches, int* infos, const Routine& routine,
             Arguments... arguments) {
  blas::requireSizes({batches});
  Task task(context, batches);
  task.runEach(infos, [routine, kept = std::tuple{prepare(task, batches, arguments)...}](Index i) {
    const auto expand = [i](const auto&... each) {
      return std::tuple_cat(argumentsFor(i, each)...);
    };
    return std::apply(routine, std::apply(expand, kept));
  });
}

}  // namespace

#include "rocsolver/rocsolver.inc"

}  // namespace hipspire::math::solver::rocm
