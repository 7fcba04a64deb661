#include "libraries/blas/operations.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "libraries/common/openblas.h"

namespace hipspire::math::blas {
namespace {

/// A factor as gemm takes it.
struct Operand {
  char operation;
  Index ld;
};

std::optional<Operand> operandOf(const Matrix& m, Index rows, Index columns) {
  if (m.rowStride == 1 && !m.conjugated && m.columnStride >= rows) {
    return Operand{'N', m.columnStride};
  }
  if (m.columnStride != 1 || m.rowStride < columns) return std::nullopt;
  return Operand{m.conjugated ? 'C' : 'T', m.rowStride};
}

bool isSameMatrix(const Matrix& c, const Matrix& d) {
  return c.data == d.data && c.rowStride == d.rowStride && c.columnStride == d.columnStride &&
         c.batchStride == d.batchStride;
}

/// BLAS forbids that, but a GPU reads a small factor whole before it writes, and programs count on
/// it.
bool overwrites(const Matrix& result, const Matrix& factor) {
  return !result.indirect && !factor.indirect && result.start(0) == factor.start(0);
}

/// False unless the work is exactly a batch of gemm calls.
bool runGemm(const Context& context, const Gemm& work) {
  const Matrix& d = work.d;
  const bool plain = work.a.type == work.arithmetic && d.type == work.arithmetic &&
                     d.below == d.above && work.bias.data == nullptr &&
                     work.activation == Gemm::None && !work.conjugatesAlpha &&
                     (isSameMatrix(work.c, d) || work.beta.isKnownZero());
  const auto a = operandOf(work.a, work.rows, work.depth);
  const auto b = operandOf(work.b, work.depth, work.columns);
  if (overwrites(d, work.a) || overwrites(d, work.b)) return false;
  if (!plain || !a || !b || d.rowStride != 1 || d.columnStride < work.rows) return false;
  void* const gemm = routineFor(context, "?gemm", work.arithmetic, work.rows, work.columns,
                                work.depth, a->ld, b->ld, d.columnStride);
  if (gemm == nullptr) return false;
  HostTask(context).run([gemm, work, a = *a, b = *b] {
    for (Index i = 0; i < work.batches; ++i) {
      callFortran(gemm, a.operation, b.operation, work.rows, work.columns, work.depth, work.alpha,
                  work.a.start(i), a.ld, work.b.start(i), b.ld, work.beta, work.d.start(i),
                  work.d.columnStride);
    }
  });
  return true;
}

/// OpenBLAS multiplies the factors, widened if need be, and a kernel does the rest.
bool runGemmAndEpilogue(const Context& context, Gemm work) {
  const Type type = work.arithmetic;
  if (type != CUDA_R_32F && type != CUDA_R_64F) return false;
  std::optional<ScratchMatrix> a, b;
  if (work.a.type != type) {
    work.a = a.emplace(context, Size{work.rows, work.depth, work.batches}, type, work.a).matrix();
    work.b =
        b.emplace(context, Size{work.depth, work.columns, work.batches}, type, work.b).matrix();
  }
  const ScratchMatrix product(context, {work.rows, work.columns, work.batches}, type);
  if (!runGemm(context, {work.rows,
                         work.columns,
                         work.depth,
                         work.batches,
                         type,
                         Scalar::of(type, 1),
                         {},
                         work.a,
                         work.b,
                         {},
                         product.matrix()})) {
    return false;
  }
  work.a = product.matrix();
  launchEpilogue(context.stream, work);
  return true;
}

template <typename T>
int factorWithoutPivoting(Size size, T* a, Index ld) {
  for (Index k = 0; k < std::min(size.rows, size.columns); ++k) {
    const T* const column = a + k * ld;
    if (column[k] == T()) return static_cast<int>(k + 1);
    for (Index i = k + 1; i < size.rows; ++i) a[i + k * ld] = column[i] / column[k];
    for (Index j = k + 1; j < size.columns; ++j) {
      const T factor = a[k + j * ld];
      for (Index i = k + 1; i < size.rows; ++i) a[i + j * ld] -= column[i] * factor;
    }
  }
  return 0;
}

const char* routineName(const Reduction& work) {
  const bool complex = isComplex(work.x.type);
  switch (work.kind) {
    case Reduction::Dot:
      if (!complex) return "?dot";
      return work.x.conjugated ? "?dotc" : "?dotu";
    case Reduction::Norm:
      return complex ? "^?nrm2" : "?nrm2";
    case Reduction::AbsoluteSum:
      return complex ? "^?asum" : "?asum";
    default:
      return work.kind == Reduction::Largest ? "i?amax" : "i?amin";
  }
}

/// One long sum of floats would lose digits that cuBLAS's tree keeps, so this adds short ones.
template <typename T>
T sumInPieces(void* routine, const Reduction& work) {
  constexpr Index kPiece = 2048;
  double real = 0, imaginary = 0;
  for (Index first = 0; first < work.size; first += kPiece) {
    const Index size = std::min(kPiece, work.size - first);
    // BLAS wants the lowest address.
    const auto start = [&](const Matrix& x) {
      return x.data == nullptr ? nullptr
                               : x.blockAt(x.rowStride < 0 ? first + size - 1 : first, 0).start(0);
    };
    const T part = callFortran<T>(routine, size, start(work.x), work.x.rowStride, start(work.y),
                                  work.y.rowStride);
    real += realPart(part);
    imaginary += imaginaryPart(part);
  }
  return number<T>(real, imaginary);
}

void callReduction(void* routine, const Reduction& work) {
  const auto callFor = [&](auto result) {
    // The routines for one vector do not look at the last two arguments.
    return callFortran<decltype(result)>(routine, work.size, work.x.data, work.x.rowStride,
                                         work.y.data, work.y.rowStride);
  };
  const auto put = [&](auto value) { std::memcpy(work.result, &value, sizeof value); };
  const bool isSum = work.kind == Reduction::Dot || work.kind == Reduction::AbsoluteSum;
  if (isSum && work.resultType == CUDA_R_32F) return put(sumInPieces<float>(routine, work));
  if (isSum && work.resultType == CUDA_C_32F)
    return put(sumInPieces<Complex<float>>(routine, work));
  if (work.kind != Reduction::Largest && work.kind != Reduction::Smallest) {
    return withPrecision(work.resultType, [&](auto zero) { put(callFor(zero)); });
  }
  const int position = callFor(0);
  work.wideIndex ? put(Index{position}) : put(position);
}

}  // namespace

void reduce(const Context& context, Reduction work, Index resultBytes) {
  void* const result = work.result;
  require(result != nullptr, "the result is null");
  if (work.size <= 0 || (work.kind != Reduction::Dot && work.x.rowStride <= 0)) {
    if (context.scalarsOnDevice)
      return check(hipMemsetAsync(result, 0, resultBytes, context.stream));
    std::memset(result, 0, resultBytes);
    return;
  }
  const bool waits = !context.scalarsOnDevice && !context.isCapturing();
  if (void* const routine = routineFor(context, routineName(work), work.x.type, work.size,
                                       work.x.rowStride, work.y.rowStride)) {
    HostTask(context).run([routine, work] { callReduction(routine, work); });
    if (waits) context.synchronise();
    return;
  }
  const Scratch scratch(context, Reduction::kScratchBytes + resultBytes);
  work.scratch = scratch.data();
  if (!context.scalarsOnDevice) work.result = scratch.data<char>() + Reduction::kScratchBytes;
  launch(context.stream, work);
  if (waits) return context.fetch(result, work.result, resultBytes);
  if (!context.scalarsOnDevice)
    check(hipMemcpyAsync(result, work.result, resultBytes, hipMemcpyDeviceToHost, context.stream));
}

void copy(const Context& context, Size size, const Matrix& source, const Matrix& target) {
  const Scalar one = Scalar::of(arithmeticOf(target.type), 1);
  launch(context.stream,
         Combination{size.rows, size.columns, size.batches, one, {}, source, {}, target});
}

ScratchMatrix::ScratchMatrix(const Context& context, Size size, Type type)
    : memory_(context, size.rows * size.columns * size.batches * sizeOf(type)),
      matrix_(Matrix::columns(type, memory_.data(), std::max<Index>(size.rows, 1),
                              size.rows * size.columns)) {}

ScratchMatrix::ScratchMatrix(const Context& context, Size size, Type type, const Matrix& source)
    : ScratchMatrix(context, size, type) {
  copy(context, size, source, matrix_);
}

Matrix stage(HostTask& task, const Matrix& matrix, Size size, Access access) {
  const Context& context = task.context();
  const Index elements = size.rows * size.columns;
  if (context.route() == Route::Cpu || matrix.data == nullptr || elements * size.batches == 0) {
    return matrix;
  }
  const Index bytes = elements * size.batches * sizeOf(matrix.type);
  Matrix dense = matrix;
  const bool hasGaps = matrix.indirect || matrix.columnStride != size.rows ||
                       (size.batches > 1 && matrix.batchStride != elements);
  if (hasGaps) {
    // What lies in the gaps is not ours to write back.
    const auto gathered = std::make_shared<ScratchMatrix>(context, size, matrix.type);
    dense = gathered->matrix();
    if (access != Access::Write) copy(context, size, matrix, dense);
    task.then([&context, size, gathered, matrix, access] {
      if (access != Access::Read) copy(context, size, gathered->matrix(), matrix);
    });
  }
  dense.data = task.stage(dense.data, bytes, access);
  return dense;
}

void multiply(const Context& context, Gemm work) {
  if (work.rows == 0 || work.columns == 0 || work.batches == 0) return;
  if (work.alpha.isKnownZero() || work.depth == 0) {
    work.depth = 0;
    work.a.indirect = work.b.indirect = false;  // the factors may be absent
  } else if (context.route() == Route::Cpu) {
    if (runGemm(context, work) || runGemmAndEpilogue(context, work)) return;
  }
  launch(context.stream, work);
}

void solveTriangular(const Context& context, Size size, const Matrix& a, const Matrix& b) {
  constexpr Index kLeaf = Substitution::kLargestOrder;
  if (size.rows <= kLeaf) {
    return launch(context.stream, Substitution{size.rows, size.columns, size.batches, a, b});
  }
  // Solves one half, takes its share from the other, and solves that.
  struct Half {
    Index first, rows;
  };
  const Index middle = divideUp(size.rows / 2, kLeaf) * kLeaf;
  Half early{0, middle}, late{middle, size.rows - middle};
  if (a.above != 0) std::swap(early, late);
  const auto solve = [&](Half half) {
    solveTriangular(context, {half.rows, size.columns, size.batches},
                    a.blockAt(half.first, half.first), b.blockAt(half.first, 0));
  };
  solve(early);
  const Scalar one = Scalar::of(b.type, 1), minusOne = Scalar::of(b.type, -1);
  const Matrix coupling = a.blockAt(late.first, early.first);
  const Matrix known = b.blockAt(early.first, 0), rest = b.blockAt(late.first, 0);
  if (size.columns == 1) {
    launch(context.stream,
           MatrixVector{late.rows, early.rows, size.batches, minusOne, one, coupling, known, rest});
  } else {
    multiply(context, {late.rows, size.columns, early.rows, size.batches, b.type, minusOne, one,
                       coupling, known, rest, rest});
  }
  solve(late);
}

LuFactoriser::LuFactoriser(Type type)
    : pivoting_([getrf = Lapack("getrf_work", type)](Size size, void* a, Index ld, int* pivots) {
        return getrf(size.rows, size.columns, a, ld, pivots);
      }),
      type_(type) {}

int LuFactoriser::operator()(Size size, void* a, Index ld, int* pivots) const {
  if (pivots != nullptr) return pivoting_(size, a, ld, pivots);
  return withPrecision(
      type_, [&]<typename T>(T) { return factorWithoutPivoting(size, static_cast<T*>(a), ld); });
}

}  // namespace hipspire::math::blas
