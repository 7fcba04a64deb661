// A part of cuda_runtime.h that programs include by itself.
#include <cuda_runtime.h>
