#include "core/texture/texture_layout.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/base/context.h"
#include "core/memory/array.h"

namespace hipspire::core {
namespace {

using Address = abi::TextureDescriptor::Address;
using Channel = abi::TextureDescriptor::Channel;

hipChannelFormatDesc channelFormatOf(hipResourceViewFormat format) {
  // The formats come in threes, of 1, 2 and 4 channels.
  constexpr std::array kTypes = {HIP_AD_FORMAT_UNSIGNED_INT8,  HIP_AD_FORMAT_SIGNED_INT8,
                                 HIP_AD_FORMAT_UNSIGNED_INT16, HIP_AD_FORMAT_SIGNED_INT16,
                                 HIP_AD_FORMAT_UNSIGNED_INT32, HIP_AD_FORMAT_SIGNED_INT32,
                                 HIP_AD_FORMAT_HALF,           HIP_AD_FORMAT_FLOAT};
  const unsigned index = format - hipResViewFormatUnsignedChar1;
  require(index < 3 * kTypes.size(), hipErrorNotSupported,
          "block-compressed textures are not supported");
  return core::channelFormatOf(kTypes[index / 3], 1U << index % 3);
}

Address addressOf(hipTextureAddressMode mode, bool normalizesCoordinates) {
  switch (mode) {
    case hipAddressModeWrap:
      return normalizesCoordinates ? Address::Wrap : Address::Clamp;
    case hipAddressModeMirror:
      return normalizesCoordinates ? Address::Mirror : Address::Clamp;
    case hipAddressModeClamp:
      return Address::Clamp;
    case hipAddressModeBorder:
      return Address::Border;
  }
  fail(hipErrorInvalidValue, "unknown address mode");
}

bool isLinear(hipTextureFilterMode mode) {
  require(mode == hipFilterModePoint || mode == hipFilterModeLinear, "unknown filter mode");
  return mode == hipFilterModeLinear;
}

uint32_t integerBorder(float colour) {
  const double bounded = std::fmin(std::fmax(double{colour}, INT32_MIN), UINT32_MAX);
  return static_cast<uint32_t>(static_cast<int64_t>(bounded));
}

std::vector<float> linearFromSrgb() {
  std::vector<float> table(256);
  for (size_t byte = 0; byte < table.size(); ++byte) {
    const double x = static_cast<double>(byte) / 255;
    table[byte] = static_cast<float>(x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4));
  }
  return table;
}

}  // namespace

TextureLayout::TextureLayout(Context& context, const TextureDescription& description) {
  const hipResourceType type = description.resource.resType;
  require(description.sampling || type == hipResourceTypeArray, "a surface needs an array");
  require(
      !description.view || type == hipResourceTypeArray || type == hipResourceTypeMipmappedArray,
      "only an array or a mipmapped array can have a view");
  addResource(context, description.resource);
  if (description.view) applyView(*description.view);
  descriptor_.first = levels_.front();
  descriptor_.levelCount = static_cast<uint32_t>(levels_.size());
  applyFormat();
  if (description.sampling) applySampling(*description.sampling, type);
}

void TextureLayout::addResource(Context& context, const hipResourceDesc& resource) {
  const hipDeviceProp_t& device = context.device().properties();
  switch (resource.resType) {
    case hipResourceTypeArray:
      addArray(*Array::from(resource.res.array.array, hipErrorInvalidValue));
      return;
    case hipResourceTypeMipmappedArray: {
      const auto mipmap = MipmappedArray::from(resource.res.mipmap.mipmap);
      for (size_t level = 0; level < mipmap->levelCount(); ++level) addArray(mipmap->level(level));
      return;
    }
    case hipResourceTypeLinear: {
      const auto& linear = resource.res.linear;
      // CUDA takes a size past the allocation's end. Fetches there give zero, as past any end.
      const auto allocation = address_space::at(linear.devPtr);
      const size_t room = allocation->size() - allocation->offsetOf(linear.devPtr);
      const size_t width = std::min(linear.sizeInBytes, room) / elementBytesOf(linear.desc);
      require(linear.sizeInBytes / elementBytesOf(linear.desc) <= size_t(device.maxTexture1DLinear),
              "the texture is wider than maxTexture1DLinear");
      addMemory(linear.devPtr, linear.desc, width, 1, width * elementBytesOf(linear.desc));
      return;
    }
    case hipResourceTypePitch2D: {
      const auto& pitched = resource.res.pitch2D;
      require(pitched.width <= size_t(device.maxTexture2DLinear[0]) &&
                  pitched.height <= size_t(device.maxTexture2DLinear[1]) &&
                  pitched.pitchInBytes <= size_t(device.maxTexture2DLinear[2]),
              "the texture is larger than maxTexture2DLinear");
      addMemory(pitched.devPtr, pitched.desc, pitched.width, pitched.height, pitched.pitchInBytes);
      return;
    }
  }
  fail(hipErrorInvalidValue, "unknown resource type");
}

void TextureLayout::addArray(const Array& array) {
  format_ = array.format();
  arrayFlags_ = array.flags();
  levels_.push_back(
      {reinterpret_cast<uint64_t>(array.data()),
       array.pitch(),
       array.pitch() * array.rows(),
       {uint32_t(array.extent().width), uint32_t(array.rows()), uint32_t(array.slices())}});
}

void TextureLayout::addMemory(const void* start, const hipChannelFormatDesc& format, size_t width,
                              size_t height, size_t pitch) {
  const size_t texelBytes = elementBytesOf(format);
  require(width > 0 && height > 0, "a texture cannot be empty");
  require(pitch >= width * texelBytes, "the pitch is less than a row");
  require((reinterpret_cast<size_t>(start) | pitch) % texelBytes == 0,
          "the address and the pitch must be multiples of a texel's size");
  const auto allocation = address_space::at(start);
  allocation->requireRoom(start, (height - 1) * pitch + width * texelBytes);
  const void* onDevice = allocation->deviceAddressOf(start);
  require(onDevice != nullptr, "kernels cannot reach the texture's memory");
  format_ = format;
  levels_.push_back(
      {reinterpret_cast<uint64_t>(onDevice), pitch, 0, {uint32_t(width), uint32_t(height), 1}});
}

void TextureLayout::applyView(const hipResourceViewDesc& view) {
  if (view.format != hipResViewFormatNone) {
    const hipChannelFormatDesc format = channelFormatOf(view.format);
    require(elementBytesOf(format) == elementBytesOf(format_),
            "a view cannot change a texel's size");
    format_ = format;
  }
  const uint32_t* size = levels_.front().size;
  require(view.width == size[0] && std::max<size_t>(view.height, 1) == size[1],
          "a view cannot change the extent");
  require(view.firstMipmapLevel <= view.lastMipmapLevel && view.lastMipmapLevel < levels_.size(),
          "the view has mipmap levels that the array lacks");
  levels_.resize(view.lastMipmapLevel + 1);
  levels_.erase(levels_.begin(), levels_.begin() + view.firstMipmapLevel);

  if ((arrayFlags_ & hipArrayLayered) == 0) return;
  const uint32_t slicesPerLayer = (arrayFlags_ & hipArrayCubemap) != 0 ? 6 : 1;
  require(view.firstLayer <= view.lastLayer &&
              view.lastLayer < levels_.front().size[2] / slicesPerLayer,
          "the view has layers that the array lacks");
  for (abi::TextureLevel& level : levels_) {
    level.base += level.sliceBytes * slicesPerLayer * view.firstLayer;
    level.size[2] = slicesPerLayer * (view.lastLayer - view.firstLayer + 1);
  }
}

void TextureLayout::applyFormat() {
  descriptor_.channel = format_.f == hipChannelFormatKindFloat    ? Channel::Float
                        : format_.f == hipChannelFormatKindSigned ? Channel::Signed
                                                                  : Channel::Unsigned;
  descriptor_.channelBytes = format_.x / 8;
  descriptor_.channels = channelCountOf(format_);
  descriptor_.plainBytes = elementBytesOf(format_);
}

void TextureLayout::applySampling(const hipTextureDesc& sampling, hipResourceType type) {
  abi::TextureDescriptor& texture = descriptor_;
  require(sampling.readMode == hipReadModeElementType ||
              sampling.readMode == hipReadModeNormalizedFloat,
          "unknown read mode");
  const bool isNarrow = texture.channelBytes < 4;
  const bool isFloat = texture.channel == Channel::Float;
  texture.normalizesValues =
      sampling.readMode == hipReadModeNormalizedFloat && isNarrow && !isFloat;
  const bool givesFloats = isFloat || texture.normalizesValues;
  if (givesFloats && isNarrow) texture.plainBytes = 0;
  if (sampling.sRGB != 0 && texture.normalizesValues && texture.channel == Channel::Unsigned &&
      texture.channelBytes == 1) {
    srgbTable_ = linearFromSrgb();
  }
  // Linear memory is only ever fetched by index.
  if (type == hipResourceTypeLinear) return;
  isSampled_ = true;

  const bool isMipmapped = type == hipResourceTypeMipmappedArray;
  texture.normalizesCoordinates = sampling.normalizedCoords != 0 || isMipmapped;
  texture.filters = isLinear(sampling.filterMode);
  texture.filtersLevels = isMipmapped && isLinear(sampling.mipmapFilterMode);
  require(givesFloats || !(texture.filters || texture.filtersLevels),
          "only a texture that is read as floats can be filtered");
  for (int axis = 0; axis < 3; ++axis) {
    texture.address[axis] = addressOf(sampling.addressMode[axis], texture.normalizesCoordinates);
  }
  for (int channel = 0; channel < texture.channels; ++channel) {
    const float colour = sampling.borderColor[channel];
    texture.border[channel] = givesFloats ? std::bit_cast<uint32_t>(colour) : integerBorder(colour);
  }
  const auto withinLevels = [&](float level) {
    return std::fmin(std::fmax(level, 0.0F), static_cast<float>(levels_.size() - 1));
  };
  texture.levelBias = sampling.mipmapLevelBias;
  texture.leastLevel = withinLevels(sampling.minMipmapLevelClamp);
  texture.mostLevel = withinLevels(sampling.maxMipmapLevelClamp);
}

size_t TextureLayout::bytes() const {
  return abi::kSliceSamplersOffset + slices() * sizeof(uint64_t) + std::span(levels_).size_bytes() +
         std::span(srgbTable_).size_bytes();
}

std::optional<backend::Sampler::Description> TextureLayout::forSampler(uint32_t slice) const {
  using Sampled = backend::Sampler::Description;
  const abi::TextureDescriptor& texture = descriptor_;
  const bool hasBorder = std::ranges::count(texture.address, Address::Border) > 0;
  if (!isSampled_ || levels_.size() > 1 || (arrayFlags_ & hipArrayCubemap) != 0 ||
      !srgbTable_.empty() || (hasBorder && std::ranges::count(texture.border, 0U) < 4)) {
    return std::nullopt;
  }
  return Sampled{
      .base = reinterpret_cast<const void*>(texture.first.base + slice * texture.first.sliceBytes),
      .rowBytes = texture.first.rowBytes,
      .width = texture.first.size[0],
      .height = texture.first.size[1],
      .channel = static_cast<Sampled::Channel>(texture.channel),
      .channelBytes = texture.channelBytes,
      .channels = texture.channels,
      .address = {static_cast<Sampled::Address>(texture.address[0]),
                  static_cast<Sampled::Address>(texture.address[1])},
      .normalizesValues = texture.normalizesValues,
      .normalizesCoordinates = texture.normalizesCoordinates,
      .filters = texture.filters};
}

std::vector<std::byte> TextureLayout::imageAt(const std::byte* address,
                                              std::span<const uint64_t> samplers) const {
  std::vector<std::byte> image(abi::kSliceSamplersOffset);
  const auto append = [&](std::span<const std::byte> table) {
    const auto place = reinterpret_cast<uint64_t>(address + image.size());
    image.insert(image.end(), table.begin(), table.end());
    return table.empty() ? 0 : place;
  };
  abi::TextureDescriptor descriptor = descriptor_;
  append(std::as_bytes(samplers));
  descriptor.levels = append(std::as_bytes(std::span(levels_)));
  descriptor.srgbTable = append(std::as_bytes(std::span(srgbTable_)));
  descriptor.sampler = samplers.size() == 1 ? samplers[0] : 0;
  std::memcpy(image.data(), &descriptor, sizeof descriptor);
  return image;
}

}  // namespace hipspire::core
