#include "bitcode/atomic/opencl.h"

SWAPPED_UPDATE(add_f64, double, u64, old + value)
