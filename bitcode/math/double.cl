#define REAL_BITS 64
#include "elementary.h"
#include "trigonometry.h"
