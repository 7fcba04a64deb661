#include "bitcode/imports.h"
#include "bitcode/integer/pairs.h"

// The top bit of a selector would make PTX spread the byte's sign, which __byte_perm does not.
EXPORT unsigned __hipspire_integer_byte_perm(unsigned x, unsigned y, unsigned selector) {
  return __nvvm_prmt(x, y, selector & 0x7777);
}

EXPORT int __hipspire_integer_dp4a(int x, int y, int sum) {
  __asm__("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(x), "r"(y));
  return sum;
}

EXPORT unsigned __hipspire_integer_udp4a(unsigned x, unsigned y, unsigned sum) {
  __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(x), "r"(y));
  return sum;
}
