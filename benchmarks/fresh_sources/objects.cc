// Exceptions, virtual calls, containers, atomics and a struct that holds an __int128.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Shape {
  virtual ~Shape() { std::printf("gone %s\n", name.c_str()); }
  virtual double area() const = 0;
  std::string name;
};
struct Counted {
  virtual int count() { return ++calls; }
  int calls = 0;
};
struct Square : Counted, Shape {
  explicit Square(double side) : side(side) { name = "square"; }
  double area() const override {
    if (side < 0) throw std::range_error("negative side of a " + name);
    return side * side;
  }
  double side;
};
struct Total {
  char tag;
  __int128 sum;
  short last;
};

Total totals[3] = {{'a', 1, 2}, {'b', (__int128)1 << 100, 3}, {}};
thread_local int depth;
std::atomic<unsigned> seen;

__attribute__((noinline)) Total add(Total total, long more) {
  total.sum += more;
  total.last = more;
  return total;
}

int main(int count, char **) {
  std::vector<std::unique_ptr<Shape>> shapes;
  std::map<std::string, std::function<double(double)>> steps{
      {"tangent", [](double x) { return std::tan(x); }}, {"scaled", [count](double x) { return std::ldexp(x, count); }}};
  for (int side = 3; side > -2; side--) shapes.push_back(std::make_unique<Square>(side));
  for (auto &shape : shapes) {
    try {
      double area = shape->area();
      for (auto &[name, step] : steps) std::printf("%s %.4f %d\n", name.c_str(), step(area), std::isinf(1 / (long double)area));
      seen += dynamic_cast<Counted &>(*shape).count() + ++depth;
      totals[depth % 3] = add(totals[depth % 3], area);
    } catch (const std::exception &error) {
      std::printf("caught %s\n", error.what());
    }
  }
  std::sort(shapes.begin(), shapes.end() - 1, [](auto &a, auto &b) { return a->area() < b->area(); });
  std::printf("%u %.1f\n", seen.load(), shapes[1]->area());
  for (unsigned at = 0; at < sizeof totals; at += 16) std::printf("%d ", ((unsigned char *)totals)[at]);
}
