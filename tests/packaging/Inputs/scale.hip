#include <hip/hip_runtime.h>

#include "factor.h"

__global__ void scale(int* value) { *value *= kFactor; }

void launchScale(int* value) { scale<<<1, 1>>>(value); }
