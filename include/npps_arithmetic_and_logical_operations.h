// NPP's four operations on signals of floats and doubles. Between two signals the second is the
// left operand; a constant is the right one.
#pragma once

#include <nppdefs.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HIPSPIRE_NPP_OPERATION(Name, bits)                                                        \
  NppStatus npps##Name##_##bits##_Ctx(const Npp##bits* pSrc1, const Npp##bits* pSrc2,             \
                                      Npp##bits* pDst, size_t nLength, NppStreamContext context); \
  NppStatus npps##Name##C_##bits##_Ctx(const Npp##bits* pSrc, Npp##bits nValue, Npp##bits* pDst,  \
                                       size_t nLength, NppStreamContext context);
#define HIPSPIRE_NPP_OPERATIONS(each)                                                       \
  each(Add, 32f) each(Add, 64f) each(Sub, 32f) each(Sub, 64f) each(Mul, 32f) each(Mul, 64f) \
      each(Div, 32f) each(Div, 64f)

HIPSPIRE_NPP_OPERATIONS(HIPSPIRE_NPP_OPERATION)
#undef HIPSPIRE_NPP_OPERATION

#ifdef __cplusplus
}
#endif
