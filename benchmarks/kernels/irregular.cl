// The kernels of irregular.hip.

kernel void fill(uint value, global uint* out) { out[get_global_id(0)] = value; }

kernel void histogram(int n, global const uint* in, global uint* bins) {
  local uint counts[256];
  counts[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    atomic_add(&counts[in[i] % 256], 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[get_local_id(0)], counts[get_local_id(0)]);
}

kernel void sparseProduct(global const uint* restrict starts, global const uint* restrict columns,
                          global const float* restrict values, global const float* restrict x,
                          global float* restrict y) {
  const int row = get_global_id(0);
  float sum = 0;
  for (uint k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

kernel void searchLevel(uint level, global const uint* starts, global const uint* neighbours,
                        global uint* levels) {
  const int vertex = get_global_id(0);
  if (level == 0 && vertex == 0) levels[0] = 0;
  if (levels[vertex] != level) return;
  for (uint k = starts[vertex]; k < starts[vertex + 1]; ++k) {
    if (levels[neighbours[k]] > level + 1) atomic_min(&levels[neighbours[k]], level + 1);
  }
}

static void countOwnDigits(int shift, global const uint* keys, local uint (*counts)[129]) {
  for (int digit = 0; digit < 16; ++digit) counts[digit][get_local_id(0)] = 0;
  for (int k = 0; k < 16; ++k) ++counts[keys[k] >> shift & 15][get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void countDigits(int shift, global const uint* keys, global uint* totals) {
  local uint counts[16][129];
  const int t = get_local_id(0);
  countOwnDigits(shift, keys + get_global_id(0) * 16, counts);
  if (t < 16) {
    uint sum = 0;
    for (int i = 0; i < 128; ++i) sum += counts[t][i];
    totals[t * get_num_groups(0) + get_group_id(0)] = sum;
  }
}

kernel void scanTotals(int perThread, global uint* totals) {
  local uint sums[128];
  const int t = get_local_id(0);
  global uint* own = totals + t * perThread;
  uint sum = 0;
  for (int i = 0; i < perThread; ++i) sum += own[i];
  sums[t] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = 0;
  for (int i = 0; i < t; ++i) sum += sums[i];
  for (int i = 0; i < perThread; ++i) {
    const uint count = own[i];
    own[i] = sum;
    sum += count;
  }
}

kernel void scatterKeys(int shift, global const uint* keys, global const uint* offsets,
                        global uint* out) {
  local uint places[16][129];
  const int t = get_local_id(0);
  global const uint* own = keys + get_global_id(0) * 16;
  countOwnDigits(shift, own, places);
  if (t < 16) {
    uint place = offsets[t * get_num_groups(0) + get_group_id(0)];
    for (int i = 0; i < 128; ++i) {
      const uint count = places[t][i];
      places[t][i] = place;
      place += count;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < 16; ++k) out[places[own[k] >> shift & 15][t]++] = own[k];
}
