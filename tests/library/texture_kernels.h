// One kernel that reads textures and surfaces in every way.
#pragma once

#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>

namespace hipspire::test {

enum class Read {
  FetchFloat,
  FetchShort2,
  FetchChar,
  Line,
  Plane,
  PlaneOfBytes,
  Volume,
  Cube,
  LayeredLine,
  LayeredPlane,
  LayeredCube,
  PlaneAtLevel,
  PlaneByGradient,
  CubeByGradient,
  Gather,
  IncrementSurface,
  IncrementLayeredSurface,
};

struct Query {
  hipTextureObject_t texture;
  Read read;
  float4 at;  ///< the last is the layer, level, gradient or channel; or a surface's boundary mode
};

/// Every answer is widened to four floats. The surface reads take `texture` as a surface of ints.
void launchQueries(const Query* queries, float4* answers, unsigned count);

}  // namespace hipspire::test
