#include "bitcode/atomic/opencl.h"

UPDATE(add_f32, float, atomic_float, atomic_fetch_add_explicit)
