#include "core/memory/array.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/context.h"
#include "core/base/properties.h"

namespace hipspire::core {
namespace {

struct ChannelType {
  hipArray_Format format;
  hipChannelFormatKind kind;
  int bits;
};

constexpr std::array<ChannelType, 8> kChannelTypes = {{
    {HIP_AD_FORMAT_UNSIGNED_INT8, hipChannelFormatKindUnsigned, 8},
    {HIP_AD_FORMAT_UNSIGNED_INT16, hipChannelFormatKindUnsigned, 16},
    {HIP_AD_FORMAT_UNSIGNED_INT32, hipChannelFormatKindUnsigned, 32},
    {HIP_AD_FORMAT_SIGNED_INT8, hipChannelFormatKindSigned, 8},
    {HIP_AD_FORMAT_SIGNED_INT16, hipChannelFormatKindSigned, 16},
    {HIP_AD_FORMAT_SIGNED_INT32, hipChannelFormatKindSigned, 32},
    {HIP_AD_FORMAT_HALF, hipChannelFormatKindFloat, 16},
    {HIP_AD_FORMAT_FLOAT, hipChannelFormatKindFloat, 32},
}};

bool isStacked(unsigned flags) { return (flags & (hipArrayLayered | hipArrayCubemap)) != 0; }

std::array<int, 3> largestExtent(const hipDeviceProp_t& device, hipExtent extent, unsigned flags) {
  if ((flags & hipArrayCubemap) != 0) {
    const int faces = (flags & hipArrayLayered) != 0 ? device.maxTextureCubemapLayered[1] : 6;
    return {device.maxTextureCubemap, device.maxTextureCubemap, faces};
  }
  if ((flags & hipArrayLayered) != 0) {
    if (extent.height > 0) return std::to_array(device.maxTexture2DLayered);
    return {device.maxTexture1DLayered[0], 0, device.maxTexture1DLayered[1]};
  }
  if (extent.height == 0) return {device.maxTexture1D, 0, 0};
  if (extent.depth == 0) return {device.maxTexture2D[0], device.maxTexture2D[1], 0};
  return std::to_array(device.maxTexture3D);
}

hipExtent validated(const Context& context, hipExtent extent, unsigned flags) {
  requireFlags(
      flags, hipArrayLayered | hipArraySurfaceLoadStore | hipArrayCubemap | hipArrayTextureGather);
  require(extent.width > 0, "an array's width cannot be zero");
  require(!isStacked(flags) || extent.depth > 0, "a layered array or cubemap needs a depth");
  require(
      (flags & hipArrayCubemap) == 0 || (extent.width == extent.height && extent.depth % 6 == 0),
      "a cubemap has six square faces");
  require((flags & hipArrayTextureGather) == 0 || (extent.height > 0 && extent.depth == 0),
          "only a two-dimensional array can be gathered from");
  const auto [width, height, depth] = largestExtent(context.device().properties(), extent, flags);
  require(extent.width <= size_t(width) && extent.height <= size_t(height) &&
              extent.depth <= size_t(depth),
          "the extent is beyond the device's limits for such an array");
  return extent;
}

}  // namespace

unsigned channelCountOf(const hipChannelFormatDesc& format) {
  const unsigned count = format.w != 0 ? 4 : format.y != 0 ? 2 : 1;
  const int upper = count == 4 ? format.x : 0;
  require(format.y == (count > 1 ? format.x : 0) && format.z == upper && format.w == upper,
          "a format has 1, 2 or 4 channels of the same size");
  return count;
}

hipArray_Format arrayFormatOf(const hipChannelFormatDesc& format) {
  const auto* const type = std::ranges::find_if(kChannelTypes, [&](const ChannelType& candidate) {
    return candidate.kind == format.f && candidate.bits == format.x;
  });
  require(type != kChannelTypes.end(), "no format has channels of that kind and size");
  return type->format;
}

size_t elementBytesOf(const hipChannelFormatDesc& format) {
  const unsigned channels = channelCountOf(format);
  return channels * channelFormatOf(arrayFormatOf(format), channels).x / 8;
}

hipChannelFormatDesc channelFormatOf(hipArray_Format format, unsigned channels) {
  const auto* const type = std::ranges::find(kChannelTypes, format, &ChannelType::format);
  require(type != kChannelTypes.end(), "unknown array format");
  require(channels == 1 || channels == 2 || channels == 4, "a format has 1, 2 or 4 channels");
  const int upper = channels == 4 ? type->bits : 0;
  return {type->bits, channels > 1 ? type->bits : 0, upper, upper, type->kind};
}

Array::Array(Context& context, const hipChannelFormatDesc& format, hipExtent extent, unsigned flags)
    : format_(format),
      extent_(validated(context, extent, flags)),
      flags_(flags),
      elementBytes_(elementBytesOf(format)),
      // Texture units need each slice to start at twice the alignment of a row.
      pitch_(roundedUp(rowBytes(), kPitchAlignment * (slices() > 1 && rows() % 2 != 0 ? 2 : 1))),
      memory_(context, pitch_ * rows() * slices()) {}

MipmappedArray::MipmappedArray(Context& context, const hipChannelFormatDesc& format,
                               hipExtent extent, unsigned levels, unsigned flags) {
  const size_t longest =
      std::max({extent.width, extent.height, isStacked(flags) ? 0 : extent.depth, size_t{1}});
  const auto halve = [](size_t& size) { size = size > 1 ? size / 2 : size; };
  levels_.resize(std::clamp<size_t>(levels, 1, std::bit_width(longest)));
  for (auto& level : levels_) {
    level = std::make_shared<Array>(context, format, extent, flags);
    level->createWeakHandle(level);
    halve(extent.width);
    halve(extent.height);
    if (!isStacked(flags)) halve(extent.depth);
  }
}

Array& MipmappedArray::level(size_t index) const {
  require(index < levels_.size(), "the mipmapped array has no such level");
  return *levels_[index];
}

}  // namespace hipspire::core
