// char1 to double4, and their make_ functions.
//
// In C++ they are HIP's class templates, with constructors and operators. In C, and where
// HIPSPIRE_PLAIN_VECTOR_TYPES is defined, they are plain structs as in CUDA. The layout is the
// same, except that CUDA aligns none to more than 16 bytes.
#ifndef HIPSPIRE_HIP_VECTOR_TYPES_H
#define HIPSPIRE_HIP_VECTOR_TYPES_H

#include <hip/detail/qualifiers.h>

#ifdef HIPSPIRE_PLAIN_VECTOR_TYPES
#define HIPSPIRE_VECTOR_ALIGNMENT(bytes) ((bytes) < 16 ? (bytes) : 16)
#else
#define HIPSPIRE_VECTOR_ALIGNMENT(bytes) (bytes)
#endif

#if defined(__cplusplus) && !defined(HIPSPIRE_PLAIN_VECTOR_TYPES)
#include <hip/detail/vector_class.h>
#define HIPSPIRE_VECTOR_TYPE(Name, T, rank, alignment, ...) using Name = HIP_vector_type<T, rank>;
#else
#define HIPSPIRE_VECTOR_TYPE(Name, T, rank, alignment, ...)                         \
  typedef struct __align__(HIPSPIRE_VECTOR_ALIGNMENT(alignment * sizeof(T))) Name { \
    T __VA_ARGS__;                                                                  \
  } Name;
#endif

#ifdef __cplusplus
#define HIPSPIRE_VECTOR_MAKER(Name, parameters, ...) \
  HIPSPIRE_HOST_DEVICE constexpr Name make_##Name parameters { return Name{__VA_ARGS__}; }
#else
#define HIPSPIRE_VECTOR_MAKER(Name, parameters, ...) \
  static __inline__ Name make_##Name parameters {    \
    Name vector = {__VA_ARGS__};                     \
    return vector;                                   \
  }
#endif

#define HIPSPIRE_VECTOR_FAMILY(name, T)                    \
  HIPSPIRE_VECTOR_TYPE(name##1, T, 1, 1, x)                \
  HIPSPIRE_VECTOR_TYPE(name##2, T, 2, 2, x, y)             \
  HIPSPIRE_VECTOR_TYPE(name##3, T, 3, 1, x, y, z)          \
  HIPSPIRE_VECTOR_TYPE(name##4, T, 4, 4, x, y, z, w)       \
  HIPSPIRE_VECTOR_MAKER(name##1, (T x), x)                 \
  HIPSPIRE_VECTOR_MAKER(name##2, (T x, T y), x, y)         \
  HIPSPIRE_VECTOR_MAKER(name##3, (T x, T y, T z), x, y, z) \
  HIPSPIRE_VECTOR_MAKER(name##4, (T x, T y, T z, T w), x, y, z, w)

#ifdef HIPSPIRE_PLAIN_VECTOR_TYPES
HIPSPIRE_VECTOR_FAMILY(char, signed char)
#else
HIPSPIRE_VECTOR_FAMILY(char, char)
#endif
HIPSPIRE_VECTOR_FAMILY(uchar, unsigned char)
HIPSPIRE_VECTOR_FAMILY(short, short)
HIPSPIRE_VECTOR_FAMILY(ushort, unsigned short)
HIPSPIRE_VECTOR_FAMILY(int, int)
HIPSPIRE_VECTOR_FAMILY(uint, unsigned int)
HIPSPIRE_VECTOR_FAMILY(long, long)
HIPSPIRE_VECTOR_FAMILY(ulong, unsigned long)
HIPSPIRE_VECTOR_FAMILY(longlong, long long)
HIPSPIRE_VECTOR_FAMILY(ulonglong, unsigned long long)
HIPSPIRE_VECTOR_FAMILY(float, float)
HIPSPIRE_VECTOR_FAMILY(double, double)

#undef HIPSPIRE_VECTOR_ALIGNMENT
#undef HIPSPIRE_VECTOR_FAMILY
#undef HIPSPIRE_VECTOR_MAKER
#undef HIPSPIRE_VECTOR_TYPE

#endif
