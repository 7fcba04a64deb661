// Cooperative groups, which HIP has under the same names.
#include <cuda_runtime.h>

#include <hip/hip_cooperative_groups.h>
