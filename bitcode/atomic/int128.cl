#include "bitcode/atomic/int128.h"
