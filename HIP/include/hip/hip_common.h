// What every HIP header may rely on, under any compiler.
#ifndef HIPSPIRE_HIP_COMMON_H
#define HIPSPIRE_HIP_COMMON_H

#include <hip/detail/qualifiers.h>
#include <hip/hip_version.h>

#ifndef __HIP_PLATFORM_SPIRV__
#define __HIP_PLATFORM_SPIRV__ 1
#endif

#if defined(__HIP__) && !defined(__HIPCC__)
#define __HIPCC__ 1
#endif

#define HIP_PUBLIC_API __attribute__((visibility("default")))

// A default argument, which C cannot have.
#ifdef __cplusplus
#define HIP_DEFAULT(value) = value
#else
#define HIP_DEFAULT(value)
#endif

#endif
