// Device code that needs no CUDA headers.
#define KERNEL extern "C" __attribute__((global))
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))
#define THREAD (__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x())

typedef float float4 __attribute__((ext_vector_type(4)));
typedef int int4 __attribute__((ext_vector_type(4)));
typedef unsigned char uchar8 __attribute__((ext_vector_type(8)));
typedef unsigned long long u64;
extern "C" DEVICE int vprintf(const char *, void *);

struct Pair { float value; int index; };
struct Options { int count; float scale[3]; double bias; };
struct __attribute__((packed)) Fields { unsigned low : 7, middle : 13, high : 4; };
__attribute__((constant)) float weights[4] = {0.25f, 0.5f, 1, 2};
DEVICE int calls;

template <class T> __attribute__((noinline)) DEVICE T larger(T a, T b) { return a.value > b.value ? a : b; }

KERNEL __attribute__((launch_bounds(256, 2))) void argmax(const float *__restrict in, Pair *out, Options options) {
  Pair best = {-__builtin_inff(), -1};
  for (int i = THREAD; i < options.count; i += 256)
    best = larger(best, Pair{__nvvm_ldg_f(in + i) * options.scale[i % 3] + weights[i & 3], i});
  for (int step = 16; step; step /= 2)
    best = larger(best, Pair{__nvvm_shfl_sync_down_f32(~0u, best.value, step, 31),
                             __nvvm_shfl_sync_down_i32(~0u, best.index, step, 31)});
  out[THREAD] = best;
}

KERNEL void math(float *x, double *y, _Float16 *z, float4 *v) {
  int i = THREAD;
  float a = x[i], b = x[i + 1];
  x[i] = __builtin_fabsf(a) + __builtin_copysignf(a, b) + __builtin_truncf(a) + __builtin_rintf(b) +
         __builtin_roundf(a) + __builtin_floorf(b) + __builtin_fminf(a, b) + __builtin_sqrtf(a) +
         __builtin_elementwise_sin(a) + __builtin_elementwise_exp(b) + __builtin_elementwise_pow(a, b) +
         __builtin_elementwise_tanh(a) + __builtin_elementwise_maximum(a, b) + __builtin_isnormal(a) +
         __nvvm_ex2_approx_f(a) + __nvvm_rsqrt_approx_f(b) + __builtin_powif(a, i);
  y[i] = -__builtin_fabs(y[i]) + __builtin_elementwise_log(y[i]) + __builtin_elementwise_roundeven(y[i + 1]);
  z[i] = __builtin_elementwise_abs(z[i]) * z[i + 1] + __builtin_elementwise_cos(z[i]);
  v[i] = __builtin_elementwise_abs(v[i]) * __builtin_elementwise_exp2(v[i + 1]).wzyx;
}

KERNEL void integers(u64 *x, uchar8 *bytes, int4 *v, Fields *fields) {
  int i = THREAD;
  unsigned __int128 wide = (unsigned __int128)x[i] * x[i + 1];
  unsigned _BitInt(96) odd = wide;
  unsigned char small;
  x[i] = (u64)(wide % x[i + 2]) + (u64)(odd / x[i + 3]) + __builtin_bswap64(x[i]) + __builtin_clzll(x[i]) +
         __builtin_rotateleft64(x[i], i) + __builtin_add_overflow(bytes[i].x, bytes[i].y, &small) + small;
  bytes[i] = __builtin_elementwise_add_sat(bytes[i], bytes[i + 1]);
  v[i] = __builtin_elementwise_max(v[i], v[i + 1]) + __builtin_reduce_add(v[i + 2]);
  fields[i].middle += fields[i].high;
}

KERNEL void histogram(const unsigned char *in, unsigned *bins, float *sum, double *total, int *flag) {
  SHARED unsigned own[256];
  extern SHARED float scratch[];
  int i = __nvvm_read_ptx_sreg_tid_x();
  own[i] = 0;
  scratch[i] = in[THREAD];
  __syncthreads();
  __nvvm_atom_add_gen_i((int *)&own[in[THREAD]], 1);
  __nvvm_atom_inc_gen_ui(bins + 256, 9);
  __nvvm_atom_add_gen_f(sum, scratch[i ^ 1]);
  __nvvm_atom_add_gen_d(total, 1);
  __nvvm_atom_cas_gen_i(flag, 0, __nvvm_bar0_popc(own[i] > 0) + __nvvm_vote_ballot_sync(~0u, i & 1));
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE)) asm volatile("nanosleep.u32 %0;" ::"r"(i));
  __atomic_store_n(&calls, __nvvm_activemask(), __ATOMIC_RELEASE);
  __atomic_fetch_add(bins + i, own[i], __ATOMIC_ACQ_REL);
}

KERNEL void report(int *x, int n) {
  static DEVICE const char *names[] = {"zero", "one", "two"};
  int table[40] = {1, 2, 3};
  for (int i = 0; i < n; i++) table[x[i] % 40]++;
  struct { const char *name; int count; } arguments = {names[n % 3], table[n % 40]};
  if (n < 0) __builtin_trap();
  vprintf("%s: %d\n", &arguments);
}

typedef bool Flags __attribute__((ext_vector_type(8)));

extern "C" __attribute__((global)) void unusual(unsigned __int128 *wide, _Float16 *small, Flags *flags, int at) {
  wide[0] = __builtin_popcountg(wide[1]) + __builtin_clzg(wide[2]) + (unsigned __int128)small[0];
  small[1] = wide[3];
  wide[4] = flags[0][at];
}
