#include <hip/hip_fp16.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "library/texture_kernels.h"
#include "support/hip_test.h"

inline void PrintTo(float4 v, std::ostream* out) {
  *out << v.x << ", " << v.y << ", " << v.z << ", " << v.w;
}

namespace hipspire::test {
namespace {

std::vector<float4> ask(const std::vector<Query>& queries) {
  const DeviceBuffer<Query> input(queries);
  const DeviceBuffer<float4> answers(queries.size());
  launchQueries(input.data(), answers.data(), queries.size());
  check(finishLaunches());
  return answers.read();
}

float4 ask(hipTextureObject_t texture, Read read, float x, float y = 0, float z = 0, float w = 0) {
  return ask({{texture, read, {x, y, z, w}}})[0];
}

template <typename T = float>
std::vector<T> counting(size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <typename T>
void fill(hipArray_t array, hipExtent extent, std::vector<T> texels) {
  hipMemcpy3DParms copy{};
  copy.extent = {extent.width, std::max<size_t>(extent.height, 1),
                 std::max<size_t>(extent.depth, 1)};
  copy.srcPtr = {texels.data(), extent.width * sizeof(T), extent.width, copy.extent.height};
  copy.dstArray = array;
  copy.kind = hipMemcpyHostToDevice;
  check(hipMemcpy3D(&copy));
}

template <typename T>
hipResourceDesc linear(const DeviceBuffer<T>& buffer) {
  return {hipResourceTypeLinear,
          {.linear = {buffer.data(), hipCreateChannelDesc<T>(), buffer.bytes()}}};
}

hipTextureDesc sampling(hipTextureFilterMode filter = hipFilterModePoint,
                        hipTextureReadMode read = hipReadModeElementType) {
  hipTextureDesc description{};
  description.filterMode = filter;
  description.readMode = read;
  return description;
}

class Textures : public testing::Test {
 protected:
  void TearDown() override {
    for (hipTextureObject_t texture : textures_) EXPECT_HIP(hipDestroyTextureObject(texture));
    for (hipArray_t array : arrays_) EXPECT_HIP(hipFreeArray(array));
    for (hipMipmappedArray_t mipmap : mipmaps_) EXPECT_HIP(hipFreeMipmappedArray(mipmap));
  }

  template <typename T>
  hipResourceDesc array(hipExtent extent, const std::vector<T>& texels, unsigned flags = 0) {
    const hipChannelFormatDesc format = hipCreateChannelDesc<T>();
    check(hipMalloc3DArray(&arrays_.emplace_back(), &format, extent, flags));
    fill(arrays_.back(), extent, texels);
    return {hipResourceTypeArray, {.array = {arrays_.back()}}};
  }

  /// Four levels from 8 by 8 down, each filled with ten times its number.
  hipResourceDesc mipmap(size_t depth = 0, unsigned flags = 0) {
    const hipChannelFormatDesc format = hipCreateChannelDesc<float>();
    check(hipMallocMipmappedArray(&mipmaps_.emplace_back(), &format, {8, 8, depth}, 4, flags));
    for (unsigned level = 0; level < 4; ++level) {
      hipArray_t array = nullptr;
      check(hipGetMipmappedArrayLevel(&array, mipmaps_.back(), level));
      fill(array, {8U >> level, 8U >> level, depth}, std::vector(6 * 64, 10.0F * level));
    }
    return {hipResourceTypeMipmappedArray, {.mipmap = {mipmaps_.back()}}};
  }

  hipTextureObject_t texture(const hipResourceDesc& resource,
                             const hipTextureDesc& description = sampling(),
                             const hipResourceViewDesc* view = nullptr) {
    hipTextureObject_t object = nullptr;
    check(hipCreateTextureObject(&object, &resource, &description, view));
    return textures_.emplace_back(object);
  }

 private:
  std::vector<hipTextureObject_t> textures_;
  std::vector<hipArray_t> arrays_;
  std::vector<hipMipmappedArray_t> mipmaps_;
};

TEST_F(Textures, LinearMemoryIsFetchedInEveryFormat) {
  const hipTextureDesc normalized = sampling(hipFilterModePoint, hipReadModeNormalizedFloat);
  const DeviceBuffer<float> floats({1.5F, 2.5F});
  const DeviceBuffer<short2> pairs({{-1, 2}, {3, -32768}});
  const DeviceBuffer<signed char> chars({-128, -127, 127, -5});
  const DeviceBuffer<unsigned short> words(std::vector<unsigned short>{65535, 13107});
  const DeviceBuffer<__half> halves(std::vector<__half>{-0.375F});
  const hipTextureObject_t plain = texture(linear(floats));
  EXPECT_EQ(ask(plain, Read::FetchFloat, 1).x, 2.5F);
  EXPECT_EQ(ask(plain, Read::FetchFloat, 2).x, 0);
  EXPECT_EQ(ask(plain, Read::FetchFloat, -1).x, 0);
  EXPECT_EQ(ask(texture(linear(pairs)), Read::FetchShort2, 1), float4(3, -32768, 0, 0));
  EXPECT_EQ(ask(texture(linear(chars)), Read::FetchChar, 3).x, -5);
  hipResourceDesc tooLong = linear(chars);
  tooLong.res.linear.sizeInBytes += 64;
  EXPECT_EQ(ask(texture(tooLong), Read::FetchChar, 3).x, -5);
  EXPECT_EQ(ask(texture(tooLong), Read::FetchChar, 40).x, 0);
  EXPECT_EQ(ask(texture(linear(chars), normalized), Read::FetchFloat, 0).x, -1);
  EXPECT_EQ(ask(texture(linear(chars), normalized), Read::FetchFloat, 2).x, 1);
  EXPECT_EQ(ask(texture(linear(words), normalized), Read::FetchFloat, 1).x, 0.2F);
  EXPECT_EQ(ask(texture(linear(halves)), Read::FetchFloat, 0).x, -0.375F);
}

TEST_F(Textures, PitchedMemoryHasABorderAndSrgb) {
  std::vector<uchar4> texels(128, uchar4(9));
  texels[64 + 2] = {0, 128, 255, 51};
  const DeviceBuffer<uchar4> memory(texels);
  const hipResourceDesc resource = {
      hipResourceTypePitch2D,
      {.pitch2D = {memory.data(), hipCreateChannelDesc<uchar4>(), 3, 2, 256}}};
  hipTextureDesc description = sampling();
  description.addressMode[0] = hipAddressModeBorder;
  std::ranges::copy(std::array{1, 2, 3, 4}, description.borderColor);
  const hipTextureObject_t bytes = texture(resource, description);
  EXPECT_EQ(ask(bytes, Read::PlaneOfBytes, 2.9F, 7), float4(0, 128, 255, 51));
  EXPECT_EQ(ask(bytes, Read::PlaneOfBytes, 3, 1), float4(1, 2, 3, 4));

  description.readMode = hipReadModeNormalizedFloat;
  description.sRGB = 1;
  EXPECT_EQ(ask(texture(resource, description), Read::Plane, 2, 1),
            float4(0, 0.215860501F, 1, 0.2F));
}

/// The texels along one axis that make up a sample, as the CUDA programming guide defines it. The
/// index is -1 for the border.
std::vector<std::pair<int, double>> weightsAlong(int size, double x, const hipTextureDesc& how,
                                                 int axis) {
  const auto addressed = [&](double position) {
    const int index = static_cast<int>(std::floor(position));
    const int inTwoPeriods = (index % (2 * size) + 2 * size) % (2 * size);
    const hipTextureAddressMode mode = how.addressMode[axis];
    if (mode == hipAddressModeBorder) return index >= 0 && index < size ? index : -1;
    if (mode == hipAddressModeClamp || how.normalizedCoords == 0)
      return std::clamp(index, 0, size - 1);
    return mode == hipAddressModeWrap ? inTwoPeriods % size
                                      : std::min(inTwoPeriods, 2 * size - 1 - inTwoPeriods);
  };
  if (how.normalizedCoords != 0) x *= size;
  if (how.filterMode == hipFilterModePoint) return {{addressed(x), 1}};
  const double upper = std::round((x - 0.5 - std::floor(x - 0.5)) * 256) / 256;
  return {{addressed(x - 0.5), 1 - upper}, {addressed(x + 0.5), upper}};
}

TEST_F(Textures, AllAddressAndFilterModesFollowCudasRules) {
  std::mt19937 random(3);
  std::vector<float> texels(5 * 3 * 4);
  std::ranges::generate(texels, [&] { return random() % 100; });
  const hipResourceDesc volume = array({5, 3, 4}, texels);
  const hipResourceDesc line = array({5, 0, 0}, texels);
  std::vector<Query> queries;
  std::vector<double> expected;
  for (int setting = 0; setting < 32; ++setting) {
    hipTextureDesc how = sampling(hipTextureFilterMode(setting / 4 % 2));
    how.normalizedCoords = setting / 8 % 2;
    // Texture units know only the border of zero.
    const float border = setting < 16 ? -7 : 0;
    how.borderColor[0] = border;
    for (int axis = 0; axis < 3; ++axis)
      how.addressMode[axis] = hipTextureAddressMode((setting + axis) % 4);
    const hipTextureObject_t ofVolume = texture(volume, how);
    const hipTextureObject_t ofLine = texture(line, how);
    for (int sample = 0; sample < 300; ++sample) {
      // Often right on a texel's edge, and with few enough bits that float holds every step.
      const auto coordinate = [&] {
        const int steps = random() % 2 == 0 ? 4 : 4096;
        return (static_cast<float>(random() % (5 * steps)) / steps - 2) *
               (how.normalizedCoords != 0 ? 1 : 2);
      };
      const float4 at = {coordinate(), coordinate(), coordinate(), 0};
      double inVolume = 0, inLine = 0;
      for (const auto& [x, xWeight] : weightsAlong(5, at.x, how, 0)) {
        inLine += xWeight * (x < 0 ? border : texels[x]);
        for (const auto& [y, yWeight] : weightsAlong(3, at.y, how, 1)) {
          for (const auto& [z, zWeight] : weightsAlong(4, at.z, how, 2)) {
            inVolume += xWeight * yWeight * zWeight *
                        ((x | y | z) < 0 ? border : texels[(z * 3 + y) * 5 + x]);
          }
        }
      }
      queries.insert(queries.end(), {{ofVolume, Read::Volume, at}, {ofLine, Read::Line, at}});
      expected.insert(expected.end(), {inVolume, inLine});
    }
  }
  const std::vector<float4> answers = ask(queries);
  hipDeviceProp_t device;
  ASSERT_HIP(hipGetDeviceProperties(&device, 0));
  // Its texture units round the weight of each of four corners to eight bits.
  const double tolerance =
      std::string_view(device.name).starts_with("NVIDIA") ? 100 * 4 / 512.0 : 1e-4;
  for (size_t i = 0; i < answers.size(); ++i) {
    ASSERT_NEAR(answers[i].x, expected[i], tolerance)
        << "query " << i << " at " << testing::PrintToString(queries[i].at);
  }
}

TEST_F(Textures, CoordinatesThatAreNotFiniteStayInside) {
  for (const hipTextureAddressMode mode :
       {hipAddressModeWrap, hipAddressModeClamp, hipAddressModeMirror}) {
    hipTextureDesc how = sampling(hipFilterModeLinear);
    how.normalizedCoords = 1;
    how.addressMode[0] = mode;
    const hipTextureObject_t fives = texture(array({4, 0, 0}, std::vector(4, 5.0F)), how);
    for (const float x : {NAN, INFINITY, -1e30F, -1e-30F})
      EXPECT_EQ(ask(fives, Read::Line, x).x, 5);
  }
}

TEST_F(Textures, LayersAreClampedAndNeverBlended) {
  const hipTextureDesc filtered = sampling(hipFilterModeLinear);
  const hipResourceDesc planes = array({2, 2, 3}, counting(12), hipArrayLayered);
  EXPECT_EQ(ask(texture(array({2, 0, 3}, counting(6), hipArrayLayered), filtered),
                Read::LayeredLine, 1, 0, 0, 1)
                .x,
            2.5F);
  EXPECT_EQ(ask(texture(planes, filtered), Read::LayeredPlane, 1, 1, 0, 9).x, 9.5F);
  const hipResourceViewDesc middle = {hipResViewFormatFloat1, 2, 2, 3, 0, 0, 1, 1};
  const hipTextureObject_t viewed = texture(planes, filtered, &middle);
  EXPECT_EQ(ask(viewed, Read::LayeredPlane, 1, 1, 0, 9).x, 5.5F);

  hipResourceViewDesc view{};
  HIP_RESOURCE_VIEW_DESC driverView{};
  ASSERT_HIP(hipGetTextureObjectResourceViewDesc(&view, viewed));
  ASSERT_HIP(hipTexObjectGetResourceViewDesc(&driverView, viewed));
  EXPECT_EQ(view.firstLayer, 1U);
  EXPECT_EQ(driverView.format, HIP_RES_VIEW_FORMAT_FLOAT_1X32);
}

TEST_F(Textures, ACubemapPicksItsFaceAndOrientation) {
  const hipTextureObject_t cube = texture(array({2, 2, 6}, counting(24), hipArrayCubemap));
  // Each points at the second texel of a face's first row.
  const float3 directions[] = {{2, 1, -1}, {-2, 1, 1}, {1, 2, -1},
                               {1, -2, 1}, {1, 1, 2},  {-1, 1, -2}};
  for (int face = 0; face < 6; ++face) {
    EXPECT_EQ(ask(cube, Read::Cube, directions[face].x, directions[face].y, directions[face].z).x,
              4 * face + 1);
  }
  const hipTextureObject_t cubes =
      texture(array({2, 2, 12}, counting(48), hipArrayCubemap | hipArrayLayered));
  EXPECT_EQ(ask(cubes, Read::LayeredCube, 1, 2, -1, 1).x, 24 + 9);
}

TEST_F(Textures, MipmapLevelsArePickedBlendedAndClamped) {
  const hipResourceDesc levels = mipmap();
  hipTextureDesc how = sampling();
  how.maxMipmapLevelClamp = 99;
  EXPECT_EQ(ask(texture(levels, how), Read::PlaneAtLevel, 0.5F, 0.5F, 0, 1.6F).x, 20);
  how.mipmapFilterMode = hipFilterModeLinear;
  const hipTextureObject_t blended = texture(levels, how);
  EXPECT_EQ(ask(blended, Read::PlaneAtLevel, 0.5F, 0.5F, 0, 1.25F).x, 12.5F);
  EXPECT_EQ(ask(blended, Read::PlaneAtLevel, 0.5F, 0.5F, 0, 7).x, 30);
  EXPECT_EQ(ask(blended, Read::PlaneByGradient, 0.5F, 0.5F, 0, 0.5F).x, 20);
  EXPECT_EQ(ask(texture(mipmap(6, hipArrayCubemap), how), Read::CubeByGradient, 2, 0, 0, 1).x, 10);
  how.mipmapLevelBias = 1;
  how.maxMipmapLevelClamp = 1.5F;
  EXPECT_EQ(ask(texture(levels, how), Read::PlaneAtLevel, 0, 0, 0, 0).x, 10);
  EXPECT_EQ(ask(texture(levels, how), Read::PlaneAtLevel, 0, 0, 0, 2).x, 15);
}

TEST_F(Textures, GatherGivesOneChannelOfFourTexels) {
  const std::vector<float2> texels = {{0, 10}, {0, 11}, {0, 12}, {0, 13}};
  EXPECT_EQ(ask(texture(array({2, 2, 0}, texels, hipArrayTextureGather)), Read::Gather, 1, 1, 0, 1),
            float4(12, 13, 11, 10));
}

TEST_F(Textures, SurfacesReadAndWriteWithinTheirBoundaryMode) {
  const hipResourceDesc resource =
      array({3, 2, 2}, counting<int>(12), hipArrayLayered | hipArraySurfaceLoadStore);
  hipSurfaceObject_t surface = nullptr;
  ASSERT_HIP(hipCreateSurfaceObject(&surface, &resource));
  const auto object = reinterpret_cast<hipTextureObject_t>(surface);
  EXPECT_EQ(ask(object, Read::IncrementSurface, 8, 1, 0, hipBoundaryModeTrap).x, 5);
  EXPECT_EQ(ask(object, Read::IncrementSurface, 99, 99, 0, hipBoundaryModeClamp).x, 6);
  EXPECT_EQ(ask(object, Read::IncrementSurface, 12, 1, 0, hipBoundaryModeZero).x, 0);
  EXPECT_EQ(ask(object, Read::IncrementSurface, 8, 1).x, 7);
  EXPECT_EQ(ask(object, Read::IncrementLayeredSurface, 4, 0, 1).x, 7);
  EXPECT_EQ(ask(object, Read::IncrementLayeredSurface, 4, 0, 1).x, 8);
  EXPECT_HIP(hipDestroySurfaceObject(surface));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipDestroySurfaceObject(surface));
}

TEST_F(Textures, DescriptionsAreCheckedAndKept) {
  const DeviceBuffer<int> ints(4);
  const auto create = [](const hipResourceDesc& resource, const hipTextureDesc& how) {
    hipTextureObject_t object = nullptr;
    return hipCreateTextureObject(&object, &resource, &how, nullptr);
  };
  hipResourceDesc resource = linear(ints);
  resource.res.linear.sizeInBytes = 0;
  EXPECT_HIP_ERROR(hipErrorInvalidValue, create(resource, sampling()));
  EXPECT_HIP_ERROR(hipErrorInvalidValue,
                   create(array({4, 0, 0}, counting<int>(4)), sampling(hipFilterModeLinear)));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, create({hipResourceTypeArray, {}}, sampling()));

  const hipTextureObject_t object = texture(linear(ints), sampling(hipFilterModeLinear));
  hipTextureDesc how{};
  HIP_RESOURCE_DESC driverResource{};
  HIP_TEXTURE_DESC driverHow{};
  ASSERT_HIP(hipGetTextureObjectTextureDesc(&how, object));
  ASSERT_HIP(hipTexObjectGetResourceDesc(&driverResource, object));
  ASSERT_HIP(hipTexObjectGetTextureDesc(&driverHow, object));
  EXPECT_EQ(how.filterMode, hipFilterModeLinear);
  EXPECT_EQ(driverResource.res.linear.format, HIP_AD_FORMAT_SIGNED_INT32);
  EXPECT_EQ(driverHow.flags, unsigned{HIP_TRSF_READ_AS_INTEGER});

  hipTextureObject_t again = nullptr;
  ASSERT_HIP(hipTexObjectCreate(&again, &driverResource, &driverHow, nullptr));
  ASSERT_HIP(hipGetTextureObjectResourceDesc(&resource, again));
  EXPECT_EQ(resource.res.linear.devPtr, ints.data());
  EXPECT_EQ(resource.res.linear.sizeInBytes, ints.bytes());
  EXPECT_HIP(hipTexObjectDestroy(again));
}

TEST(SurfaceFault, TheTrapModeFailsTheLaunch) {
  const hipChannelFormatDesc format = hipCreateChannelDesc<int>();
  hipResourceDesc resource{};
  ASSERT_HIP(hipMallocArray(&resource.res.array.array, &format, 2, 2, hipArraySurfaceLoadStore));
  hipSurfaceObject_t surface = nullptr;
  ASSERT_HIP(hipCreateSurfaceObject(&surface, &resource));
  EXPECT_THROW(ask(reinterpret_cast<hipTextureObject_t>(surface), Read::IncrementSurface, 8, 0, 0,
                   hipBoundaryModeTrap),
               std::runtime_error);
  EXPECT_HIP_ERROR(hipErrorLaunchFailure, hipDeviceSynchronize());
  EXPECT_HIP(hipDeviceReset());
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipDestroySurfaceObject(surface));
}

}  // namespace
}  // namespace hipspire::test
