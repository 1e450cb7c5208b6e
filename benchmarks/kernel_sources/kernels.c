// Whole kernels, which clang vectorises with masks. Each reads `on`, whose bytes are 0 or 1.
#include <stdint.h>

#define KERNEL(name) \
    void name(const uint8_t *restrict on, int32_t *restrict memory, int32_t *restrict values, \
              const int32_t *restrict index, long n)
#define EACH_ELEMENT _Pragma("clang loop vectorize_width(8) interleave_count(1)") for (long i = 0; i < n; i++)

typedef int32_t ints __attribute__((ext_vector_type(8), aligned(4)));
typedef float floats __attribute__((ext_vector_type(8), aligned(4)));
typedef uint8_t bytes __attribute__((ext_vector_type(8), aligned(1)));
typedef _Bool mask __attribute__((ext_vector_type(8)));

static mask mask_at(const uint8_t *on) { return __builtin_convertvector(*(const bytes *)on, mask); }

KERNEL(conditional_update) {
    EACH_ELEMENT if (on[i]) memory[i] = memory[i] * 3 + values[i];
}

KERNEL(table_lookup) {
    EACH_ELEMENT values[i] = on[i] ? memory[index[i]] : -1;
}

KERNEL(sparse_product) {
    int32_t sum = 0;
    EACH_ELEMENT if (on[i]) sum += values[i] * memory[index[i]];
    values[0] = sum;
}

KERNEL(stream_filter) {
    for (long i = 0; i < n; i += 8) {
        mask keep = mask_at(on + i);
        __builtin_masked_compress_store(keep, *(ints *)(values + i), memory);
        memory += __builtin_popcount(__builtin_bit_cast(uint8_t, keep));
    }
}

// Each lane counts in a table of its own, so that no two lanes meet.
KERNEL(histogram) {
    const ints lane = {0, 1, 2, 3, 4, 5, 6, 7};
    for (long i = 0; i < n; i += 8) {
        mask counted = mask_at(on + i);
        ints bucket = (*(const ints *)(index + i) & 255) * 8 + lane;
        __builtin_masked_scatter(counted, bucket, __builtin_masked_gather(counted, bucket, memory) + 1, memory);
    }
}

// As an SPMD compiler writes it: each step stores the count of the lanes that have not escaped.
KERNEL(escape_time) {
    for (long i = 0; i < n; i += 8) {
        ints at = *(const ints *)(index + i), going = __builtin_convertvector(*(const bytes *)(on + i), ints) != 0;
        floats a = __builtin_convertvector(at & 63, floats) / 24 - 2, b = __builtin_convertvector(at >> 6, floats) / 48;
        floats x = a, y = b;
        for (int step = 1; step <= 8 && __builtin_reduce_or(going); step++) {
            __builtin_masked_store(__builtin_convertvector(going, mask), (ints)step, memory + i);
            floats next = x * x - y * y + a;
            y = 2 * x * y + b;
            x = next;
            going &= x * x + y * y < 4;
        }
    }
}
