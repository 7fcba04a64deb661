// Maths in quadruple precision, against which the device's is measured.
#pragma once

namespace hipspire::test {

using Quad = __float128;

// The C library has these, but hides them from clang.
extern "C" {
Quad acosf128(Quad), acoshf128(Quad), asinf128(Quad), asinhf128(Quad), atanf128(Quad),
    atan2f128(Quad, Quad), atanhf128(Quad), cbrtf128(Quad), cosf128(Quad), coshf128(Quad),
    erff128(Quad), erfcf128(Quad), expf128(Quad), exp10f128(Quad), exp2f128(Quad), expm1f128(Quad),
    fabsf128(Quad), fmodf128(Quad, Quad), hypotf128(Quad, Quad), j0f128(Quad), j1f128(Quad),
    jnf128(int, Quad), lgammaf128(Quad), logf128(Quad), log10f128(Quad), log1pf128(Quad),
    log2f128(Quad), powf128(Quad, Quad), remainderf128(Quad, Quad), sinf128(Quad), sinhf128(Quad),
    sqrtf128(Quad), tanf128(Quad), tanhf128(Quad), tgammaf128(Quad), y0f128(Quad), y1f128(Quad),
    ynf128(int, Quad);
}

Quad length(Quad x, Quad y, Quad z = 0, Quad w = 0);
Quad sinPi(Quad x);
Quad cosPi(Quad x);
Quad scaledErfc(Quad x);
Quad inverseErf(Quad x);
Quad inverseErfc(Quad x);
Quad besselI(int order, Quad x);

}  // namespace hipspire::test
