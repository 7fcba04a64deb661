#include "bitcode/atomic/opencl.h"

INTEGER_ATOMICS(u32, i32, atomic_uint, atomic_int)
SWAPPED_UPDATE(increment_u32, u32, u32, old >= value ? 0 : old + 1)
SWAPPED_UPDATE(decrement_u32, u32, u32, old == 0 || old > value ? value : old - 1)
