// The kernels of bandwidth.hip.

kernel void saxpy(int n, float a, global const float* x, global const float* y, global float* out) {
  const int i = get_global_id(0);
  if (i < n) out[i] = a * x[i] + y[i];
}

kernel void transpose(int n, global const float* in, global float* out) {
  local float tile[32][33];
  const int x = get_local_id(0), y = get_local_id(1);
  const int left = get_group_id(0) * 32, top = get_group_id(1) * 32;
  for (int j = 0; j < 32; j += 8) tile[y + j][x] = in[(top + y + j) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = 0; j < 32; j += 8) out[(left + y + j) * n + top + x] = tile[x][y + j];
}

kernel void stencil(int n, global const float* restrict in, global float* restrict out) {
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  const int i = (z * n + y) * n + x;
  float value = in[i];
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1) {
    value = 0.4f * value +
            0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
  }
  out[i] = value;
}
