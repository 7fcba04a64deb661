// cooperative_groups.h has these functions too.
#include <cooperative_groups.h>
