// CUDA's runtime API and, under cucc, the kernel language.
#ifndef HIPSPIRE_CUDA_RUNTIME_H
#define HIPSPIRE_CUDA_RUNTIME_H

// Programs test for this guard.
#define __CUDA_RUNTIME_H__

#include <cuda_runtime_api.h>
#include <library_types.h>

#if defined(__HIP__)
#include <hipspire/cuda/device.h>
#endif

#endif
