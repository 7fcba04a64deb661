// The kernels of arithmetic.hip.

kernel void matmul(int n, global const float* a, global const float* b, global float* c) {
  local float tileA[16][16], tileB[16][16];
  const int x = get_local_id(0), y = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    tileA[y][x] = a[row * n + start + x];
    tileB[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) sum += tileA[y][k] * tileB[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

kernel void nbody(int n, global const float4* bodies, global float4* accelerations) {
  local float4 tile[256];
  const int i = get_global_id(0);
  const float4 self = bodies[i];
  float ax = 0, ay = 0, az = 0;
  for (int start = 0; start < n; start += 256) {
    tile[get_local_id(0)] = bodies[start + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 256; ++j) {
      const float4 other = tile[j];
      const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      const float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      const float pull = other.w * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  accelerations[i] = (float4)(ax, ay, az, 0);
}

kernel void convolution(int n, global const float* restrict in, global float* restrict out,
                        constant float* filter) {
  const int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int j = 0; j < 7; ++j) {
    for (int i = 0; i < 7; ++i) sum += filter[j * 7 + i] * in[(y + j) * (n + 6) + x + i];
  }
  out[y * n + x] = sum;
}

static float normalBelow(float x) { return 0.5f * erfc(-0.70710678f * x); }

kernel void blackScholes(float rate, float volatility, global const float* spot,
                         global const float* strike, global const float* years,
                         global float* call) {
  const int i = get_global_id(0);
  const float deviation = volatility * sqrt(years[i]);
  const float drift = (rate + 0.5f * volatility * volatility) * years[i];
  const float d = (log(spot[i] / strike[i]) + drift) / deviation;
  call[i] =
      spot[i] * normalBelow(d) - strike[i] * exp(-rate * years[i]) * normalBelow(d - deviation);
}
