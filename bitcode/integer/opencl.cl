#include "bitcode/imports.h"
#include "bitcode/integer/pairs.h"

EXPORT uint __hipspire_integer_byte_perm(uint x, uint y, uint selector) {
  const ulong bytes = (ulong)y << 32 | x;
  uint result = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    result |= (uint)(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  }
  return result;
}

EXPORT int __hipspire_integer_dp4a(int x, int y, int sum) {
  uint total = sum;
#pragma unroll
  for (int shift = 0; shift < 32; shift += 8) total += (char)(x >> shift) * (char)(y >> shift);
  return total;
}

EXPORT uint __hipspire_integer_udp4a(uint x, uint y, uint sum) {
#pragma unroll
  for (int shift = 0; shift < 32; shift += 8) sum += (x >> shift & 0xff) * (y >> shift & 0xff);
  return sum;
}
