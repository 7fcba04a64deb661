// A part of cuda.h that programs include by itself.
#include <cuda.h>
