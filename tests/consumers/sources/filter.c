// C that the BPF back end rejects as it is.
typedef unsigned long long u64;
typedef unsigned lanes __attribute__((vector_size(16)));
struct Range { u64 low, high, step; };
#define APART static __attribute__((noinline))

APART u64 mix(u64 a, int b, short c, u64 d, const u64 *e, u64 f, signed char g) {
  return (a ^ b * c) + (d >> (g & 63)) + *e * f + g;
}
APART struct Range widened(struct Range range, long by) {
  range.low -= by / 3;
  range.high += by % (long)(range.step | 1);
  return range;
}
APART lanes least(lanes a, lanes b) { return __builtin_elementwise_min(a, b); }
APART unsigned __int128 squared(unsigned __int128 x) { return x * x >> (x & 63); }

u64 entry(u64 *data) {
  struct Range range = {data[0], data[1], data[2]}, wider = widened(range, data[3]);
  lanes *vectors = (lanes *)data;
  u64 product, sum = mix(data[0], data[1], data[2], data[3], data + 4, data[5], data[6]);
  sum += mix(range.low, range.high, sum, wider.low, &wider.high, wider.step, 3);
  vectors[0] = least(vectors[1], vectors[2]);
  sum += __builtin_mul_overflow(data[0], data[7], &product) + product + __builtin_clzll(data[1] | 1);
  return sum + squared((unsigned __int128)data[2] << 64 | sum) / (data[3] | 1);
}
