// A kernel that takes no time, so that only its launch is measured.

#include "harness/gpu_kernel.h"

__global__ void increase(unsigned amount, unsigned* counter) { *counter += amount; }
EXPORT_KERNEL(increase);
