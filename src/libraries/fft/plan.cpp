// cuFFT's plans.
#include <hipspire/math/cufft_types.h>

#include <algorithm>
#include <map>
#include <optional>

#include "libraries/common/nvidia.h"
#include "libraries/fft/transform.h"

namespace hipspire::math::fft {
namespace {

constexpr int kForward = -1, kInverse = 1;

/// Where the caller's input or output lies. Without an embedding it has no gaps.
struct Layout {
  std::vector<long long> embedding = {};
  long long stride = 1, distance = 0;
};

struct Problem {
  cufftType type;
  std::vector<long long> sizes;
  long long batches = 1;
  Layout input = {}, output = {};

  Type complex() const {
    return type == CUFFT_C2C || type == CUFFT_R2C || type == CUFFT_C2R ? CUDA_C_32F : CUDA_C_64F;
  }
  Kind kind() const {
    if (type == CUFFT_R2C || type == CUFFT_D2Z) return Kind::RealToComplex;
    return type == CUFFT_C2R || type == CUFFT_Z2D ? Kind::ComplexToReal : Kind::ComplexToComplex;
  }
};

void checkProblem(const Problem& problem) {
  const cufftType type = problem.type;
  if (type != CUFFT_Z2Z && type != CUFFT_C2C && problem.kind() == Kind::ComplexToComplex) {
    throw Status{CUFFT_INVALID_TYPE, "there is no such type of transform"};
  }
  if (!isWithinLimits(problem.sizes, problem.batches)) {
    throw Status{CUFFT_INVALID_SIZE, "a size or the batch is out of range"};
  }
}

template <typename Integer>
Problem many(int rank, const Integer* sizes, const Integer* inputEmbedding, Index inputStride,
             Index inputDistance, const Integer* outputEmbedding, Index outputStride,
             Index outputDistance, cufftType type, Index batches) {
  if (rank < 1 || rank > kAxes) throw Status{CUFFT_INVALID_SIZE, "the rank is not 1, 2 or 3"};
  Problem problem{type, {&need(sizes), sizes + rank}, batches};
  if (inputEmbedding != nullptr && outputEmbedding != nullptr) {
    problem.input = {{inputEmbedding, inputEmbedding + rank}, inputStride, inputDistance};
    problem.output = {{outputEmbedding, outputEmbedding + rank}, outputStride, outputDistance};
  }
  return problem;
}

cufftType typeFor(Type input, Type output, Type execution) {
  supported(isComplex(execution) && realOf(input) == realOf(execution) &&
                realOf(output) == realOf(execution) && (isComplex(input) || isComplex(output)),
            "this mixture of data types");
  const bool single = execution == CUDA_C_32F;
  if (!isComplex(input)) return single ? CUFFT_R2C : CUFFT_D2Z;
  if (!isComplex(output)) return single ? CUFFT_C2R : CUFFT_Z2D;
  return single ? CUFFT_C2C : CUFFT_Z2Z;
}

View viewOf(const Problem& problem, const Layout& layout, void* data, bool isReal, bool inPlace) {
  std::vector<long long> extents = layout.embedding;
  if (extents.empty()) {
    // Real lines are padded to the size of their spectrum when they share its memory.
    extents = problem.sizes;
    const long long spectrum = extents.back() / 2 + 1;
    if (problem.kind() != Kind::ComplexToComplex && !isReal) extents.back() = spectrum;
    if (isReal && inPlace) extents.back() = 2 * spectrum;
  }
  extents.insert(extents.begin(), kAxes - extents.size(), 1);
  const Index row = layout.stride * extents[2], plane = row * extents[1];
  return {data,
          {plane, row, layout.stride},
          layout.embedding.empty() ? plane * extents[0] : layout.distance,
          isReal};
}

const NvidiaLibrary& nvidiasLibrary() {
  static const NvidiaLibrary library{"libcufft.so.12", "libcufft.so.11"};
  return library;
}

class Plan : public Context {
 public:
  Plan() = default;
  ~Plan() {
    if (twin_) reinterpret_cast<int (*)(int)>(nvidiasLibrary().find("cufftDestroy"))(*twin_);
  }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  void make(Problem problem) {
    if (problem_) throw Status{CUFFT_INVALID_PLAN, "the plan is made already"};
    checkProblem(problem);
    problem_ = std::move(problem);
    if (route() == Route::Nvidia && nvidiasLibrary()) makeTwin();
    if (!twin_) makeTransform();
  }

  const Problem& problem() const {
    if (!problem_) throw Status{CUFFT_INVALID_PLAN, "the plan is not made yet"};
    return *problem_;
  }

  void run(cufftType type, void* input, void* output, int direction) {
    const Kind kind = problem().kind();
    if (type != problem_->type) throw Status{CUFFT_INVALID_TYPE, "the plan is of another type"};
    require(input != nullptr && output != nullptr, "the input or the output is null");
    if (kind != Kind::ComplexToComplex)
      direction = kind == Kind::RealToComplex ? kForward : kInverse;
    require(direction == kForward || direction == kInverse, "there is no such direction");
    if (twin_ && !isCapturing()) {
      const NativeStream native(*this);
      nvidiasLibrary().call("cufftSetStream", *twin_, native.get());
      const int status = nvidiasLibrary().call("cufftXtExec", *twin_, input, output, direction);
      if (status != CUFFT_SUCCESS) throw Status{status, "NVIDIA's library failed"};
      return;
    }
    if (!transform_) makeTransform();
    const bool inPlace = input == output;
    transform_->run(
        *this, viewOf(*problem_, problem_->input, input, kind == Kind::RealToComplex, inPlace),
        viewOf(*problem_, problem_->output, output, kind == Kind::ComplexToReal, inPlace),
        direction == kInverse);
  }

 private:
  void makeTransform() {
    std::array<Index, kAxes> sizes{1, 1, 1};
    std::ranges::copy_backward(problem_->sizes, sizes.end());
    transform_.emplace(problem_->complex(), problem_->kind(), sizes, problem_->batches);
  }

  void makeTwin() {
    const NvidiaLibrary& library = nvidiasLibrary();
    enterCudaContext(*this);
    int twin = 0;
    if (library.call("cufftCreate", &twin) != CUFFT_SUCCESS) return;
    Problem& p = *problem_;
    const auto extents = [](Layout& layout) {
      return layout.embedding.empty() ? nullptr : layout.embedding.data();
    };
    size_t bytes = 0;
    const int status =
        library.call("cufftMakePlanMany64", twin, static_cast<int>(p.sizes.size()), p.sizes.data(),
                     extents(p.input), p.input.stride, p.input.distance, extents(p.output),
                     p.output.stride, p.output.distance, p.type, p.batches, &bytes);
    if (status == CUFFT_SUCCESS) {
      twin_ = twin;
    } else {
      library.call("cufftDestroy", twin);
    }
  }

  std::optional<Problem> problem_;
  std::optional<Transform> transform_;
  std::optional<int> twin_;
};

/// Programs know plans by number.
struct Plans {
  std::mutex mutex;
  std::map<cufftHandle, std::unique_ptr<Plan>> byNumber;
  cufftHandle lastNumber = 0;
};

Plans& plans() {
  static auto* const all = new Plans;
  return *all;
}

Plan& use(cufftHandle number) {
  const std::lock_guard lock(plans().mutex);
  const auto found = plans().byNumber.find(number);
  if (found == plans().byNumber.end()) throw Status{CUFFT_INVALID_PLAN, "there is no such plan"};
  return *found->second;
}

void create(cufftHandle* number, std::optional<Problem> problem = {}) {
  cufftHandle& created = need(number);
  auto plan = std::make_unique<Plan>();
  if (problem) plan->make(std::move(*problem));
  const std::lock_guard lock(plans().mutex);
  created = ++plans().lastNumber;
  plans().byNumber[created] = std::move(plan);
}

void destroy(cufftHandle number) {
  std::unique_lock lock(plans().mutex);
  const auto removed = plans().byNumber.extract(number);
  lock.unlock();  // freeing its memory waits for the device
}

/// A plan finds its own temporary memory, so the caller need give none.
void estimate(const Problem& problem, size_t* workBytes) {
  checkProblem(problem);
  need(workBytes) = 0;
}

void make(Plan& plan, Problem problem, size_t* workBytes) {
  plan.make(std::move(problem));
  if (workBytes != nullptr) *workBytes = 0;
}

}  // namespace

#include "cufft/plan.inc"

}  // namespace hipspire::math::fft
