// The kernels of collective.hip that use no warps, then ways to do the others' jobs in local
// memory.

kernel void treeSum(global const float* in, global float* sums) {
  local float partial[256];
  const int t = get_local_id(0);
  partial[t] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) sums[get_group_id(0)] = partial[0];
}

kernel void blockScan(global const uint* in, global uint* out) {
  local uint partial[256];
  const int t = get_local_id(0), i = get_global_id(0);
  uint sum = in[i];
  for (int step = 1; step < 256; step *= 2) {
    partial[t] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t >= step) sum += partial[t - step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = sum;
}

kernel void softmax(int columns, global const float* in, global float* out) {
  local float highest[256], total[256];
  const int t = get_local_id(0), start = get_group_id(0) * columns;
  float high = in[start + t];
  for (int i = t + 256; i < columns; i += 256) high = fmax(high, in[start + i]);
  highest[t] = high;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) highest[t] = fmax(highest[t], highest[t + step]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  high = highest[0];
  float sum = 0;
  for (int i = t; i < columns; i += 256) sum += exp(in[start + i] - high);
  total[t] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) total[t] += total[t + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float scale = 1 / total[0];
  for (int i = t; i < columns; i += 256) out[start + i] = exp(in[start + i] - high) * scale;
}

kernel void unrolledTreeSum(global const float* in, global float* sums) {
  local float partial[256];
  const size_t t = get_local_id(0);
  partial[t] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (size_t step = 128; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) sums[get_group_id(0)] = partial[0];
}

// 16 work-items add 16 values each, and one adds their sums.
kernel void rakingSum(global const float* in, global float* sums) {
  local float values[256], partial[16];
  const size_t t = get_local_id(0);
  values[t] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t < 16) {
    float sum = 0;
#pragma unroll
    for (size_t i = 0; i < 256; i += 16) sum += values[i + t];
    partial[t] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t == 0) {
    float sum = 0;
#pragma unroll
    for (size_t i = 0; i < 16; ++i) sum += partial[i];
    sums[get_group_id(0)] = sum;
  }
}

kernel void serialSum(global const float* in, global float* sums) {
  local float values[256];
  values[get_local_id(0)] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    float sum = 0;
    for (size_t i = 0; i < 256; ++i) sum += values[i];
    sums[get_group_id(0)] = sum;
  }
}

kernel void doublingScan(global const uint* in, global uint* out) {
  local uint partial[256];
  const size_t t = get_local_id(0);
  uint sum = in[get_global_id(0)];
  for (size_t step = 1; step < 32; step *= 2) {
    partial[t] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t % 32 >= step) sum += partial[t - step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}

// Two buffers in turn halve the barriers, and leave no value in a work-item across them.
kernel void twoBufferScan(global const uint* in, global uint* out) {
  local uint partial[2][256];
  const size_t t = get_local_id(0);
  partial[0][t] = in[get_global_id(0)];
#pragma unroll
  for (size_t round = 0; round < 5; ++round) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const size_t step = 1 << round, from = round % 2;
    partial[1 - from][t] = partial[from][t] + (t % 32 >= step ? partial[from][t - step] : 0);
  }
  out[get_global_id(0)] = partial[1][t];
}

// One work-item scans each run of 32.
kernel void serialScan(global const uint* in, global uint* out) {
  local uint values[256];
  const size_t t = get_local_id(0);
  values[t] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t < 8) {
    uint sum = 0;
#pragma unroll
    for (size_t i = 0; i < 32; ++i) values[t * 32 + i] = sum += values[t * 32 + i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = values[t];
}
