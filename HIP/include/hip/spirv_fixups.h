// CMake's HIP language includes this before every source on the platform spirv. hipcc has included
// the prelude by then; tools that read compile_commands.json have not.
#include <hip/detail/prelude.h>
