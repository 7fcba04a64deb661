// Tridiagonal and pentadiagonal systems, by LAPACK as a task of the stream.
#include <algorithm>
#include <cmath>

#include "libraries/common/openblas.h"
#include "libraries/sparse/descriptors.h"
#include "libraries/sparse/rocm.h"

namespace hipspire::math::sparse {
namespace {

/// How far apart the elements of each array lie.
struct Strides {
  Index row, batch;
};

/// The diagonals go from the lowest to the highest, and each has an element for every row.
void solveBands(Handle& handle, Type type, std::vector<const void*> diagonals, Size size,
                Strides strides, void* sides, Index ld) {
  const Index n = size.rows, reach = std::ssize(diagonals) / 2;
  require(std::min({n, size.columns, size.batches, strides.batch}) >= 0 && ld >= n,
          "a size is out of range");
  if (n == 0 || size.columns == 0 || size.batches == 0) return;
  require(sides != nullptr && std::ranges::count(diagonals, nullptr) == 0, "an argument is null");
  const Index span = (n - 1) * strides.row + (size.batches - 1) * strides.batch + 1;
  HostTask task(handle);
  for (const void*& diagonal : diagonals)
    diagonal = task.stage(diagonal, span * sizeOf(type), Access::Read);
  sides = task.stage(sides, (span + (size.columns - 1) * ld) * sizeOf(type), Access::Update);
  task.run([=, solve = Lapack("gbsv_work", type)] {
    withPrecision(type, [&]<typename T>(T) {
      const Index height = 3 * reach + 1;  // pivoting fills `reach` more diagonals
      std::vector<T> band(height * n), x(n * size.columns);
      std::vector<int> pivots(n);
      for (Index batch = 0; batch < size.batches; ++batch) {
        const auto place = [&](Index i) {
          return batch * strides.batch + i % n * strides.row + i / n * ld;
        };
        for (Index i = 0; i < n; ++i) {
          for (Index j = std::max<Index>(i - reach, 0); j < std::min(i + reach + 1, n); ++j)
            band[2 * reach + i - j + j * height] =
                static_cast<const T*>(diagonals[reach + j - i])[place(i)];
        }
        for (Index i = 0; i < std::ssize(x); ++i) x[i] = static_cast<T*>(sides)[place(i)];
        const bool isSolved = solve(n, reach, reach, size.columns, band.data(), height,
                                    pivots.data(), x.data(), n) == 0;
        // These functions have no status for a singular system.
        for (Index i = 0; i < std::ssize(x); ++i)
          static_cast<T*>(sides)[place(i)] = isSolved ? x[i] : number<T>(NAN, NAN);
      }
    });
  });
}

}  // namespace

#include "cusparse/bands.inc"

namespace rocm {
#include "rocsparse/bands.inc"
}  // namespace rocm

}  // namespace hipspire::math::sparse
