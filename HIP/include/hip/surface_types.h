// Types for surfaces.
#ifndef HIPSPIRE_SURFACE_TYPES_H
#define HIPSPIRE_SURFACE_TYPES_H

#include <hip/driver_types.h>

typedef struct __hip_surface* hipSurfaceObject_t;

typedef struct surfaceReference {
  hipSurfaceObject_t surfaceObject;
} surfaceReference;

typedef enum hipSurfaceBoundaryMode {
  hipBoundaryModeZero,
  hipBoundaryModeTrap,
  hipBoundaryModeClamp,
} hipSurfaceBoundaryMode;

#endif
