/* Loops for prover_soundness.py. None has undefined behaviour for n up to 300. */
typedef unsigned u32;
typedef unsigned char u8;
#define KERNEL(name) u32 name(u32 *a, u32 *b, int n, u32 x)
#define APART(name) u32 apart_##name(u32 *restrict a, u32 *restrict b, int n, u32 x)

KERNEL(sum) { u32 s = x; for (int i = 0; i < n; i++) s += a[i]; return s; }
KERNEL(parity) { u32 s = 0; for (int i = 0; i < n; i++) s ^= a[i] + b[i]; return s; }
KERNEL(largest) { u32 s = x; for (int i = 0; i < n; i++) s = a[i] > s ? a[i] : s; return s; }
KERNEL(count) { u32 s = 0; for (int i = 0; i < n; i++) s += a[i] < x; return s; }
KERNEL(shifted) { for (int i = 0; i < n; i++) a[i] = b[i] + x; return 0; }
KERNEL(hash) { u32 h = x; for (int i = 0; i < n; i++) h = (h ^ a[i]) * 31; return h; }
KERNEL(find) { for (int i = 0; i < n; i++) if ((a[i] & 63) == (x & 63)) return i; return -1; }
KERNEL(ramp) { for (int i = 0; i < n; i++) a[i] = x + i; return n; }
KERNEL(prefix) { u32 s = 0; for (int i = 0; i < n; i++) a[i] = s += b[i]; return s; }
KERNEL(tail) { u32 s = 0; for (int i = x & 7; i < n; i++) s += a[i] >> 3; return s; }
KERNEL(bump) { for (u32 *end = a + n; a < end; a++) *a ^= x; return 0; }
KERNEL(down) { u32 s = 0; while (n-- > 0) s += b[n]; return s; }
KERNEL(rows) { u32 s = 0; for (int i = 0; i < 3 + (x & 3); i++) for (int j = 0; j < n; j++) s += a[i + j]; return s; }
APART(blend) { for (int i = 0; i < n; i++) a[i] = b[i] > x ? b[i] : a[i] - 1; return 0; }
APART(pairs) { for (int i = 0; i < n; i++) a[i] = b[2 * i] - b[2 * i + 1]; return 0; }
APART(bytes) { u8 *p = (u8 *)a, *q = (u8 *)b; for (int i = 0; i < n; i++) p[i] = q[i] + x; return 0; }
static u32 mix(u32 v) { return v ^ v >> 7; }
APART(mixed) { for (int i = 0; i < n; i++) a[i] = mix(b[i]); return mix(x); }
KERNEL(add_to) { for (int i = 0; i < n; i++) a[i] += b[i]; return 0; }
KERNEL(running) { for (int i = 1; i < n; i++) a[i] += a[i - 1]; return 0; }
KERNEL(until) { u32 h = x; a[n] = 0; for (; *a; a++) h = h * 33 + *a; return h; }
KERNEL(common) { u32 *p = a; a[n] = 0; while (*p && (*p | 1) != (*b | 1)) p++, b++; return *p; }
KERNEL(modular) { u32 s = 1; for (int i = 0; i < n; i++) s = (s + (a[i] & 255)) % 65521; return s; }
KERNEL(best) { int k = 0; for (int i = 1; i < n; i++) if (a[i] > a[k]) k = i; return k; }
