// The CUDA whose interface these headers have.
#ifndef HIPSPIRE_CUDA_VERSION_H
#define HIPSPIRE_CUDA_VERSION_H

#define HIPSPIRE_CUDA_MAJOR 12
#define HIPSPIRE_CUDA_MINOR 4
#define HIPSPIRE_CUDA_VERSION 12040

// One binary serves every device, so there is one architecture. Device properties report it too.
#define HIPSPIRE_CUDA_ARCH 700

#endif
