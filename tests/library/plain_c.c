#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_math_constants.h>

_Static_assert(_Alignof(float4) == 16 && sizeof(float3) == 12 && _Alignof(double4) == 32, "");

float productFromC(void) {
  const int4 parts = make_int4(1, 2, 3, 4);
  return hipCrealf(hipCmulf(make_hipComplex(parts.x, parts.y), make_hipComplex(parts.z, parts.w)));
}
