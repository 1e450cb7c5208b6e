// Small classes with indexed array members, used as local variables.
#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <numeric>
#include <utility>

template <class T, std::size_t N> class Ring {
  std::array<T, N> items{};
  std::size_t pushed = 0;

public:
  void push(T item) { items[pushed++ % N] = item; }
  T back(std::size_t age) const { return items[(pushed - 1 - age) % N]; }
};

float echo(const float *in, std::size_t n, std::size_t delay) {
  Ring<float, 16> history;
  float total = 0;
  for (std::size_t i = 0; i < n; i++) {
    history.push(in[i]);
    total += history.back(delay);
  }
  return total;
}

template <class T, unsigned N> class SmallStack {
  T items[N];
  unsigned size = 0;

public:
  bool empty() const { return size == 0; }
  void push(T item) { if (size < N) items[size++] = item; }
  T pop() { return items[--size]; }
};

struct Node { const Node *left, *right; int value; };

int tree_sum(const Node *root) {
  SmallStack<const Node *, 32> waiting;
  int total = 0;
  for (waiting.push(root); !waiting.empty();) {
    const Node *node = waiting.pop();
    total += node->value;
    if (node->left) waiting.push(node->left);
    if (node->right) waiting.push(node->right);
  }
  return total;
}

struct Statistics {
  std::array<int, 10> deciles{};
  double sum = 0, squares = 0;
  void add(double x) {
    deciles[std::clamp(static_cast<int>(x * 10), 0, 9)]++;
    sum += x, squares += x * x;
  }
};

double spread(const double *values, int n) {
  Statistics seen;
  for (int i = 0; i < n; i++) seen.add(values[i]);
  return seen.squares - seen.sum * seen.sum / n + std::accumulate(seen.deciles.begin(), seen.deciles.end(), 0);
}

double mean_of_bucket(const double *values, const unsigned *keys, int n, unsigned key) {
  std::array<std::pair<int, double>, 8> buckets{};
  for (int i = 0; i < n; i++) buckets[keys[i] % 8].first++, buckets[keys[i] % 8].second += values[i];
  return buckets[key % 8].second / buckets[key % 8].first;
}

int distinct_bytes(const unsigned char *text, int n) {
  struct { std::bitset<256> seen; int count = 0; } letters;
  for (int i = 0; i < n; i++) {
    letters.count += !letters.seen[text[i]];
    letters.seen[text[i]] = true;
  }
  return letters.count;
}

// The sort is called with the address of the array.
float median(const float *values, int n) {
  struct { std::array<float, 31> items; int size; } sample{{}, std::min(n, 31)};
  std::copy_n(values, sample.size, sample.items.begin());
  std::sort(sample.items.begin(), sample.items.begin() + sample.size);
  return sample.items[sample.size / 2];
}
