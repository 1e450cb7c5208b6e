/* Small routines that keep a struct with an indexed array member on the stack. */
#include <stddef.h>
#include <stdint.h>

float histogram_mean(const uint8_t *data, size_t n) {
  struct { uint32_t bins[16]; float sum; size_t count; } h = {0};
  for (size_t i = 0; i < n; i++) {
    h.bins[data[i] >> 4]++;
    h.sum += data[i];
    h.count++;
  }
  return h.sum / h.count + h.bins[n & 15];
}

void moving_average(const float *in, float *out, size_t n) {
  struct { float window[8]; unsigned head; double total; } ring = {0};
  for (size_t i = 0; i < n; i++) {
    ring.total += in[i] - ring.window[ring.head % 8];
    ring.window[ring.head++ % 8] = in[i];
    out[i] = ring.total / 8;
  }
}

/* The stack pointer lives in the struct, and only the program's logic bounds it. */
double evaluate(const char *code) {
  struct { double stack[16]; int top; char failed; } vm = {0};
  for (; *code; code++) {
    if (*code == '+' && vm.top > 1) {
      vm.top--;
      vm.stack[vm.top - 1] += vm.stack[vm.top];
    } else if (vm.top < 16) {
      vm.stack[vm.top++] = *code - '0';
    } else {
      vm.failed = 1;
    }
  }
  return vm.failed ? 0 : vm.stack[0];
}

int nearest_of_each_kind(const float *distance, const int *kind, int n, int wanted) {
  struct { float distance; int index; } best[4];
  for (int k = 0; k < 4; k++) {
    best[k].distance = 1e30f;
    best[k].index = -1;
  }
  for (int i = 0; i < n; i++) {
    if (distance[i] < best[kind[i] & 3].distance) {
      best[kind[i] & 3].distance = distance[i];
      best[kind[i] & 3].index = i;
    }
  }
  return best[wanted & 3].index;
}

uint32_t checksum(const uint8_t *data, size_t n) {
  struct { uint8_t block[64]; uint32_t state[4]; uint64_t length; } s = {{0}, {1, 2, 3, 4}, 0};
  for (size_t i = 0; i < n; i++) {
    s.block[s.length++ & 63] = data[i];
    if ((s.length & 63) == 0)
      for (int j = 0; j < 64; j++) s.state[0] = s.state[0] * 31 + s.block[j] + s.state[3];
  }
  return s.state[0] ^ s.state[1] ^ s.state[2];
}

struct Ray { float origin[3], direction[3]; double reach; int bounces; };

/* The caller promises that the axis is 0, 1 or 2. */
double trace(const struct Ray *start, const int *axes, int n) {
  struct Ray ray = *start;
  for (int i = 0; i < n; i++) {
    ray.direction[axes[i]] = -ray.direction[axes[i]];
    ray.reach += ray.direction[axes[i]];
    ray.bounces++;
  }
  return ray.reach * ray.bounces;
}

void report(const char *text);

/* The address of the text escapes. */
int print_number(unsigned value) {
  struct { char text[12]; int length; } out = {{0}, 0};
  for (int i = 0; i < 11 && value; i++, value /= 10) out.text[i] = '0' + value % 10, out.length++;
  report(out.text);
  return out.length;
}

int cache_hits(const uint64_t *addresses, size_t n) {
  struct { struct { uint64_t tag; uint8_t valid; } lines[32]; int hits; } cache = {0};
  for (size_t i = 0; i < n; i++) {
    unsigned set = addresses[i] / 64 % 32;
    cache.hits += cache.lines[set].valid && cache.lines[set].tag == addresses[i] / 2048;
    cache.lines[set].tag = addresses[i] / 2048;
    cache.lines[set].valid = 1;
  }
  return cache.hits;
}
