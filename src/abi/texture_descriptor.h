// What a texture or surface object points to, in device memory. The portable library in bitcode/
// includes this file too. Compiled programs hold this layout: nothing here may move or change its
// meaning, and new members go at the end of TextureDescriptor.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hipspire::abi {

/// One mipmap level. The layers, and a cubemap's faces, are its slices.
struct TextureLevel {
  uint64_t base;
  uint64_t rowBytes;
  uint64_t sliceBytes;
  uint32_t size[3];  ///< in texels, at least one
};

struct TextureDescriptor {
  enum class Channel : uint8_t { Signed, Unsigned, Float };
  enum class Address : uint8_t { Wrap, Clamp, Mirror, Border };

  TextureLevel first;
  uint64_t levels;     ///< the address of all TextureLevels
  uint64_t srgbTable;  ///< if not zero, the address of the linear value of each byte, as floats
  uint32_t levelCount;
  float levelBias;
  float leastLevel;  ///< these two lie within the levels
  float mostLevel;
  uint32_t border[4];  ///< as a fetch returns it

  Channel channel;
  uint8_t channelBytes;
  uint8_t channels;
  uint8_t plainBytes;  ///< a texel's size if a fetch returns it as it is stored, else zero
  Address address[3];
  bool normalizesValues;
  bool normalizesCoordinates;
  bool filters;
  bool filtersLevels;

  uint64_t sampler;  ///< if not zero, there is one slice, and the device's texture units read it
};

/// This many bytes into the object lies such a sampler, or zero, for each slice of the first level.
constexpr size_t kSliceSamplersOffset = 256;
static_assert(sizeof(TextureDescriptor) <= kSliceSamplersOffset);

static_assert(sizeof(TextureLevel) == 40 && offsetof(TextureDescriptor, channel) == 88 &&
              offsetof(TextureDescriptor, filtersLevels) == 98);

}  // namespace hipspire::abi
