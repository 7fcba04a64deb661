#pragma once

#include <optional>
#include <span>
#include <vector>

#include "abi/texture_descriptor.h"
#include "core/base/context.h"

namespace hipspire::core {

class Array;

struct TextureDescription {
  hipResourceDesc resource{};
  std::optional<hipTextureDesc> sampling;  ///< a surface has none
  std::optional<hipResourceViewDesc> view;
};

/// Checks HIP's description of a texture or surface, and turns it into what kernels read.
class TextureLayout {
 public:
  TextureLayout(Context& context, const TextureDescription& description);

  size_t bytes() const;
  uint32_t slices() const { return descriptor_.first.size[2]; }
  /// Nothing for a texture that has more to it than a backend's sampler.
  std::optional<backend::Sampler::Description> forSampler(uint32_t slice) const;
  /// The descriptor and its tables, for that place in device memory. Each slice has a sampler or
  /// zero.
  std::vector<std::byte> imageAt(const std::byte* address,
                                 std::span<const uint64_t> samplers) const;

 private:
  void addResource(Context& context, const hipResourceDesc& resource);
  void addArray(const Array& array);
  void addMemory(const void* start, const hipChannelFormatDesc& format, size_t width, size_t height,
                 size_t pitch);
  void applyView(const hipResourceViewDesc& view);
  void applyFormat();
  void applySampling(const hipTextureDesc& sampling, hipResourceType type);

  hipChannelFormatDesc format_{};
  unsigned arrayFlags_ = 0;
  bool isSampled_ = false;  ///< kernels read it by coordinates
  abi::TextureDescriptor descriptor_{};
  std::vector<abi::TextureLevel> levels_;
  std::vector<float> srgbTable_;
};

}  // namespace hipspire::core
