// Aggregates, vectors and odd integers as arguments and results: through recursion, exceptions and copies.
extern "C" int printf(const char *, ...);
#define APART static __attribute__((noinline))
typedef unsigned __int128 Wide;
typedef unsigned _BitInt(24) Odd;
typedef short Lanes __attribute__((vector_size(16)));
struct Two { long whole; double part; };
struct Big { long cells[5]; };
struct Guard { long value; ~Guard() { printf("unwound %ld\n", value); } };
volatile int seed = 9;

APART Two fibonacci(int n) {
  if (n < 2) return {n, 0.5};
  Two a = fibonacci(n - 1), b = fibonacci(n - 2);
  return {a.whole + b.whole, a.part - b.part / 4};
}
APART Two checked(long n) {
  if (n % 3 == 0) throw n;
  return {n * n, 1.0 / n};
}
APART Big scribbled(Big copy, signed char a, Odd b, Wide c, Lanes d, const long *e, float f) {
  copy.cells[seed % 5] += a * (long)b + (long)(c >> 70) + d[7] + *e + (long)f;
  return copy;
}
APART Wide power(Wide base, int n) { return n ? base * power(base + 1, n - 1) % ((Wide)seed << 100) : 1; }
APART Lanes mixed(Lanes a, Lanes b) { return a * b + __builtin_shufflevector(a, b, 9, 1, 3, 5, 7, 0, 8, 15); }

int main() {
  Two two = fibonacci(seed);
  printf("%ld %a\n", two.whole, two.part);
  for (long n = seed; n < 13; n++) {
    try {
      Guard guard = {n};
      two = n & 1 ? checked(n) : checked(n + 2);
      printf("%ld %a\n", two.whole, two.part);
    } catch (long thrown) {
      printf("caught %ld\n", thrown);
    }
  }
  Lanes lanes = {1, 2, 3, 4, 5, 6, (short)seed, -8};
  Wide wide = power(0x123456789, seed);
  Big big = {{1, 2, 3, 4, seed}}, other = scribbled(big, -seed, 0xFEDCBA + seed, wide, mixed(lanes, lanes + 3), big.cells, seed);
  other = scribbled(other, seed, seed, ~wide, mixed(lanes - 1, lanes), other.cells + 4, -seed);
  printf("%ld %ld %lx %a\n", big.cells[4], other.cells[4], (unsigned long)(wide >> 60), (double)wide);
}
