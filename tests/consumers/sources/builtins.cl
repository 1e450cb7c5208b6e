// Built-in functions whose pointers must have the right types, and OpenCL's opaque types.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

static __attribute__((noinline)) float4 pixel(read_only image2d_t in, sampler_t how, int2 at) {
  return read_imagef(in, how, at);
}

kernel void blend(read_only image2d_t in, write_only image2d_t out, read_only image3d_t deep, sampler_t how) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = pixel(in, nearest, at) + pixel(in, how, at + get_image_width(in));
  write_imagef(out, at, sum + read_imagef(deep, how, (int4)(at, at)));
}

kernel void stage(global float4 *data, local float4 *near, global half *small, global char *bytes) {
  event_t copied = async_work_group_copy(near, data, 64, 0);
  wait_group_events(1, &copied);
  size_t i = get_global_id(0);
  float4 whole, cosine;
  int4 exponent;
  data[i] = fract(near[i], &whole) + sincos(whole, &cosine) + frexp(cosine, &exponent) + vload_half4(i, small);
  vstore4(exponent, i, (global int *)(bytes + 16));
  vstore_half(whole.x, i, small);
  atomic_max((global uint *)(bytes + 4), exponent.y);
  atomic_xchg((global float *)(bytes + 8), whole.z);
}

kernel void count(global atomic_int *counter, global char *bytes) {
  int expected = atomic_load(counter);
  atomic_compare_exchange_strong(counter + 1, &expected, 7);
  atomic_fetch_add_explicit((global atomic_uint *)(bytes + 4), expected, memory_order_relaxed);
}
