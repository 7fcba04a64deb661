// Cooperative groups: sets of threads that wait for each other and exchange values.
#ifndef HIPSPIRE_HIP_COOPERATIVE_GROUPS_H
#define HIPSPIRE_HIP_COOPERATIVE_GROUPS_H

#include <hip/hip_runtime.h>

#if defined(__HIP__)
#include <hip/detail/groups/algorithms.h>
#include <hip/detail/groups/partitions.h>
#endif

#endif
