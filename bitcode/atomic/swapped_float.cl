#include "bitcode/atomic/opencl.h"

SWAPPED_UPDATE(add_f32, float, u32, old + value)
