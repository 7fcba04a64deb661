#include "bitcode/atomic/opencl.h"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

INTEGER_ATOMICS(u64, i64, atomic_ulong, atomic_long)
