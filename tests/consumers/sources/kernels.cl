// OpenCL C that optimises into what SPIR-V lacks.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct { float value; int index; } Pair;
typedef struct { uchar r, g, b; } Pixel;
typedef struct { int count; float4 scale; } Options;
constant float weights[4] = {0.25f, 0.5f, 1, 2};

static __attribute__((noinline)) Pair larger(Pair a, Pair b) { return a.value > b.value ? a : b; }

kernel void argmax(global const float *in, global Pair *out, Options options) {
  local Pair shared[64];
  Pair best = {-INFINITY, -1};
  for (int i = get_global_id(0); i < options.count; i += get_global_size(0))
    best = larger(best, (Pair){in[i] * options.scale.y + weights[i & 3], i});
  shared[get_local_id(0)] = best;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_group_id(0)] = larger(shared[0], shared[get_local_id(0) ^ 1]);
}

kernel void triangle(global ulong *out, ulong n) {
  ulong sum = 0;
  for (ulong i = 0; i < n; i++) sum += i * i;
  out[get_global_id(0)] = sum;
}

kernel void checked(global uint *x, global ulong *y) {
  size_t i = get_global_id(0);
  uint sum = x[i] + x[i + 1];
  long product;
  x[i] = (sum < x[i] ? UINT_MAX : sum) + (x[i] > x[i + 2]) - (x[i] < x[i + 2]) + (x[i] << 5 | x[i] >> 27);
  y[i] = __builtin_mul_overflow((long)y[i], (long)y[i + 1], &product) ? 0 : product;
}

kernel void choose(global int *x, global Pixel *pixels) {
  size_t i = get_global_id(0);
  int counts[12] = {0};
  switch (x[i] & 3) {
  case 0: x[i] += x[i + 7]; break;
  case 1: x[i + 2] *= 3; break;
  case 2: counts[x[i + 1] % 12] = 5; break;
  default: pixels[i] = pixels[x[i]];
  }
  x[i + 3] = counts[x[i + 4] % 12];
}

kernel void vectors(global float3 *p, global int8 *q, global uchar16 *r, global double2 *d, global const float *s) {
  size_t i = get_global_id(0);
  p[i] = normalize(cross(p[i], p[i + 1])) + vload3(i, s);
  q[i] = q[i] > q[i + 1] ? q[i].s76543210 : clamp(q[i + 1], 0, 9);
  r[i] = add_sat(r[i], as_uchar16(q[i].lo)) + (uchar16)(any(q[i] < 0));
  d[i] = fma(d[i], d[i].yx, convert_double2(q[i].s01)) + sqrt(d[i]);
  if (q[i].s0 > 0 & q[i].s1 > 0 & q[i].s2 > 0 & q[i].s3 > 0) atomic_inc((global int *)q);
}

kernel void report(global const int *x) { printf("%d of %u\n", x[0], (uint)get_global_size(0)); }

kernel void tally(global float *sum, global int *x, int key) {
  int weight = x[0];
  switch (key) {
  case 0: case 30: case 500: break;
  case 7: case 1000: weight = 2; break;
  default: weight = x[key]++;
  }
  __atomic_fetch_add(sum, (float)weight, __ATOMIC_RELAXED);
}
