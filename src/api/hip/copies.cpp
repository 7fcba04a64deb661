#include "api/hip/submission.h"
#include "core/memory/array.h"
#include "core/stream/stream_set.h"

namespace hipspire::api {
namespace {

using core::BoxOrigin;
using core::Copy;

Copy plane(const BoxOrigin& target, const BoxOrigin& source, size_t width, size_t height,
           hipMemcpyKind kind) {
  require(width <= target.memory.pitch || target.array != nullptr, hipErrorInvalidPitchValue,
          "the target's pitch is less than the width");
  require(width <= source.memory.pitch || source.array != nullptr, hipErrorInvalidPitchValue,
          "the source's pitch is less than the width");
  return {target, source, {width, height, 1}, kind};
}

BoxOrigin rows(const void* address, size_t pitch) { return BoxOrigin::pitched(address, pitch, 0); }

BoxOrigin inArray(hipArray_const_t array, size_t x, size_t y) {
  return BoxOrigin::inArray(array, {x, y, 0});
}

/// The driver-style calls for one-dimensional arrays.
BoxOrigin inLine(hipArray_const_t array, size_t offset) {
  return inArray(nonNull(array, "the array"), offset, 0);
}

Copy line(const BoxOrigin& target, const BoxOrigin& source, size_t bytes, hipMemcpyKind kind) {
  return {target, source, {bytes, 1, 1}, kind};
}

Copy copyOf(const hip_Memcpy2D* parameters) {
  const hip_Memcpy2D& p = *nonNull(parameters, "the parameters");
  return Copy(HIP_MEMCPY3D{p.srcXInBytes,  p.srcY,      0,          0,          p.srcMemoryType,
                           p.srcHost,      p.srcDevice, p.srcArray, p.srcPitch, 0,
                           p.dstXInBytes,  p.dstY,      0,          0,          p.dstMemoryType,
                           p.dstHost,      p.dstDevice, p.dstArray, p.dstPitch, 0,
                           p.WidthInBytes, p.Height,    1});
}

Copy peerCopy(void* target, int targetDevice, const void* source, int sourceDevice, size_t bytes) {
  deviceAt(targetDevice);
  deviceAt(sourceDevice);
  return {target, source, bytes, hipMemcpyDeviceToDevice};
}

/// Treats an array as its rows end to end: a partial row, whole rows, and a partial row.
template <typename MakeCopy>
void copyAlongRows(hipArray_const_t handle, size_t x, size_t y, size_t bytes,
                   const MakeCopy& makeCopy) {
  const auto array = core::Array::from(handle);
  const size_t width = array->rowBytes();
  require(x < width && y < array->rows() && bytes <= (array->rows() - y) * width - x,
          "the copy runs past the array's end");
  for (size_t done = 0; done < bytes; x = 0) {
    const size_t rowBytes = std::min(width - x, bytes - done);
    const size_t rowCount = rowBytes == width ? (bytes - done) / width : 1;
    submitSynchronously(makeCopy(inArray(handle, x, y), done, rowBytes, rowCount));
    done += rowBytes * rowCount;
    y += rowCount;
  }
}

}  // namespace

void hipMemcpy(void* dst, const void* src, size_t bytes, hipMemcpyKind kind) {
  submitSynchronously(Copy(dst, src, bytes, kind));
}

void hipMemcpyAsync(void* dst, const void* src, size_t bytes, hipMemcpyKind kind,
                    hipStream_t stream) {
  submitAsynchronously(Copy(dst, src, bytes, kind), stream);
}

void hipMemcpyWithStream(void* dst, const void* src, size_t bytes, hipMemcpyKind kind,
                         hipStream_t stream) {
  const auto target = uncapturedStreamOf(stream);
  Copy(dst, src, bytes, kind).enqueue(*target);
  target->synchronise();
}

void hipMemcpyHtoD(hipDeviceptr_t dst, const void* src, size_t bytes) {
  submitSynchronously(Copy(dst, src, bytes, hipMemcpyHostToDevice));
}

void hipMemcpyHtoDAsync(hipDeviceptr_t dst, const void* src, size_t bytes, hipStream_t stream) {
  submitAsynchronously(Copy(dst, src, bytes, hipMemcpyHostToDevice), stream);
}

void hipMemcpyDtoH(void* dst, hipDeviceptr_t src, size_t bytes) {
  submitSynchronously(Copy(dst, src, bytes, hipMemcpyDeviceToHost));
}

void hipMemcpyDtoHAsync(void* dst, hipDeviceptr_t src, size_t bytes, hipStream_t stream) {
  submitAsynchronously(Copy(dst, src, bytes, hipMemcpyDeviceToHost), stream);
}

void hipMemcpyDtoD(hipDeviceptr_t dst, hipDeviceptr_t src, size_t bytes) {
  submitSynchronously(Copy(dst, src, bytes, hipMemcpyDeviceToDevice));
}

void hipMemcpyDtoDAsync(hipDeviceptr_t dst, hipDeviceptr_t src, size_t bytes, hipStream_t stream) {
  submitAsynchronously(Copy(dst, src, bytes, hipMemcpyDeviceToDevice), stream);
}

void hipMemcpyPeer(void* dst, int dstDeviceId, const void* src, int srcDeviceId, size_t bytes) {
  const Copy copy = peerCopy(dst, dstDeviceId, src, srcDeviceId, bytes);
  // It is ordered with the work of both devices, which need not be the current one.
  for (const int device : {srcDeviceId, dstDeviceId}) {
    if (const auto context = deviceAt(device).contextIfOpen()) {
      core::legacyStream(*context)->synchronise();
    }
  }
  submitSynchronously(copy);
}

void hipMemcpyPeerAsync(void* dst, int dstDeviceId, const void* src, int srcDevice, size_t bytes,
                        hipStream_t stream) {
  submitAsynchronously(peerCopy(dst, dstDeviceId, src, srcDevice, bytes), stream);
}

void hipMemcpyToSymbol(const void* symbol, const void* src, size_t bytes, size_t offset,
                       hipMemcpyKind kind) {
  submitSynchronously(copyToSymbol(symbol, src, bytes, offset, kind));
}

void hipMemcpyToSymbolAsync(const void* symbol, const void* src, size_t bytes, size_t offset,
                            hipMemcpyKind kind, hipStream_t stream) {
  submitAsynchronously(copyToSymbol(symbol, src, bytes, offset, kind), stream);
}

void hipMemcpyFromSymbol(void* dst, const void* symbol, size_t bytes, size_t offset,
                         hipMemcpyKind kind) {
  submitSynchronously(copyFromSymbol(dst, symbol, bytes, offset, kind));
}

void hipMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t bytes, size_t offset,
                              hipMemcpyKind kind, hipStream_t stream) {
  submitAsynchronously(copyFromSymbol(dst, symbol, bytes, offset, kind), stream);
}

void hipMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                 size_t height, hipMemcpyKind kind) {
  submitSynchronously(plane(rows(dst, dpitch), rows(src, spitch), width, height, kind));
}

void hipMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                      size_t height, hipMemcpyKind kind, hipStream_t stream) {
  submitAsynchronously(plane(rows(dst, dpitch), rows(src, spitch), width, height, kind), stream);
}

void hipMemcpy2DToArray(hipArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                        size_t spitch, size_t width, size_t height, hipMemcpyKind kind) {
  submitSynchronously(
      plane(inArray(dst, wOffset, hOffset), rows(src, spitch), width, height, kind));
}

void hipMemcpy2DToArrayAsync(hipArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                             size_t spitch, size_t width, size_t height, hipMemcpyKind kind,
                             hipStream_t stream) {
  submitAsynchronously(
      plane(inArray(dst, wOffset, hOffset), rows(src, spitch), width, height, kind), stream);
}

void hipMemcpy2DFromArray(void* dst, size_t dpitch, hipArray_const_t src, size_t wOffset,
                          size_t hOffset, size_t width, size_t height, hipMemcpyKind kind) {
  submitSynchronously(
      plane(rows(dst, dpitch), inArray(src, wOffset, hOffset), width, height, kind));
}

void hipMemcpy2DFromArrayAsync(void* dst, size_t dpitch, hipArray_const_t src, size_t wOffset,
                               size_t hOffset, size_t width, size_t height, hipMemcpyKind kind,
                               hipStream_t stream) {
  submitAsynchronously(
      plane(rows(dst, dpitch), inArray(src, wOffset, hOffset), width, height, kind), stream);
}

void hipMemcpy2DArrayToArray(hipArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                             hipArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                             size_t width, size_t height, hipMemcpyKind kind) {
  submitSynchronously(plane(inArray(dst, wOffsetDst, hOffsetDst),
                            inArray(src, wOffsetSrc, hOffsetSrc), width, height, kind));
}

void hipMemcpyToArray(hipArray_t dst, size_t wOffset, size_t hOffset, const void* src, size_t count,
                      hipMemcpyKind kind) {
  const auto* const start = static_cast<const std::byte*>(nonNull(src, "the source"));
  copyAlongRows(dst, wOffset, hOffset, count,
                [&](const BoxOrigin& origin, size_t done, size_t width, size_t height) {
                  return plane(origin, rows(start + done, width), width, height, kind);
                });
}

void hipMemcpyFromArray(void* dst, hipArray_const_t srcArray, size_t wOffset, size_t hOffset,
                        size_t count, hipMemcpyKind kind) {
  auto* const start = static_cast<std::byte*>(nonNull(dst, "the target"));
  copyAlongRows(srcArray, wOffset, hOffset, count,
                [&](const BoxOrigin& origin, size_t done, size_t width, size_t height) {
                  return plane(rows(start + done, width), origin, width, height, kind);
                });
}

void hipMemcpyHtoA(hipArray_t dstArray, size_t dstOffset, const void* srcHost, size_t count) {
  submitSynchronously(
      line(inLine(dstArray, dstOffset), rows(srcHost, count), count, hipMemcpyHostToDevice));
}

void hipMemcpyHtoAAsync(hipArray_t dstArray, size_t dstOffset, const void* srcHost, size_t bytes,
                        hipStream_t stream) {
  submitAsynchronously(
      line(inLine(dstArray, dstOffset), rows(srcHost, bytes), bytes, hipMemcpyHostToDevice),
      stream);
}

void hipMemcpyAtoH(void* dst, hipArray_t srcArray, size_t srcOffset, size_t count) {
  submitSynchronously(
      line(rows(dst, count), inLine(srcArray, srcOffset), count, hipMemcpyDeviceToHost));
}

void hipMemcpyAtoHAsync(void* dstHost, hipArray_t srcArray, size_t srcOffset, size_t bytes,
                        hipStream_t stream) {
  submitAsynchronously(
      line(rows(dstHost, bytes), inLine(srcArray, srcOffset), bytes, hipMemcpyDeviceToHost),
      stream);
}

void hipMemcpyAtoD(hipDeviceptr_t dstDevice, hipArray_t srcArray, size_t srcOffset, size_t bytes) {
  submitSynchronously(
      line(rows(dstDevice, bytes), inLine(srcArray, srcOffset), bytes, hipMemcpyDeviceToDevice));
}

void hipMemcpyDtoA(hipArray_t dstArray, size_t dstOffset, hipDeviceptr_t srcDevice, size_t bytes) {
  submitSynchronously(
      line(inLine(dstArray, dstOffset), rows(srcDevice, bytes), bytes, hipMemcpyDeviceToDevice));
}

void hipMemcpyAtoA(hipArray_t dstArray, size_t dstOffset, hipArray_t srcArray, size_t srcOffset,
                   size_t bytes) {
  submitSynchronously(line(inLine(dstArray, dstOffset), inLine(srcArray, srcOffset), bytes,
                           hipMemcpyDeviceToDevice));
}

void hipMemcpyParam2D(const hip_Memcpy2D* copy) { submitSynchronously(copyOf(copy)); }

void hipMemcpyParam2DAsync(const hip_Memcpy2D* copy, hipStream_t stream) {
  submitAsynchronously(copyOf(copy), stream);
}

void hipDrvMemcpy2DUnaligned(const hip_Memcpy2D* copy) { submitSynchronously(copyOf(copy)); }

void hipMemcpy3D(const hipMemcpy3DParms* p) {
  submitSynchronously(Copy(*nonNull(p, "the parameters")));
}

void hipMemcpy3DAsync(const hipMemcpy3DParms* p, hipStream_t stream) {
  submitAsynchronously(Copy(*nonNull(p, "the parameters")), stream);
}

void hipDrvMemcpy3D(const HIP_MEMCPY3D* copy) {
  submitSynchronously(Copy(*nonNull(copy, "the parameters")));
}

void hipDrvMemcpy3DAsync(const HIP_MEMCPY3D* copy, hipStream_t stream) {
  submitAsynchronously(Copy(*nonNull(copy, "the parameters")), stream);
}

}  // namespace hipspire::api
