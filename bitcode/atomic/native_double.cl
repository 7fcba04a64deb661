#include "bitcode/atomic/opencl.h"

UPDATE(add_f64, double, atomic_double, atomic_fetch_add_explicit)
