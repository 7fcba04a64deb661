// ROCm has this header under three names.
#include "../roctx.h"
