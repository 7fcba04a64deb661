#include "bitcode/imports.h"

EXPORT u32 __hipspire_texture_has_units(void) { return 1; }

// A texture object does not change while a kernel runs, so this may leave a loop.
EXPORT u64 __hipspire_texture_sampler_at(u64 address) {
  u64 sampler;
  __asm__("ld.global.nc.u64 %0, [%1];" : "=l"(sampler) : "l"(address));
  return sampler;
}

// The calls for a texel's channels merge into one instruction. The texture decides whether the
// words are integers or floats, and the instruction does not.
EXPORT u32 __hipspire_texture_sample(u64 sampler, float x, float y, u32 channel) {
  u32 r, g, b, a;
  __asm__("tex.2d.v4.u32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
          : "=r"(r), "=r"(g), "=r"(b), "=r"(a)
          : "l"(sampler), "f"(x), "f"(y));
  return channel == 0 ? r : channel == 1 ? g : channel == 2 ? b : a;
}
