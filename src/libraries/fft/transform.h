// The portable Fourier transform: one axis after the other, in passes over device memory.
#pragma once

#include <array>

#include "libraries/common/context.h"
#include "libraries/fft/kernels.h"

namespace hipspire::math::fft {

enum class Kind { ComplexToComplex, RealToComplex, ComplexToReal };

/// Whether all are positive, and the elements of the batch can be counted with room to spare.
bool isWithinLimits(const std::vector<long long>& sizes, Index batches);

/// Takes data through a number of steps, each of which reads one array and writes another.
class Relay;

/// The transform of lines of one length.
class LineTransform {
 public:
  LineTransform(Type complex, Index length);

  int steps() const;
  void run(const Context& context, Lines lines, bool inverse, Relay& relay) const;

 private:
  void runAsConvolution(const Context& context, Lines lines, bool inverse, Relay& relay) const;

  Type complex_;
  std::vector<int> radices_;
  DeviceMemory roots_;

  // A length with a large prime factor is a convolution with a chirp, as Bluestein showed, and that
  // is done by transforms of a power of two.
  std::shared_ptr<LineTransform> padded_;
  Index paddedLength_ = 0;
  DeviceMemory chirp_, chirpSpectrum_;
};

class Transform {
 public:
  /// Missing axes have size 1, and come first.
  Transform(Type complex, Kind kind, std::array<Index, kAxes> sizes, Index batches);

  /// The two may be the same memory.
  void run(const Context& context, const View& input, const View& output, bool inverse,
           double scale = 1) const;

 private:
  Type complex_;
  Kind kind_;
  std::array<Index, kAxes> sizes_;
  Index batches_;
  std::vector<LineTransform> axes_;
};

}  // namespace hipspire::math::fft
