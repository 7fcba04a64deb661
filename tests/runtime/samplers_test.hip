// A plain two-dimensional texture goes to the device's texture units where it has any, and one with
// several layers never does. Both must read the same.

#include <hip/hip_runtime.h>

#include <bit>
#include <random>

#include "support/hip_test.h"

namespace hipspire::test {
namespace {

constexpr size_t kWidth = 16;
constexpr size_t kHeight = 8;
constexpr unsigned kPoints = 256;

__global__ void readBoth(hipTextureObject_t plain, hipTextureObject_t layered, const float2* points,
                         uint4* results) {
  const auto [x, y] = points[threadIdx.x];
  const uint2 first = tex2D<uint2>(plain, x, y);
  const uint2 second = tex2DLayered<uint2>(layered, x, y, 1);
  results[threadIdx.x] = {first.x, first.y, second.x, second.y};
}

class Texture {
 public:
  /// Each layer gets the same texels.
  Texture(const hipChannelFormatDesc& format, size_t layers, const hipTextureDesc& sampling,
          const std::vector<uint16_t>& texels) {
    check(hipMalloc3DArray(&array_, &format, {kWidth, kHeight, layers},
                           layers > 0 ? hipArrayLayered : 0));
    hipMemcpy3DParms copy{};
    copy.srcPtr = {const_cast<uint16_t*>(texels.data()), kWidth * format.x / 4, kWidth, kHeight};
    copy.dstArray = array_;
    copy.extent = {kWidth, kHeight, 1};
    copy.kind = hipMemcpyHostToDevice;
    for (; copy.dstPos.z < std::max<size_t>(layers, 1); ++copy.dstPos.z) check(hipMemcpy3D(&copy));
    const hipResourceDesc resource{hipResourceTypeArray, {.array = {array_}}};
    check(hipCreateTextureObject(&object_, &resource, &sampling, nullptr));
  }
  ~Texture() {
    EXPECT_HIP(hipDestroyTextureObject(object_));
    EXPECT_HIP(hipFreeArray(array_));
  }
  Texture(const Texture&) = delete;
  operator hipTextureObject_t() const { return object_; }

 private:
  hipArray_t array_ = nullptr;
  hipTextureObject_t object_ = nullptr;
};

void expectSameReads(const hipChannelFormatDesc& format, const hipTextureDesc& sampling) {
  // As halves, and in pairs as floats, these lie between -1 and 1.
  std::mt19937 random;
  std::vector<uint16_t> texels(kWidth * kHeight * 4);
  for (uint16_t& bits : texels) bits = (random() & 0x87FF) | 0x3000;
  // Sixteenths of a texel need no rounding, and reach a whole texture beyond each edge.
  std::vector<float2> points(kPoints);
  const auto within = [&](float size) {
    const float inTexels = static_cast<float>(random() % int(48 * size)) / 16 - size;
    return sampling.normalizedCoords ? inTexels / size : inTexels;
  };
  for (float2& point : points) point = {within(kWidth), within(kHeight)};

  const DeviceBuffer at(points);
  const DeviceBuffer<uint4> results(kPoints);
  const Texture plain(format, 0, sampling, texels);
  const Texture layered(format, 2, sampling, texels);
  readBoth<<<1, kPoints>>>(plain, layered, at.data(), results.data());
  ASSERT_HIP(finishLaunches());
  // The units filter narrow formats in their own precision.
  const float tolerance = sampling.filterMode == hipFilterModeLinear ? 0.005F : 1e-6F;
  const bool isInteger =
      format.f != hipChannelFormatKindFloat && sampling.readMode == hipReadModeElementType;
  for (const uint4& read : results.read()) {
    for (const auto [first, second] : {std::pair(read.x, read.z), std::pair(read.y, read.w)}) {
      if (isInteger) {
        ASSERT_EQ(first, second);
      } else {
        ASSERT_NEAR(std::bit_cast<float>(first), std::bit_cast<float>(second), tolerance);
      }
    }
  }
}

TEST(Samplers, ReadWhatTheSoftwareReads) {
  enum Read { Elements, Normalized, Filtered, kReads };
  for (const auto kind :
       {hipChannelFormatKindSigned, hipChannelFormatKindUnsigned, hipChannelFormatKindFloat}) {
    const bool isFloat = kind == hipChannelFormatKindFloat;
    for (const int bits : {8, 16, 32}) {
      for (int variant = 0; variant < kReads * 8 && !(isFloat && bits == 8); ++variant) {
        const int read = variant / 8;
        if (read != Elements && bits == 32 && !isFloat) continue;
        SCOPED_TRACE(testing::Message() << "kind " << kind << ", " << bits << " bits, " << variant);
        hipTextureDesc sampling{};
        sampling.addressMode[0] = static_cast<hipTextureAddressMode>(variant % 4);
        sampling.addressMode[1] = static_cast<hipTextureAddressMode>((variant + read) % 4);
        sampling.normalizedCoords = variant / 4 % 2;
        if (read != Elements && !isFloat) sampling.readMode = hipReadModeNormalizedFloat;
        if (read == Filtered) sampling.filterMode = hipFilterModeLinear;
        expectSameReads({bits, bits, 0, 0, kind}, sampling);
      }
    }
  }
}

}  // namespace
}  // namespace hipspire::test
