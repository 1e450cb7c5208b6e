/* Everyday C for prover_reach.py, which proves each function across opt-22 -O2. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct node {
    int v;
    struct node *next;
};

struct vec {
    int *d;
    size_t n, cap;
};

int list_len(struct node *p) {
    int n = 0;
    while (p) {
        n++;
        p = p->next;
    }
    return n;
}

struct node *list_rev(struct node *p) {
    struct node *r = 0;
    while (p) {
        struct node *n = p->next;
        p->next = r;
        r = p;
        p = n;
    }
    return r;
}

struct node *cons(int v, struct node *n) {
    struct node *p = malloc(sizeof *p);
    if (!p) return 0;
    p->v = v;
    p->next = n;
    return p;
}

void list_free(struct node *p) {
    while (p) {
        struct node *n = p->next;
        free(p);
        p = n;
    }
}

int push(struct vec *v, int x) {
    if (v->n == v->cap) {
        size_t c = v->cap ? v->cap * 2 : 4;
        int *d = realloc(v->d, c * sizeof *d);
        if (!d) return -1;
        v->d = d;
        v->cap = c;
    }
    v->d[v->n++] = x;
    return 0;
}

int bs(const int *a, int n, int k) {
    int lo = 0, hi = n - 1;
    while (lo <= hi) {
        int m = lo + (hi - lo) / 2;
        if (a[m] == k) return m;
        if (a[m] < k)
            lo = m + 1;
        else
            hi = m - 1;
    }
    return -1;
}

unsigned gcd(unsigned a, unsigned b) {
    while (b) {
        unsigned t = a % b;
        a = b;
        b = t;
    }
    return a;
}

int scmp(const char *a, const char *b) {
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return (unsigned char)*a - (unsigned char)*b;
}

void scpy(char *d, const char *s) { while ((*d++ = *s++)); }

uint32_t fnv(const uint8_t *p, size_t n) {
    uint32_t h = 2166136261u;
    for (size_t i = 0; i < n; i++) {
        h ^= p[i];
        h *= 16777619;
    }
    return h;
}

uint32_t crc(const uint8_t *p, size_t n) {
    uint32_t c = ~0u;
    while (n--) {
        c ^= *p++;
        for (int k = 0; k < 8; k++) c = c >> 1 ^ (0xEDB88320u & -(c & 1));
    }
    return ~c;
}

void rev(int *a, int n) {
    for (int i = 0, j = n - 1; i < j; i++, j--) {
        int t = a[i];
        a[i] = a[j];
        a[j] = t;
    }
}

void isort(int *a, int n) {
    for (int i = 1; i < n; i++) {
        int k = a[i], j = i - 1;
        while (j >= 0 && a[j] > k) {
            a[j + 1] = a[j];
            j--;
        }
        a[j + 1] = k;
    }
}

void saxpy(float *y, const float *x, float a, int n) {
    for (int i = 0; i < n; i++) y[i] += a * x[i];
}

double dot(const double *a, const double *b, int n) {
    double s = 0;
    for (int i = 0; i < n; i++) s += a[i] * b[i];
    return s;
}

void hist(const uint8_t *p, int n, int *h) {
    for (int i = 0; i < n; i++) h[p[i]]++;
}

void upper(char *s) {
    for (; *s; s++)
        if (*s >= 'a' && *s <= 'z') *s -= 32;
}

int atoi_(const char *s) {
    int n = 0, g = 1;
    if (*s == '-') {
        g = -1;
        s++;
    }
    while (*s >= '0' && *s <= '9') n = n * 10 + (*s++ - '0');
    return g * n;
}

uint64_t pw(uint64_t b, unsigned e) {
    uint64_t r = 1;
    while (e) {
        if (e & 1) r *= b;
        b *= b;
        e >>= 1;
    }
    return r;
}

int pop(unsigned x) {
    int n = 0;
    while (x) {
        n += x & 1;
        x >>= 1;
    }
    return n;
}

void zero(int *a, int n) {
    for (int i = 0; i < n; i++) a[i] = 0;
}

void acc(int *restrict s, const int *restrict a, int n) {
    for (int i = 0; i < n; i++) *s += a[i];
}

int argmax(const int *a, int n) {
    int b = 0;
    for (int i = 1; i < n; i++)
        if (a[i] > a[b]) b = i;
    return b;
}

unsigned fib(unsigned n) {
    unsigned a = 0, b = 1;
    while (n--) {
        unsigned t = a + b;
        a = b;
        b = t;
    }
    return a;
}

int days(int m) {
    switch (m) {
    case 2:
        return 28;
    case 4:
    case 6:
    case 9:
    case 11:
        return 30;
    default:
        return 31;
    }
}

uint32_t be32(const uint8_t *p) { return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]; }

void mm(int n, const int *a, const int *b, int *restrict c) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int s = 0;
            for (int k = 0; k < n; k++) s += a[i * n + k] * b[k * n + j];
            c[i * n + j] = s;
        }
}

void clampall(short *a, int n, short lo, short hi) {
    for (int i = 0; i < n; i++) a[i] = a[i] < lo ? lo : a[i] > hi ? hi : a[i];
}

int fact(int n) { return n < 2 ? 1 : n * fact(n - 1); }

int isprime(unsigned n) {
    if (n < 2) return 0;
    for (unsigned d = 2; d * d <= n; d++)
        if (n % d == 0) return 0;
    return 1;
}

int dedup(int *a, int n) {
    int k = 0;
    for (int i = 0; i < n; i++)
        if (!k || a[k - 1] != a[i]) a[k++] = a[i];
    return k;
}

void minmax(const int *a, int n, int *lo, int *hi) {
    int l = a[0], h = a[0];
    for (int i = 1; i < n; i++) {
        if (a[i] < l) l = a[i];
        if (a[i] > h) h = a[i];
    }
    *lo = l;
    *hi = h;
}

char *dup(const char *s) {
    size_t n = strlen(s) + 1;
    char *p = malloc(n);
    if (p) memcpy(p, s, n);
    return p;
}

void psum(int *a, int n) {
    for (int i = 1; i < n; i++) a[i] += a[i - 1];
}

void addto(int *a, const int *b, int n) {
    for (int i = 0; i < n; i++) a[i] += b[i];
}

void vadd(float *c, const float *a, const float *b, size_t n) {
    for (size_t i = 0; i < n; i++) c[i] = a[i] + b[i];
}

void xorb(uint8_t *d, const uint8_t *s, size_t n) {
    for (size_t i = 0; i < n; i++) d[i] ^= s[i];
}

void scale(double *a, double k, int n) {
    for (int i = 0; i < n; i++) a[i] *= k;
}

void widen(int *d, const short *s, int n) {
    for (int i = 0; i < n; i++) d[i] = s[i];
}

void swp(int *a, int *b, int n) {
    for (int i = 0; i < n; i++) {
        int t = a[i];
        a[i] = b[i];
        b[i] = t;
    }
}

size_t cnt(const char *s, char c) {
    size_t n = 0;
    for (; *s; s++) n += *s == c;
    return n;
}

const char *chr(const char *s, int c) {
    while (*s && *s != c) s++;
    return *s ? s : 0;
}

int sorted(const int *a, int n) {
    for (int i = 1; i < n; i++)
        if (a[i - 1] > a[i]) return 0;
    return 1;
}

unsigned djb(const unsigned char *s) {
    unsigned h = 5381;
    int c;
    while ((c = *s++)) h = h * 33 + c;
    return h;
}

int mcmp(const uint8_t *a, const uint8_t *b, size_t n) {
    for (size_t i = 0; i < n; i++)
        if (a[i] != b[i]) return a[i] - b[i];
    return 0;
}

long sum64(const int *a, size_t n) {
    long s = 0;
    for (size_t i = 0; i < n; i++) s += a[i];
    return s;
}

int sad(const uint8_t *a, const uint8_t *b, int n) {
    int s = 0;
    for (int i = 0; i < n; i++) {
        int d = a[i] - b[i];
        s += d < 0 ? -d : d;
    }
    return s;
}

void fill(int *a, int n, int v) {
    for (int i = 0; i < n; i++) a[i] = v;
}

void relu(float *a, int n) {
    for (int i = 0; i < n; i++)
        if (a[i] < 0) a[i] = 0;
}

double horner(const double *c, int n, double x) {
    double r = 0;
    for (int i = n - 1; i >= 0; i--) r = r * x + c[i];
    return r;
}

int digits(unsigned x) {
    int n = 1;
    while (x >= 10) {
        x /= 10;
        n++;
    }
    return n;
}

unsigned collatz(uint64_t x) {
    unsigned n = 0;
    while (x > 1) {
        x = x & 1 ? 3 * x + 1 : x / 2;
        n++;
    }
    return n;
}

void bubble(int *a, int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j + 1 < n - i; j++)
            if (a[j] > a[j + 1]) {
                int t = a[j];
                a[j] = a[j + 1];
                a[j + 1] = t;
            }
}

uint32_t adler(const uint8_t *p, size_t n) {
    uint32_t a = 1, b = 0;
    while (n--) {
        a = (a + *p++) % 65521;
        b = (b + a) % 65521;
    }
    return b << 16 | a;
}

struct P {
    float x, y;
};

void move(struct P *p, int n, float dx, float dy) {
    for (int i = 0; i < n; i++) {
        p[i].x += dx;
        p[i].y += dy;
    }
}

struct T {
    int k;
    struct T *l, *r;
};

struct T *look(struct T *t, int k) {
    while (t && t->k != k) t = k < t->k ? t->l : t->r;
    return t;
}

void hex(char *o, const uint8_t *p, int n) {
    static const char h[] = "0123456789abcdef";
    for (int i = 0; i < n; i++) {
        o[2 * i] = h[p[i] >> 4];
        o[2 * i + 1] = h[p[i] & 15];
    }
}

void cpy(int *restrict d, const int *restrict s, int n) {
    for (int i = 0; i < n; i++) d[i] = s[i];
}

void diff(int *restrict d, const int *restrict s, int n) {
    for (int i = 1; i < n; i++) d[i] = s[i] - s[i - 1];
}

int g;

void tally(const short *a, int n) {
    for (int i = 0; i < n; i++)
        if (a[i] > 0) g++;
}

int last(const int *a, int n, int k) {
    int r = -1;
    for (int i = 0; i < n; i++)
        if (a[i] == k) r = i;
    return r;
}

void merge(int *o, const int *a, int n, const int *b, int m) {
    int i = 0, j = 0;
    while (i < n && j < m) *o++ = a[i] < b[j] ? a[i++] : b[j++];
}

uint32_t rbit(uint32_t x) {
    uint32_t r = 0;
    for (int i = 0; i < 32; i++) {
        r = r << 1 | (x & 1);
        x >>= 1;
    }
    return r;
}

void transpose(int *restrict d, const int *restrict s) {
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) d[j * 4 + i] = s[i * 4 + j];
}
