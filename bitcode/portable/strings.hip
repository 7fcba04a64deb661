// What the constexpr parts of the C++ library reach through clang's built-ins. No header declares
// these for the device, since programs written for CUDA often define their own.
#include <hip/detail/qualifiers.h>

using Size = __SIZE_TYPE__;

extern "C" __device__ int memcmp(const void* left, const void* right, Size bytes) {
  for (Size i = 0; i < bytes; ++i) {
    const int difference =
        static_cast<const unsigned char*>(left)[i] - static_cast<const unsigned char*>(right)[i];
    if (difference != 0) return difference;
  }
  return 0;
}

extern "C" __device__ const void* memchr(const void* start, int byte, Size bytes) {
  for (const auto* at = static_cast<const unsigned char*>(start); bytes > 0; --bytes, ++at) {
    if (*at == static_cast<unsigned char>(byte)) return at;
  }
  return nullptr;
}

extern "C" __device__ Size strlen(const char* text) {
  Size length = 0;
  while (text[length] != '\0') ++length;
  return length;
}
