// What the drivers share. Each is compiled with SIMD as 1, for the project's vector routine, and as 0, for
// its scalar one. `in` has n + 4096 bytes and `out` 8 n + 4096, both aligned to 64; n is at most MOST.
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MOST 65536

#ifdef __cplusplus
extern "C"
#endif
uint64_t run(uint8_t *out, const uint8_t *in, size_t n);

#if SIMD
#define PICK(vector, scalar) vector
#else
#define PICK(vector, scalar) scalar
#endif

// The routine stays a function of its own, as it is behind the project's dispatch.
#define CALL [[clang::noinline]]
// A constant that the compiler cannot see, so that it does not specialise the routine.
#define OPAQUE(value) ((value) + (int)(n >> 24))
// A loop of the driver's, which is the same in each variant.
#define FOR _Pragma("clang loop unroll(disable) vectorize(disable) interleave(disable)") for
// Input is put into the routine's format by the first call only, which is never the one that counts.
#define ONCE for (static int done; !done; done = 1)
