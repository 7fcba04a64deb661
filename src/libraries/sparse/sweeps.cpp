// What only rocSPARSE has: Jacobi's iteration on a triangle, and a product of chosen rows. They are
// host tasks of the stream.
#include <algorithm>
#include <cmath>

#include "libraries/common/elements.h"
#include "libraries/sparse/pattern.h"
#include "libraries/sparse/rocm.h"

namespace hipspire::math::sparse::rocm {
namespace {

Scalar stageScalar(HostTask& task, const Handle& handle, const void* address, Type type) {
  Scalar scalar = handle.scalar(address, type);
  scalar.address = task.stage(scalar.address, sizeOf(type), Access::Read);
  return scalar;
}

/// All in host memory. Without a tolerance every sweep is made.
struct Control {
  int* sweeps;  ///< the most, and afterwards how many were made
  const void* tolerance;
  void* history;  ///< for the largest residual before each sweep
};

/// Improves y towards the solution of a y = alpha x.
template <typename T>
void sweep(Control control, const Triangle& triangle, const Pattern& pattern, T alpha,
           const Matrix& x, const Matrix& y) {
  const Sparse& a = triangle.matrix;
  std::vector<T> corrections(a.rows);
  for (int made = 0; made < *control.sweeps; ++made) {
    Real<T> largest = 0;
    for (Index i = 0; i < a.rows; ++i) {
      const auto [sum, pivot] = triangle.row<T>(pattern, i, y, 0);
      const T residual = alpha * elementOf<T>(x, i, 0) - sum - pivot * elementOf<T>(y, i, 0);
      const Real<T> size = magnitude(residual);
      if (std::isnan(size) || size > largest) largest = size;
      corrections[i] = residual / pivot;
    }
    for (Index i = 0; i < a.rows; ++i) elementOf<T>(y, i, 0) += corrections[i];
    if (control.history != nullptr) static_cast<Real<T>*>(control.history)[made] = largest;
    if (control.tolerance != nullptr && largest <= *static_cast<const Real<T>*>(control.tolerance))
      *control.sweeps = made + 1;
  }
}

void iterate(Handle& handle, Control control, Operation operation, const void* alphaAt,
             const cusparseSpMatDescr& given, const Dense& x, const Dense& y, PivotReport report) {
  require(need(control.sweeps) >= 0, "the number of iterations is negative");
  checkSystem(given, x, y, given.type);
  supported(!handle.isCapturing(), "a capture of this function");
  HostTask task(handle);
  task.run([=, triangle = stage(task, operation, given),
            alpha = stageScalar(task, handle, alphaAt, given.type),
            sides = stage(task, x, Access::Read), solution = stage(task, y, Access::Update)] {
    withPrecision(triangle.matrix.type, [&]<typename T>(T) {
      const Pattern pattern(triangle.matrix);
      report.set(triangle.matrix, triangle.findZeroPivot<T>(pattern));
      if (*report.row < 0) sweep(control, triangle, pattern, valueOf<T>(alpha), sides, solution);
    });
  });
  handle.synchronise();
}

struct Mask {
  Index size;
  const int* rows;  ///< of blocks; null for all
  const int* ends;  ///< where each row of blocks ends
};

/// y = alpha a x + beta y in the mask's rows. The other rows stay.
void multiplyMasked(Handle& handle, const void* alphaAt, Sparse given, Mask mask, const void* x,
                    const void* betaAt, void* y) {
  supported(!given.byColumns, "a transposed matrix");
  require(mask.size >= 0, "the mask's size is negative");
  const Index side = given.groups.height, blockRows = given.rows / side;
  const Type type = given.type;
  HostTask task(handle);
  mask.rows = task.stage(mask.rows, mask.size, Access::Read);
  mask.ends = task.stage(&need(mask.ends), blockRows, Access::Read);
  const int* const starts =
      task.stage(&need(static_cast<const int*>(given.lines.data)), blockRows, Access::Read);
  given.lines.data = nullptr;  // it lacks the last row's end
  x = task.stage(x, given.columns * sizeOf(type), Access::Read);
  y = task.stage(y, given.rows * sizeOf(type), Access::Update);
  task.run([=, a = stage(task, given), alpha = stageScalar(task, handle, alphaAt, type),
            beta = stageScalar(task, handle, betaAt, type)] {
    const auto within = [&](int index, Index count) {
      require(index >= a.lines.base && index - a.lines.base < count, "an index is out of range");
      return index - a.lines.base;
    };
    withPrecision(type, [&]<typename T>(T) {
      const Index stored = a.positionsStored();
      for (Index chosen = 0; chosen < (mask.rows != nullptr ? mask.size : blockRows); ++chosen) {
        const Index row = mask.rows != nullptr ? within(mask.rows[chosen], blockRows) : chosen;
        for (Index i = 0; i < side; ++i) {
          T sum{};
          for (Index at = within(starts[row], stored + 1); at < within(mask.ends[row], stored + 1);
               ++at) {
            const Index column = within(a.positions[at] + a.lines.base, a.columns / side);
            for (Index j = 0; j < side; ++j) {
              const Index place =
                  at * side * side + (a.groups.blocksByRows ? i * side + j : j * side + i);
              sum += load<T>(a.values, type, place) * load<T>(x, type, column * side + j);
            }
          }
          T& result = static_cast<T*>(y)[row * side + i];
          result =
              valueOf<T>(alpha) * sum + (valueOf<T>(beta) == T() ? T() : valueOf<T>(beta) * result);
        }
      }
    });
  });
}

}  // namespace

#include "rocsparse/sweeps.inc"

}  // namespace hipspire::math::sparse::rocm
