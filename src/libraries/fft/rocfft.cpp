// rocFFT's plans. Its lengths and strides begin with the axis that varies fastest.
#include <hipspire/math/rocfft_types.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "libraries/fft/transform.h"

namespace hipspire::math::fft {

struct GivenLayout {
  Index offset = 0;
  std::vector<Index> strides;  ///< none, or a distance of zero, for those without gaps
  Index distance = 0;
};

}  // namespace hipspire::math::fft

struct rocfft_plan_description_t {
  hipspire::math::fft::GivenLayout input, output;
  double scale = 1;
};

struct rocfft_execution_info_t {
  hipStream_t stream = nullptr;
};

struct rocfft_plan_t {
  struct Side {
    hipspire::math::fft::View view;
    size_t offsetBytes;
  };

  hipspire::math::Context context;
  hipspire::math::fft::Transform transform;
  Side input, output;
  double scale;
  bool inverse, inPlace;
};

namespace hipspire::math::fft {
namespace {

using Description = rocfft_plan_description_t;

GivenLayout layoutOf(rocfft_array_type kind, const size_t* offsets, size_t count,
                     const size_t* strides, size_t distance) {
  supported(kind != rocfft_array_type_complex_planar && kind != rocfft_array_type_hermitian_planar,
            "a planar array");
  GivenLayout layout;
  if (offsets != nullptr) layout.offset = offsets[0];
  if (strides != nullptr) layout.strides.assign(strides, strides + count);
  layout.distance = distance;
  return layout;
}

rocfft_plan_t::Side sideOf(const GivenLayout& layout, std::vector<Index> extents, Type element) {
  if (!layout.strides.empty() && layout.strides.size() < extents.size()) {
    throw Status{rocfft_status_invalid_strides, "there are fewer strides than dimensions"};
  }
  View view{nullptr, {}, layout.distance, !isComplex(element)};
  Index next = 1, span = 1;
  for (size_t axis = 0; axis < kAxes; ++axis) {
    const bool exists = axis < extents.size();
    const Index stride = exists && !layout.strides.empty() ? layout.strides[axis] : next;
    view.strides[kAxes - 1 - axis] = stride;
    next = stride * (exists ? extents[axis] : 1);
    span = std::max(span, next);
  }
  if (layout.distance == 0) view.batchStride = span;
  return {view, static_cast<size_t>(layout.offset * sizeOf(element))};
}

void create(rocfft_plan* plan, rocfft_result_placement placement, rocfft_transform_type type,
            rocfft_precision precision, size_t rank, const size_t* lengths, size_t batches,
            const Description* given) {
  rocfft_plan& created = need(plan);
  if (rank < 1 || rank > kAxes)
    throw Status{rocfft_status_invalid_dimensions, "the rank is not 1, 2 or 3"};
  supported(precision <= rocfft_precision_double, "half precision");
  require(type <= rocfft_transform_type_real_inverse, "there is no such type of transform");
  const std::vector<Index> whole(&need(lengths), lengths + rank);
  require(isWithinLimits({whole.begin(), whole.end()}, batches),
          "a length or the batch is out of range");

  const Type complex = precision == rocfft_precision_double ? CUDA_C_64F : CUDA_C_32F;
  const bool inPlace = placement == rocfft_placement_inplace;
  const Kind kind = type == rocfft_transform_type_real_forward   ? Kind::RealToComplex
                    : type == rocfft_transform_type_real_inverse ? Kind::ComplexToReal
                                                                 : Kind::ComplexToComplex;
  const auto side = [&](const GivenLayout& layout, bool isReal) {
    std::vector<Index> extents = whole;
    // Real lines are padded to the size of their spectrum when they share its memory.
    if (kind != Kind::ComplexToComplex && (inPlace || !isReal))
      extents[0] = (whole[0] / 2 + 1) * (isReal ? 2 : 1);
    return sideOf(layout, extents, isReal ? realOf(complex) : complex);
  };
  const Description description = given != nullptr ? *given : Description();
  std::array<Index, kAxes> sizes{1, 1, 1};
  std::ranges::copy(whole, sizes.rbegin());
  created = new rocfft_plan_t{
      {},
      Transform(complex, kind, sizes, batches),
      side(description.input, kind == Kind::RealToComplex),
      side(description.output, kind == Kind::ComplexToReal),
      description.scale,
      kind == Kind::ComplexToReal || type == rocfft_transform_type_complex_inverse,
      inPlace};
}

void execute(const rocfft_plan_t& plan, void** inputs, void** outputs,
             const rocfft_execution_info_t* info) {
  const auto viewOf = [](const rocfft_plan_t::Side& side, void** arrays) {
    View view = side.view;
    view.data = &need(static_cast<char*>(need(arrays))) + side.offsetBytes;
    return view;
  };
  plan.transform.run(
      Context(plan.context, info != nullptr ? info->stream : nullptr), viewOf(plan.input, inputs),
      viewOf(plan.output, plan.inPlace ? inputs : outputs), plan.inverse, plan.scale);
}

}  // namespace

#include "rocfft/rocfft.inc"

}  // namespace hipspire::math::fft
