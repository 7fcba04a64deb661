// The portable transform's kernels. Between them the data is complex and without gaps.
#pragma once

#include "libraries/common/numbers.h"

namespace hipspire::math::fft {

inline constexpr int kAxes = 3;

/// A batch of arrays of three axes, the last varying fastest. Strides count elements.
struct View {
  void* data;
  Index strides[kAxes];
  Index batchStride;
  bool isReal = false;
};

/// Copies, and changes between real and complex elements.
struct Rearrangement {
  Index sizes[kAxes], batches;
  View source, target;
  /// The source has only the first half of the last axis; the rest is its conjugate mirror image.
  bool completesSpectrum = false;
  bool scales = false;
  Scalar scale = {};  ///< real
};

/// Lines of `length` elements that lie `inner` apart: the middle axis of an array.
struct Lines {
  Index outer, length, inner;

  constexpr Index elements() const { return outer * length * inner; }
};

/// One step of Stockham's algorithm. Before it a line holds transforms of `done` points each, and
/// after it those of `done * radix` points, in the natural order.
struct Pass {
  static constexpr int kLargestOddRadix = 31;
  static constexpr int kLargestPowerOfTwo = 1024;

  Lines lines;
  int radix;
  Index done;
  const void* source;
  void* target;
  const void* roots;  ///< exp(-2 pi i k / length) for each k
  bool inverse;
};

/// Multiplies each line by a vector, and cuts it or pads it with zeros to the target's length.
struct Modulation {
  Lines lines;  ///< of the target
  Index sourceLength;
  const void* source;
  void* target;
  const void* factors;
  bool conjugatesFactors;
};

void launch(hipStream_t stream, Type complex, const Rearrangement& work);
void launch(hipStream_t stream, Type complex, const Pass& work);
void launch(hipStream_t stream, Type complex, const Modulation& work);

}  // namespace hipspire::math::fft
