// Complex numbers as pairs of floats or doubles, for host and device, in C and C++.
#ifndef HIPSPIRE_HIP_COMPLEX_H
#define HIPSPIRE_HIP_COMPLEX_H

#include <math.h>

#include <hip/hip_vector_types.h>

typedef float2 hipFloatComplex;
typedef double2 hipDoubleComplex;
typedef hipFloatComplex hipComplex;

#define HIPSPIRE_FUNCTION static HIPSPIRE_HOST_DEVICE

#define HIPSPIRE_COMPLEX(Complex, T, f)                                                 \
  HIPSPIRE_FUNCTION Complex make_##Complex(T real, T imaginary) {                       \
    return make_##T##2(real, imaginary);                                                \
  }                                                                                     \
  HIPSPIRE_FUNCTION T hipCreal##f(Complex z) { return z.x; }                            \
  HIPSPIRE_FUNCTION T hipCimag##f(Complex z) { return z.y; }                            \
  HIPSPIRE_FUNCTION Complex hipConj##f(Complex z) { return make_##Complex(z.x, -z.y); } \
  HIPSPIRE_FUNCTION T hipCsqabs##f(Complex z) { return z.x * z.x + z.y * z.y; }         \
  HIPSPIRE_FUNCTION T hipCabs##f(Complex z) { return hypot##f(z.x, z.y); }              \
  HIPSPIRE_FUNCTION Complex hipCadd##f(Complex p, Complex q) {                          \
    return make_##Complex(p.x + q.x, p.y + q.y);                                        \
  }                                                                                     \
  HIPSPIRE_FUNCTION Complex hipCsub##f(Complex p, Complex q) {                          \
    return make_##Complex(p.x - q.x, p.y - q.y);                                        \
  }                                                                                     \
  HIPSPIRE_FUNCTION Complex hipCmul##f(Complex p, Complex q) {                          \
    return make_##Complex(p.x * q.x - p.y * q.y, p.y * q.x + p.x * q.y);                \
  }                                                                                     \
  HIPSPIRE_FUNCTION Complex hipCfma##f(Complex p, Complex q, Complex r) {               \
    return make_##Complex(p.x * q.x + r.x - p.y * q.y, p.x * q.y + r.y + p.y * q.x);    \
  }                                                                                     \
  /* Scaled, so that the divisor's square neither overflows nor underflows. */          \
  HIPSPIRE_FUNCTION Complex hipCdiv##f(Complex p, Complex q) {                          \
    const T size = fmax##f(fabs##f(q.x), fabs##f(q.y));                                 \
    const Complex unit = make_##Complex(q.x / size, -q.y / size);                       \
    const Complex product = hipCmul##f(make_##Complex(p.x / size, p.y / size), unit);   \
    const T square = hipCsqabs##f(unit);                                                \
    return make_##Complex(product.x / square, product.y / square);                      \
  }

HIPSPIRE_COMPLEX(hipFloatComplex, float, f)
HIPSPIRE_COMPLEX(hipDoubleComplex, double, )

HIPSPIRE_FUNCTION hipComplex make_hipComplex(float real, float imaginary) {
  return make_hipFloatComplex(real, imaginary);
}
HIPSPIRE_FUNCTION hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex z) {
  return make_hipFloatComplex((float)z.x, (float)z.y);
}
HIPSPIRE_FUNCTION hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex z) {
  return make_hipDoubleComplex(z.x, z.y);
}

#undef HIPSPIRE_COMPLEX
#undef HIPSPIRE_FUNCTION

#endif
