// The same functions, which CUDA keeps in a header of their own.
#include <cuda_pipeline.h>
