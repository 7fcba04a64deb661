// Bodies that attract each other. Shows vector types, dynamic shared memory, functions that the
// host and the device share, and timing with events.

#include "sample.h"

constexpr int kBodies = 2000;
constexpr int kSteps = 5;
constexpr int kBlockSize = 128;
constexpr float kTimeStep = 0.05F;
constexpr float kSoftening = 0.01F;  // keeps the force finite where two bodies meet

/// A body is its position, with its mass in w.
__host__ __device__ float3 pull(float4 body, float4 other) {
  const float3 apart = make_float3(other.x - body.x, other.y - body.y, other.z - body.z);
  const float squared = apart.x * apart.x + apart.y * apart.y + apart.z * apart.z + kSoftening;
  return apart * (other.w / (squared * sqrtf(squared)));
}

__host__ __device__ float4 moved(float4 body, float3 velocity) {
  return body + make_float4(velocity.x, velocity.y, velocity.z, 0) * kTimeStep;
}

__global__ void accelerate(const float4* bodies, float3* velocities, int count) {
  extern __shared__ float4 tile[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 massless = make_float4(0, 0, 0, 0);
  const float4 body = i < count ? bodies[i] : massless;

  float3 acceleration = make_float3(0, 0, 0);
  for (int start = 0; start < count; start += blockDim.x) {
    const int other = start + threadIdx.x;
    tile[threadIdx.x] = other < count ? bodies[other] : massless;
    __syncthreads();
    for (unsigned j = 0; j < blockDim.x; ++j) acceleration += pull(body, tile[j]);
    __syncthreads();
  }
  if (i < count) velocities[i] += acceleration * kTimeStep;
}

__global__ void advance(float4* bodies, const float3* velocities, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) bodies[i] = moved(bodies[i], velocities[i]);
}

std::vector<float4> simulateOnDevice(const std::vector<float4>& start) {
  const DeviceArray<float4> bodies(start);
  const DeviceArray<float3> velocities(kBodies);
  check(hipMemset(velocities.data(), 0, velocities.bytes()));
  const unsigned blocks = blocksFor(kBodies, kBlockSize);

  hipEvent_t before = nullptr;
  hipEvent_t after = nullptr;
  check(hipEventCreate(&before));
  check(hipEventCreate(&after));
  for (int step = 0; step < kSteps; ++step) {
    // The first step also builds the kernels, so the last one is timed.
    if (step == kSteps - 1) check(hipEventRecord(before));
    accelerate<<<blocks, kBlockSize, kBlockSize * sizeof(float4)>>>(bodies.data(),
                                                                    velocities.data(), kBodies);
    advance<<<blocks, kBlockSize>>>(bodies.data(), velocities.data(), kBodies);
    check(hipGetLastError());
  }
  check(hipEventRecord(after));
  check(hipEventSynchronize(after));

  float milliseconds = 0;
  check(hipEventElapsedTime(&milliseconds, before, after));
  std::printf("nbody: a step of %d bodies took %.3f ms\n", kBodies, milliseconds);
  check(hipEventDestroy(before));
  check(hipEventDestroy(after));
  return bodies.read();
}

std::vector<float4> simulateOnHost(std::vector<float4> bodies) {
  std::vector<float3> velocities(kBodies, make_float3(0, 0, 0));
  for (int step = 0; step < kSteps; ++step) {
    for (int i = 0; i < kBodies; ++i) {
      float3 acceleration = make_float3(0, 0, 0);
      for (const float4& other : bodies) acceleration += pull(bodies[i], other);
      velocities[i] += acceleration * kTimeStep;
    }
    for (int i = 0; i < kBodies; ++i) bodies[i] = moved(bodies[i], velocities[i]);
  }
  return bodies;
}

std::vector<float> coordinatesOf(const std::vector<float4>& bodies) {
  std::vector<float> coordinates;
  for (const float4& body : bodies) coordinates.insert(coordinates.end(), {body.x, body.y, body.z});
  return coordinates;
}

int main() {
  std::vector<float4> bodies(kBodies);
  for (float4& body : bodies) {
    const std::vector<float> random = randomFloats(4);
    body = make_float4(random[0], random[1], random[2], (2 + random[3]) / kBodies);
  }
  return report("nbody", coordinatesOf(simulateOnDevice(bodies)),
                coordinatesOf(simulateOnHost(bodies)), 1e-5);
}
