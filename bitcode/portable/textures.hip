// Samples textures in plain memory by CUDA's rules. Only an unfiltered read of a texel as it is
// stored is inlined into the kernel. Where the runtime has made a sampler, the device reads
// instead.
#include <hip/detail/import.h>
#include <hip/detail/narrow_float.h>
#include <hip/detail/texel.h>
#include <hip/surface_functions.h>

#include "abi/texture_descriptor.h"
#include "state.h"

HIPSPIRE_PURE_FUNCTION unsigned __hipspire_texture_has_units();
HIPSPIRE_PURE_FUNCTION uint64_t __hipspire_texture_sampler_at(uint64_t address);
HIPSPIRE_PURE_FUNCTION unsigned __hipspire_texture_sample(uint64_t sampler, float x, float y,
                                                          unsigned channel);

namespace __hipspire {
namespace {

using Texture = hipspire::abi::TextureDescriptor;
using Level = hipspire::abi::TextureLevel;
using Address = Texture::Address;
using Channel = Texture::Channel;

constexpr int kOutside = -1;
constexpr int kFaces = 6;

__device__ const Texture& describe(const void* object) {
  return *static_cast<const Texture*>(object);
}

template <typename T>
__device__ T clamp(T x, T least, T most) {
  return __builtin_elementwise_min(__builtin_elementwise_max(x, least), most);
}

// Texels.

__device__ char* addressOf(const Level& level, size_t xBytes, int y, int slice) {
  return reinterpret_cast<char*>(level.base + slice * level.sliceBytes + y * level.rowBytes +
                                 xBytes);
}

HIPSPIRE_DEVICE unsigned loadChannel(const char* texel, unsigned bytes, unsigned channel) {
  if (bytes == 1) return reinterpret_cast<const uint8_t*>(texel)[channel];
  if (bytes == 2) return reinterpret_cast<const uint16_t*>(texel)[channel];
  return reinterpret_cast<const uint32_t*>(texel)[channel];
}

__device__ unsigned decodeChannel(const Texture& texture, const char* texel, unsigned channel) {
  if (channel >= texture.channels) return 0;
  const unsigned bits = loadChannel(texel, texture.channelBytes, channel);
  if (texture.channelBytes == 4) return bits;
  if (texture.channel == Channel::Float) return bitCast<unsigned>(__hipspire_widen_half(bits));
  if (texture.srgbTable != 0 && channel < 3)
    return reinterpret_cast<const unsigned*>(texture.srgbTable)[bits];
  const int signBit = texture.channel == Channel::Signed ? 1 << (8 * texture.channelBytes - 1) : 0;
  const int value = (static_cast<int>(bits) ^ signBit) - signBit;
  if (!texture.normalizesValues) return value;
  const int most = (signBit != 0 ? signBit : 1 << 8 * texture.channelBytes) - 1;
  return bitCast<unsigned>(fmaxf(static_cast<float>(value) / static_cast<float>(most), -1.0F));
}

/// Null stands for the border.
__device__ __attribute__((noinline)) Texel decode(const Texture& texture, const char* texel) {
  Texel result;
#pragma nounroll
  for (unsigned i = 0; i < 4; ++i) {
    result.words[i] = texel != nullptr ? decodeChannel(texture, texel, i) : texture.border[i];
  }
  return result;
}

HIPSPIRE_DEVICE bool isPlain(const Texture& texture, TexelType type) {
  return texture.plainBytes == type.channelBytes * type.channels &&
         texture.channels == type.channels;
}

HIPSPIRE_DEVICE Texel loadPlain(const char* texel, TexelType type) {
  Texel result = {};
  for (unsigned i = 0; i < type.channels; ++i)
    result.words[i] = loadChannel(texel, type.channelBytes, i);
  return result;
}

// Coordinates.

/// A place in a level: a coordinate for each of the first `axes` axes, and otherwise a slice.
struct Place {
  int axes;
  float at[3];
  int slice;
  bool isNormalized;
};

/// A vector in the frame of a cube's face: along its two edges, and out through it.
struct OnFace {
  float s, t, out;
};

__device__ int faceOf(const float (&at)[3]) {
  const float x = fabsf(at[0]), y = fabsf(at[1]), z = fabsf(at[2]);
  if (z >= x && z >= y) return 4 + (at[2] < 0);
  return y >= x ? 2 + (at[1] < 0) : at[0] < 0;
}

__device__ OnFace turnToFace(int face, float x, float y, float z) {
  const float sign = face % 2 == 0 ? 1 : -1;
  if (face < 2) return {-sign * z, -y, sign * x};
  return face < 4 ? OnFace{x, sign * z, sign * y} : OnFace{sign * x, -y, sign * z};
}

HIPSPIRE_DEVICE Place placeOf(const Texture& texture, const TexturePoint& point) {
  const int slices = static_cast<int>(texture.first.size[2]);
  if (point.shape != TextureShape::Cube) {
    return {static_cast<int>(point.shape),
            {point.at[0], point.at[1], point.at[2]},
            clamp(point.layer, 0, slices - 1),
            texture.normalizesCoordinates};
  }
  const int face = faceOf(point.at);
  const OnFace on = turnToFace(face, point.at[0], point.at[1], point.at[2]);
  const int slice = clamp(point.layer, 0, (slices - 1) / kFaces) * kFaces + face;
  return {
      2, {(on.s / on.out + 1) / 2, (on.t / on.out + 1) / 2, 0}, clamp(slice, 0, slices - 1), true};
}

/// The coordinate in texels, and within about one period of the level's start.
HIPSPIRE_DEVICE float inTexels(const Texture& texture, const Level& level, const Place& place,
                               int axis) {
  const auto size = static_cast<float>(level.size[axis]);
  float x = place.at[axis];
  if (place.isNormalized) {
    const Address mode = texture.address[axis];
    // A tiny negative number must not round up to a whole period.
    if (mode == Address::Wrap) x = fminf(x - floorf(x), 1 - 0x1p-24F);
    if (mode == Address::Mirror) x = fminf(x - 2 * floorf(x / 2), 2 - 0x1p-23F);
    x *= size;
  }
  return x != x ? 0 : clamp(x, -2.0F, 2 * size + 1);
}

HIPSPIRE_DEVICE int resolve(Address mode, int index, int size) {
  if (index >= 0 && index < size) return index;
  if (mode == Address::Border) return kOutside;
  if (mode == Address::Mirror && index > 0) return clamp(2 * size - 1 - index, 0, size - 1);
  return (index < 0) == (mode == Address::Wrap) ? size - 1 : 0;
}

/// Null for the border.
HIPSPIRE_DEVICE const char* texelAt(const Texture& texture, const Level& level, const Place& place,
                                    const int (&index)[3]) {
  int at[3] = {0, 0, place.slice};
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < place.axes) at[axis] = resolve(texture.address[axis], index[axis], level.size[axis]);
  }
  if ((at[0] | at[1] | at[2]) < 0) return nullptr;
  return addressOf(level, size_t{texture.channelBytes} * texture.channels * at[0], at[1], at[2]);
}

HIPSPIRE_DEVICE const char* nearestTexel(const Texture& texture, const Level& level,
                                         const Place& place) {
  int index[3] = {};
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < place.axes)
      index[axis] = static_cast<int>(floorf(inTexels(texture, level, place, axis)));
  }
  return texelAt(texture, level, place, index);
}

/// A position between two neighbours. The weight has eight fraction bits, as in NVIDIA's hardware.
struct Between {
  int lower;
  float upperWeight;

  __device__ explicit Between(float x) {
    const int steps = static_cast<int>((x - floorf(x)) * 256 + 0.5F);
    lower = static_cast<int>(floorf(x)) + steps / 256;
    upperWeight = static_cast<float>(steps % 256) / 256;
  }
};

__device__ Between betweenTexels(const Texture& texture, const Level& level, const Place& place,
                                 int axis) {
  return Between(axis < place.axes ? inTexels(texture, level, place, axis) - 0.5F : 0);
}

// Filtering.

__device__ void addWeighted(Texel& sum, const Texel& texel, float weight) {
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    sum.words[i] = bitCast<unsigned>(
        fmaf(bitCast<float>(texel.words[i]), weight, bitCast<float>(sum.words[i])));
  }
}

__device__ __attribute__((noinline)) Texel sampleLevel(const Texture& texture, const Level& level,
                                                       Place place) {
  if (!texture.filters) return decode(texture, nearestTexel(texture, level, place));
  const Between around[3] = {betweenTexels(texture, level, place, 0),
                             betweenTexels(texture, level, place, 1),
                             betweenTexels(texture, level, place, 2)};
  Texel sum = {};
#pragma nounroll
  for (int corner = 0; corner < 1 << place.axes; ++corner) {
    int index[3];
    float weight = 1;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const bool isUpper = (corner >> axis & 1) != 0;
      index[axis] = around[axis].lower + isUpper;
      weight *= isUpper ? around[axis].upperWeight : 1 - around[axis].upperWeight;
    }
    // An infinite neighbour of no weight must not make a NaN.
    if (weight == 0) continue;
    const char* texel = texelAt(texture, level, place, index);
    const bool isOneFloat = texel != nullptr && isPlain(texture, {4, 1});
    addWeighted(sum, isOneFloat ? loadPlain(texel, {4, 1}) : decode(texture, texel), weight);
  }
  return sum;
}

// The same within one slice, in few registers. A kernel is given as many as any function that it
// may call needs, although texture units nearly always do the work.

#define FRUGAL __device__ __attribute__((noinline))

FRUGAL float frugalCoordinate(const Texture& texture, float at, int axis) {
  const Place place = {2, {at, at, 0}, 0, texture.normalizesCoordinates};
  return inTexels(texture, texture.first, place, axis);
}

FRUGAL const char* frugalTexel(const Texture& texture, int axes, int x, int y, int slice) {
  return texelAt(texture, texture.first, {axes, {}, slice, false}, {x, y, 0});
}

FRUGAL unsigned frugalWord(const Texture& texture, const char* texel, unsigned channel) {
  return texel != nullptr ? decodeChannel(texture, texel, channel) : texture.border[channel];
}

FRUGAL unsigned frugalSample(const Texture& texture, int axes, float x, float y, int slice,
                             unsigned channel) {
  x = frugalCoordinate(texture, x, 0);
  y = axes == 2 ? frugalCoordinate(texture, y, 1) : 0.5F;
  if (!texture.filters) {
    return frugalWord(
        texture,
        frugalTexel(texture, axes, static_cast<int>(floorf(x)), static_cast<int>(floorf(y)), slice),
        channel);
  }
  float sum = 0;
#pragma nounroll
  for (int corner = 0; corner < 4; ++corner) {
    const Between across(x - 0.5F), down(y - 0.5F);
    const float weight = ((corner & 1) != 0 ? across.upperWeight : 1 - across.upperWeight) *
                         (corner >= 2 ? down.upperWeight : 1 - down.upperWeight);
    if (weight == 0) continue;
    const char* texel =
        frugalTexel(texture, axes, across.lower + (corner & 1), down.lower + corner / 2, slice);
    sum = fmaf(bitCast<float>(frugalWord(texture, texel, channel)), weight, sum);
  }
  return bitCast<unsigned>(sum);
}

#undef FRUGAL

// Texture units. They read pitched memory only as planes, so each slice has a sampler of its own.

HIPSPIRE_DEVICE Texel sampleSlice(const Texture& texture, TexelType type, const TexturePoint& point,
                                  int slice) {
  const bool isLine = point.shape == TextureShape::Line;
  const float x = point.at[0], y = isLine ? 0.5F : point.at[1];
  const uint64_t table = reinterpret_cast<uint64_t>(&texture) + hipspire::abi::kSliceSamplersOffset;
  const uint64_t sampler =
      slice >= 0 ? __hipspire_texture_sampler_at(table + slice * sizeof(uint64_t)) : 0;
  if (sampler != 0) {
    const auto word = [&](unsigned channel) {
      return __hipspire_texture_sample(sampler, x, y, channel);
    };
    return {{word(0), word(1), word(2), word(3)}};
  }
  Texel result = {};
  for (unsigned i = 0; i < type.channels; ++i)
    result.words[i] = frugalSample(texture, isLine ? 1 : 2, x, y, slice, i);
  return result;
}

HIPSPIRE_DEVICE Texel sampleSlices(const Texture& texture, TexelType type,
                                   const TexturePoint& point) {
  const auto slices = static_cast<int>(texture.first.size[2]);
  if (point.shape != TextureShape::Volume) {
    const int layer = point.layer <= 0 ? 0 : __builtin_elementwise_min(point.layer, slices - 1);
    return sampleSlice(texture, type, point, layer);
  }
  const float z = inTexels(texture, texture.first, placeOf(texture, point), 2);
  const Between between(texture.filters ? z - 0.5F : floorf(z));
  const Address mode = texture.address[2];
  const Texel lower = sampleSlice(texture, type, point, resolve(mode, between.lower, slices));
  if (between.upperWeight == 0) return lower;
  const Texel upper = sampleSlice(texture, type, point, resolve(mode, between.lower + 1, slices));
  Texel sum = {};
  addWeighted(sum, lower, 1 - between.upperWeight);
  addWeighted(sum, upper, between.upperWeight);
  return sum;
}

}  // namespace

__device__ __attribute__((always_inline)) Texel fetchTexel(hipTextureObject_t object,
                                                           TexelType type, int index) {
  const Texture& texture = describe(object);
  if (static_cast<unsigned>(index) >= texture.first.size[0]) return {};
  const char* texel =
      addressOf(texture.first, size_t{texture.channelBytes} * texture.channels * index, 0, 0);
  return isPlain(texture, type) ? loadPlain(texel, type) : decode(texture, texel);
}

__device__ __attribute__((always_inline)) Texel sampleTexture(hipTextureObject_t object,
                                                              TexelType type, TexturePoint point) {
  const Texture& texture = describe(object);
  if (point.shape != TextureShape::Cube && __hipspire_texture_has_units() != 0)
    return sampleSlices(texture, type, point);
  const Place place = placeOf(texture, point);
  if (!texture.filters && isPlain(texture, type)) {
    if (const char* texel = nearestTexel(texture, texture.first, place))
      return loadPlain(texel, type);
  }
  return sampleLevel(texture, texture.first, place);
}

__device__ Texel sampleMipmap(hipTextureObject_t object, TexturePoint point, float level) {
  const Texture& texture = describe(object);
  const Place place = placeOf(texture, point);
  const auto* levels = reinterpret_cast<const Level*>(texture.levels);
  level = clamp(level + texture.levelBias, texture.leastLevel, texture.mostLevel);
  const Between between(texture.filtersLevels ? level : floorf(level + 0.5F));
  const Texel lower = sampleLevel(texture, levels[between.lower], place);
  if (between.upperWeight == 0) return lower;
  Texel sum = {};
  addWeighted(sum, lower, 1 - between.upperWeight);
  addWeighted(sum, sampleLevel(texture, levels[between.lower + 1], place), between.upperWeight);
  return sum;
}

__device__ float levelOfDetail(hipTextureObject_t object, TexturePoint point, float4 dx,
                               float4 dy) {
  const Texture& texture = describe(object);
  const auto squaredTexels = [&](float4 step) {
    if (point.shape == TextureShape::Cube) {
      const int face = faceOf(point.at);
      const OnFace on = turnToFace(face, point.at[0], point.at[1], point.at[2]);
      const OnFace by = turnToFace(face, step.x, step.y, step.z);
      const float scale = 1 / (2 * on.out * on.out);
      step = {(by.s * on.out - on.s * by.out) * scale, (by.t * on.out - on.t * by.out) * scale, 0,
              0};
    }
    const uint32_t* size = texture.first.size;
    step *= make_float4(size[0], size[1], size[2], 0);
    return step.x * step.x + step.y * step.y + step.z * step.z;
  };
  return log2f(fmaxf(squaredTexels(dx), squaredTexels(dy))) / 2;
}

__device__ Texel gatherTexels(hipTextureObject_t object, float x, float y, int channel) {
  const Texture& texture = describe(object);
  const Place place = {2, {x, y, 0}, 0, texture.normalizesCoordinates};
  const int left = betweenTexels(texture, texture.first, place, 0).lower;
  const int top = betweenTexels(texture, texture.first, place, 1).lower;
  Texel result;
#pragma nounroll
  for (int corner = 0; corner < 4; ++corner) {
    const int index[3] = {left + (corner == 1 || corner == 2), top + (corner < 2), 0};
    result.words[corner] =
        decode(texture, texelAt(texture, texture.first, place, index)).words[channel & 3];
  }
  return result;
}

__device__ __attribute__((always_inline)) void* surfaceAddress(hipSurfaceObject_t object, int x,
                                                               int y, int slice, int bytes,
                                                               int mode) {
  const Texture& surface = describe(object);
  const Level& level = surface.first;
  const int lastX = (static_cast<int>(level.size[0]) * surface.plainBytes / bytes - 1) * bytes;
  const int3 inside = {clamp(x, 0, lastX), clamp<int>(y, 0, level.size[1] - 1),
                       clamp<int>(slice, 0, level.size[2] - 1)};
  if (lastX >= 0 && (mode == hipBoundaryModeClamp || inside == make_int3(x, y, slice))) {
    return addressOf(level, inside.x, inside.y, inside.z);
  }
  if (mode == hipBoundaryModeTrap) __hipspire_fault("a surface was accessed outside its bounds");
  return nullptr;
}

}  // namespace __hipspire
