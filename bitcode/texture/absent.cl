// OpenCL's images cannot be named by a plain value, so the portable library samples in software.
#include "bitcode/imports.h"

EXPORT u32 __hipspire_texture_has_units(void) { return 0; }
EXPORT u64 __hipspire_texture_sampler_at(u64 address) {
  (void)address;
  return 0;
}
EXPORT u32 __hipspire_texture_sample(u64 sampler, float x, float y, u32 channel) {
  (void)sampler, (void)x, (void)y, (void)channel;
  return 0;
}
