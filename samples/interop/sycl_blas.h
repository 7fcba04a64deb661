// The BLAS that the build has named, if any. oneMath is the open-source form of oneMKL's interface.
#pragma once

#if defined(WITH_ONEMATH)
#include <oneapi/math/blas.hpp>
namespace onemath = oneapi::math;
#define WITH_BLAS
#elif defined(WITH_ONEMKL)
#include <oneapi/mkl/blas.hpp>
namespace onemath = oneapi::mkl;
#define WITH_BLAS
#endif
