// Copies and fills of each shape, between each kind of memory, and arrays.

#include "runtime/fixtures.h"

namespace hipspire::test {
namespace {

constexpr size_t kWord = sizeof(unsigned);

/// Of words. A depth or height of zero leaves that dimension out.
struct Array : Owned<hipArray_t, hipFreeArray> {
  explicit Array(hipExtent extent) : Owned(resultOf(hipMalloc3DArray, &kFormat, extent, 0)) {}
  static constexpr hipChannelFormatDesc kFormat{32, 0, 0, 0, hipChannelFormatKindUnsigned};
};

/// The rows of 8 words that the two-dimensional tests use.
constexpr size_t kRow = 8 * kWord;
constexpr size_t kRows = kBytes / kRow;

Words contentsOf(hipArray_t plane) {
  Words words(kWords);
  check(hipMemcpy2DFromArray(words.data(), kRow, plane, 0, 0, kRow, kRows, hipMemcpyDefault));
  return words;
}

TEST(Copies, GoBetweenAllKindsOfMemory) {
  const Stream stream;
  const Buffer device[2];
  const Pinned pinned[2];
  Words pageable[2] = {all(0), all(0)};
  const auto kindsAt = [&](int side) {
    return std::array{device[side].data(), pinned[side].data(), pageable[side].data()};
  };
  unsigned first = 0;
  for (unsigned* const source : kindsAt(0)) {
    for (unsigned* const target : kindsAt(1)) {
      const Words sent = ascending(kWords, first += 100);
      EXPECT_HIP(hipMemcpy(source, sent.data(), kBytes, hipMemcpyDefault));
      EXPECT_HIP(hipMemcpyAsync(target, source, kBytes, hipMemcpyDefault, stream));
      EXPECT_EQ(wordsAt(target), sent);
    }
  }
}

TEST(Copies, TheFormsWithADirectionInTheirNameWork) {
  const Stream stream;
  const Buffer first;
  const Buffer second;
  Words received(kWords);
  EXPECT_HIP(hipMemcpyHtoD(first, ascending().data(), kBytes));
  EXPECT_HIP(hipMemcpyDtoD(second, first, kBytes));
  EXPECT_HIP(hipMemcpyDtoH(received.data(), second, kBytes));
  EXPECT_EQ(received, ascending());
  EXPECT_HIP(hipMemcpyHtoDAsync(first, all(7).data(), kBytes, stream));
  EXPECT_HIP(hipMemcpyDtoDAsync(second, first, kBytes, stream));
  EXPECT_HIP(hipMemcpyDtoHAsync(received.data(), second, kBytes, stream));
  EXPECT_HIP(hipStreamSynchronize(stream));
  EXPECT_EQ(received, all(7));
}

TEST(Copies, APageableSourceIsTheCallersAgainOnReturn) {
  const Stream stream;
  const Buffer busy;
  for (const size_t count : {size_t{kWords}, size_t{1} << 20}) {
    const DeviceBuffer<unsigned> data(count);
    Words sent(count, 1);
    launch(stream, incrementSlowly, busy, kSlow);
    EXPECT_HIP(hipMemcpyAsync(data.data(), sent.data(), data.bytes(), hipMemcpyDefault, stream));
    sent.assign(count, 2);
    EXPECT_TRUE(data.read() == Words(count, 1));
  }
}

TEST(Copies, WrongOnesAreRefusedAndChangeNothing) {
  const Buffer data(1);
  Words host(2 * kWords);
  EXPECT_HIP_ERROR(hipErrorInvalidValue,
                   hipMemcpy(data + 1, host.data(), kBytes, hipMemcpyDefault));
  EXPECT_HIP_ERROR(hipErrorInvalidValue,
                   hipMemcpy(host.data(), data, kBytes + 1, hipMemcpyDefault));
  EXPECT_HIP_ERROR(hipErrorInvalidMemcpyDirection,
                   hipMemcpy(data, host.data(), 4, hipMemcpyKind(9)));
  EXPECT_HIP_ERROR(hipErrorInvalidPitchValue,
                   hipMemcpy2D(data, 4, host.data(), 8, 8, 2, hipMemcpyDefault));
  EXPECT_HIP_ERROR(hipErrorInvalidValue,
                   hipMemcpy2D(data, kRow, host.data(), kRow, 4, kRows + 1, hipMemcpyDefault));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipMemsetD32(data, 0, kWords + 1));
  EXPECT_HIP(hipMemcpy(nullptr, nullptr, 0, hipMemcpyDefault));
  EXPECT_EQ(data.read(), all(1));
}

/// Each form copies two rows of three words from (2, 1) in `source` to (1, 2) in `target`.
TEST(Copies, EveryTwoDimensionalFormMovesItsRectangleAlone) {
  const Stream stream;
  const Words host = ascending();
  const DeviceBuffer device(host);
  Words expected = all(0);
  for (size_t i = 0; i < 6; ++i)
    expected[(2 + i / 3) * 8 + 1 + i % 3] = host[(1 + i / 3) * 8 + 2 + i % 3];

  for (const unsigned* const source : {host.data(), static_cast<const unsigned*>(device.data())}) {
    Buffer target;
    const auto expectMoved = [&](hipError_t result) {
      EXPECT_HIP(result);
      EXPECT_EQ(target.read(), expected);
      target.write(all(0));
    };
    const hip_Memcpy2D plane{2 * kWord,
                             1,
                             hipMemoryTypeUnified,
                             nullptr,
                             const_cast<unsigned*>(source),
                             nullptr,
                             kRow,
                             kWord,
                             2,
                             hipMemoryTypeDevice,
                             nullptr,
                             target,
                             nullptr,
                             kRow,
                             3 * kWord,
                             2};
    expectMoved(hipMemcpy2D(target + 17, kRow, source + 10, kRow, 3 * kWord, 2, hipMemcpyDefault));
    expectMoved(hipMemcpy2DAsync(target + 17, kRow, source + 10, kRow, 3 * kWord, 2,
                                 hipMemcpyDefault, stream));
    expectMoved(hipMemcpyParam2D(&plane));
    expectMoved(hipMemcpyParam2DAsync(&plane, stream));
    expectMoved(hipDrvMemcpy2DUnaligned(&plane));
  }
}

/// From a box of 4 x 2 x 4 words into an array, and from there into one of 2 x 4 x 4.
TEST(Copies, EveryThreeDimensionalFormMovesItsBoxAlone) {
  const Stream stream;
  Words source = ascending();
  Words expected = all(0);
  for (size_t z = 0; z < 3; ++z) {
    for (size_t y = 0; y < 2; ++y)
      expected[z * 8 + (y + 2) * 2 + 1] = source[(z + 1) * 8 + y * 4 + 2];
  }
  for (const bool asynchronous : {false, true}) {
    const Array array({3, 3, 3});
    const Buffer target;
    const hipMemcpy3DParms in{
        nullptr,   {2 * kWord, 0, 1},    {source.data(), 4 * kWord, 4, 2}, array, {2, 1, 0}, {},
        {1, 2, 3}, hipMemcpyHostToDevice};
    const HIP_MEMCPY3D out{
        2 * kWord, 1, 0, 0, hipMemoryTypeArray,  nullptr, nullptr, array,   0,         0,
        kWord,     2, 0, 0, hipMemoryTypeDevice, nullptr, target,  nullptr, 2 * kWord, 4,
        kWord,     2, 3};
    EXPECT_HIP(asynchronous ? hipMemcpy3DAsync(&in, stream) : hipMemcpy3D(&in));
    EXPECT_HIP(asynchronous ? hipDrvMemcpy3DAsync(&out, stream) : hipDrvMemcpy3D(&out));
    EXPECT_EQ(target.read(), expected);
  }
}

TEST(Copies, ReachVariablesAndTheirParts) {
  const Stream stream;
  setCounter(0x1100);
  const uint16_t step = 0x22;
  uint8_t byte = 0;
  EXPECT_HIP(hipMemcpyToSymbolAsync(stepSymbol(), &step, 2, 0, hipMemcpyHostToDevice, stream));
  EXPECT_EQ(nextCounter(), 0x1122U);
  EXPECT_HIP(hipMemcpyFromSymbol(&byte, counterSymbol(), 1, 1));
  EXPECT_EQ(byte, 0x11);
  EXPECT_HIP(hipMemcpyFromSymbolAsync(&byte, counterSymbol(), 1, 0, hipMemcpyDeviceToHost, stream));
  EXPECT_HIP(hipStreamSynchronize(stream));
  EXPECT_EQ(byte, 0x22);

  void* address = nullptr;
  size_t size = 0;
  EXPECT_HIP(hipGetSymbolAddress(&address, counterSymbol()));
  EXPECT_HIP(hipGetSymbolSize(&size, counterSymbol()));
  EXPECT_EQ(wordsAt(address, size / kWord), Words{0x1122});
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipMemcpyToSymbol(counterSymbol(), &step, 2, 3));
  EXPECT_HIP_ERROR(hipErrorInvalidSymbol, hipGetSymbolAddress(&address, step));
}

TEST(Fills, EachWidthSetsItsRangeAlone) {
  const Stream stream;
  const Buffer device;
  const Pinned pinned;
  for (unsigned* const data : {device.data(), pinned.data()}) {
    EXPECT_HIP(hipMemset(reinterpret_cast<char*>(data) + 1, 0x111, 2));
    EXPECT_HIP(hipMemsetAsync(data + 1, 0x22, 3, stream));
    EXPECT_HIP(hipMemsetD8(data + 2, 0x33, 1));
    EXPECT_HIP(hipMemsetD8Async(data + 3, 0x44, 2, stream));
    EXPECT_HIP(hipMemsetD16(data + 4, 0x5566, 1));
    EXPECT_HIP(hipMemsetD16Async(data + 5, 0x7788, 3, stream));
    EXPECT_HIP(hipMemsetD32(data + 7, 0x01020304, 1));
    EXPECT_HIP(hipMemsetD32Async(data + 8, 9, 2, stream));
    EXPECT_EQ(wordsAt(data, 11), (Words{0x111100, 0x222222, 0x33, 0x4444, 0x5566, 0x77887788,
                                        0x7788, 0x01020304, 9, 9, 0}));
  }
}

TEST(Fills, RowsAndSlicesLeaveTheirPaddingAlone) {
  const Stream stream;
  const Buffer device;
  const Pinned pinned;
  for (unsigned* const data : {device.data(), pinned.data()}) {
    // Slices of 4 rows of 2 words.
    const auto expectSet = [&](hipError_t result, size_t slices) {
      EXPECT_HIP(result);
      Words expected = all(0);
      for (size_t row = 0; row < 3 * slices; ++row) expected[row / 3 * 8 + row % 3 * 2] = 0x070707;
      EXPECT_EQ(wordsAt(data), expected);
      EXPECT_HIP(hipMemset(data, 0, kBytes));
    };
    const hipPitchedPtr volume{data, 2 * kWord, 2 * kWord, 4};
    expectSet(hipMemset2D(data, 2 * kWord, 7, 3, 3), 1);
    expectSet(hipMemset2DAsync(data, 2 * kWord, 7, 3, 3, stream), 1);
    expectSet(hipMemset3D(volume, 7, {3, 3, 3}), 3);
    expectSet(hipMemset3DAsync(volume, 7, {3, 3, 3}, stream), 3);
  }
}

TEST(Arrays, TellHowTheyWereMade) {
  const HIP_ARRAY_DESCRIPTOR flat{5, 6, HIP_AD_FORMAT_SIGNED_INT16, 2};
  const HIP_ARRAY3D_DESCRIPTOR layered{5, 6, 7, HIP_AD_FORMAT_SIGNED_INT16, 2, hipArrayLayered};
  const hipChannelFormatDesc format =
      hipCreateChannelDesc(16, 16, 0, 0, hipChannelFormatKindSigned);
  for (hipArray_t array : {resultOf(hipMallocArray, &format, 5, 6, 0),
                           resultOf(hipArrayCreate, &flat), resultOf(hipArray3DCreate, &layered)}) {
    hipExtent extent{};
    unsigned flags = 0;
    EXPECT_EQ(resultOf(hipArrayGetInfo, &extent, &flags, array).y, 16);
    EXPECT_EQ(extent.width * extent.height, 30U);
    EXPECT_EQ(extent.depth, flags == hipArrayLayered ? 7U : 0U);
    EXPECT_EQ(resultOf(hipGetChannelDesc, array).f, hipChannelFormatKindSigned);
    EXPECT_EQ(resultOf(hipArrayGetDescriptor, array).NumChannels, 2U);
    EXPECT_EQ(resultOf(hipArray3DGetDescriptor, array).Depth, extent.depth);
    EXPECT_HIP(hipArrayDestroy(array));
  }
}

TEST(Arrays, MipmapLevelsHalve) {
  HIP_ARRAY3D_DESCRIPTOR description{16, 4, 0, HIP_AD_FORMAT_FLOAT, 1, 0};
  hipMipmappedArray_t first = resultOf(hipMipmappedArrayCreate, &description, 99);
  hipMipmappedArray_t second =
      resultOf(hipMallocMipmappedArray, &Array::kFormat, hipExtent{16, 4, 0}, 4, 0);
  hipArray_t level = resultOf(hipGetMipmappedArrayLevel, second, 3);
  EXPECT_EQ(resultOf(hipArrayGetDescriptor, level).Width, 2U);
  EXPECT_EQ(resultOf(hipArrayGetDescriptor, resultOf(hipMipmappedArrayGetLevel, first, 4)).Height,
            1U);
  EXPECT_HIP_ERROR(hipErrorInvalidHandle, hipFreeArray(level));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipMipmappedArrayGetLevel(&level, first, 5));
  EXPECT_HIP(hipMipmappedArrayDestroy(first));
  EXPECT_HIP(hipFreeMipmappedArray(second));
}

TEST(Arrays, LinesAreCopiedAtOffsets) {
  const Stream stream;
  const Array first({kWords, 0, 0});
  const Array second({kWords, 0, 0});
  const Buffer device;
  const Words sent = ascending();
  Words received(4);
  EXPECT_HIP(hipMemcpyHtoA(first, 0, sent.data(), kBytes));
  EXPECT_HIP(hipMemcpyHtoAAsync(first, 3 * kWord, &sent[20], kWord, stream));
  EXPECT_HIP(hipMemcpyAtoA(second, kWord, first, 2 * kWord, 4 * kWord));
  EXPECT_HIP(hipMemcpyAtoD(device, second, kWord, 4 * kWord));
  EXPECT_HIP(hipMemcpyDtoA(first, 8 * kWord, device, 4 * kWord));
  EXPECT_HIP(hipMemcpyAtoH(received.data(), first, 8 * kWord, 4 * kWord));
  EXPECT_EQ(received, (Words{2, 20, 4, 5}));
  EXPECT_HIP(hipMemcpyAtoHAsync(received.data(), first, 10 * kWord, 4 * kWord, stream));
  EXPECT_HIP(hipStreamSynchronize(stream));
  EXPECT_EQ(received, (Words{4, 5, 12, 13}));
}

TEST(Arrays, PlanesAreCopiedByRectangleAndAlongTheirRows) {
  const Stream stream;
  const Array first({8, kRows, 0});
  const Array second({8, kRows, 0});
  const Words sent = ascending();
  EXPECT_HIP(hipMemcpy2DToArray(first, 0, 0, sent.data(), kRow, kRow, kRows, hipMemcpyDefault));
  EXPECT_HIP(hipMemcpy2DToArrayAsync(second, 0, 0, all(0).data(), kRow, kRow, kRows,
                                     hipMemcpyDefault, stream));
  EXPECT_HIP(
      hipMemcpy2DArrayToArray(second, kWord, 0, first, 7 * kWord, 2, kWord, 2, hipMemcpyDefault));
  Words expected = all(0);
  expected[1] = 23;
  expected[9] = 31;
  EXPECT_EQ(contentsOf(second), expected);

  EXPECT_HIP(hipMemcpyToArray(second, 6 * kWord, 1, sent.data(), 13 * kWord, hipMemcpyDefault));
  std::copy_n(sent.begin(), 13, &expected[14]);
  EXPECT_EQ(contentsOf(second), expected);

  Words received(12);
  EXPECT_HIP(
      hipMemcpyFromArray(received.data(), first, 7 * kWord, 0, 12 * kWord, hipMemcpyDefault));
  EXPECT_EQ(received, ascending(12, 7));
  EXPECT_HIP(hipMemcpy2DFromArrayAsync(received.data(), kWord, first, kWord, 2, kWord, 2,
                                       hipMemcpyDefault, stream));
  EXPECT_HIP(hipStreamSynchronize(stream));
  EXPECT_EQ(received[1], 25U);
}

TEST(Textures, TellHowTheyWereMadeInBothSpellings) {
  const Array array({8, 4, 0});
  const hipResourceDesc resource{hipResourceTypeArray, {.array = {array}}};
  hipTextureDesc sampling{};
  sampling.normalizedCoords = 1;
  const hipResourceViewDesc view{hipResViewFormatFloat1, 8, 4, 0, 0, 0, 0, 0};
  hipTextureObject_t first = resultOf(hipCreateTextureObject, &resource, &sampling, &view);
  const HIP_RESOURCE_DESC driverResource = resultOf(hipTexObjectGetResourceDesc, first);
  const HIP_TEXTURE_DESC driverSampling = resultOf(hipTexObjectGetTextureDesc, first);
  const HIP_RESOURCE_VIEW_DESC driverView = resultOf(hipTexObjectGetResourceViewDesc, first);
  hipTextureObject_t second =
      resultOf(hipTexObjectCreate, &driverResource, &driverSampling, &driverView);
  EXPECT_EQ(resultOf(hipGetTextureObjectResourceDesc, second).res.array.array, array);
  EXPECT_EQ(resultOf(hipGetTextureObjectTextureDesc, second).normalizedCoords, 1);
  EXPECT_EQ(resultOf(hipGetTextureObjectResourceViewDesc, second).format, hipResViewFormatFloat1);
  EXPECT_HIP(hipTexObjectDestroy(first));
  EXPECT_HIP(hipDestroyTextureObject(second));

  hipSurfaceObject_t surface = resultOf(hipCreateSurfaceObject, &resource);
  EXPECT_HIP(hipDestroySurfaceObject(surface));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipDestroySurfaceObject(surface));
}

}  // namespace
}  // namespace hipspire::test
