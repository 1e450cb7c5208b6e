// Kernels on Highway's static target, and a main that prints what they compute.
#include <stdint.h>
#include <stdio.h>

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Ints = hn::ScalableTag<int32_t>;
using Shorts = hn::ScalableTag<int16_t>;
using Bytes = hn::ScalableTag<uint8_t>;
constexpr size_t kCount = 384;

struct Moments {
  char tag;
  hn::Vec<Floats> sum, squares;
};

HWY_NOINLINE hn::Vec<Floats> Smooth(hn::Vec<Floats> x) {
  const Floats d;
  const auto t = hn::Min(hn::Max(x, hn::Zero(d)), hn::Set(d, 1.0f));
  return hn::Mul(hn::Mul(t, t), hn::Sub(hn::Set(d, 3.0f), hn::Add(t, t)));
}

HWY_NOINLINE void Accumulate(Moments* moments, const float* x) {
  const Floats d;
  for (size_t i = 0; i < kCount; i += hn::Lanes(d)) {
    const auto v = Smooth(hn::LoadU(d, x + i));
    moments->sum = hn::Add(moments->sum, v);
    moments->squares = hn::MulAdd(v, v, moments->squares);
  }
}

HWY_NOINLINE void Waves(const float* x, float* y) {
  const Floats d;
  for (size_t i = 0; i < kCount; i += hn::Lanes(d)) {
    const auto v = hn::LoadU(d, x + i);
    const auto growth = hn::Log(d, hn::Add(hn::Exp(d, v), hn::Set(d, 1.0f)));
    hn::StoreU(hn::Add(hn::Sin(d, v), hn::Sqrt(growth)), d, y + i);
  }
}

HWY_NOINLINE size_t KeepAbove(const int32_t* x, int32_t limit, int32_t* y) {
  const Ints d;
  size_t kept = 0;
  for (size_t i = 0; i < kCount; i += hn::Lanes(d)) {
    const auto v = hn::LoadU(d, x + i);
    kept += hn::CompressBlendedStore(v, hn::Gt(v, hn::Set(d, limit)), d, y + kept);
  }
  return kept;
}

HWY_NOINLINE void Quantize(const float* x, const int32_t* table, int32_t* y) {
  const Floats f;
  const Ints d;
  for (size_t i = 0; i < kCount; i += hn::Lanes(d)) {
    const auto level = hn::NearestInt(hn::Mul(hn::LoadU(f, x + i), hn::Set(f, 40.0f)));
    const auto found = hn::GatherIndex(d, table, hn::And(level, hn::Set(d, 255)));
    hn::StoreU(hn::Reverse(d, hn::Shr(hn::Abs(found), hn::And(level, hn::Set(d, 7)))), d, y + i);
  }
}

HWY_NOINLINE void Grey(const uint8_t* rgb, uint8_t* y) {
  const Bytes d;
  for (size_t i = 0; i < kCount / 3; i += hn::Lanes(d)) {
    hn::Vec<Bytes> r, g, b;
    hn::LoadInterleaved3(d, rgb + 3 * i, r, g, b);
    hn::StoreU(hn::SaturatedAdd(hn::AverageRound(hn::AverageRound(r, b), g), hn::PopulationCount(g)), d, y + i);
  }
}

HWY_NOINLINE void Fade(const int16_t* x, uint8_t* y) {
  const Shorts d;
  const hn::Rebind<uint8_t, Shorts> narrow;
  for (size_t i = 0; i < kCount; i += hn::Lanes(d)) {
    const auto v = hn::MulHigh(hn::LoadU(d, x + i), hn::Set(d, 900));
    hn::StoreU(hn::DemoteTo(narrow, hn::MulFixedPoint15(v, hn::Set(d, 30000))), narrow, y + i);
  }
}

HWY_NOINLINE intptr_t Find(const uint8_t* x, uint8_t wanted) {
  const Bytes d;
  for (size_t i = 0; i < kCount; i += hn::Lanes(d)) {
    const auto hits = hn::Eq(hn::LoadU(d, x + i), hn::Set(d, wanted));
    if (!hn::AllFalse(d, hits)) return i + hn::FindFirstTrue(d, hits) + 1000 * hn::CountTrue(d, hits);
  }
  return -1;
}

static void Print(const char* name, const void* data, size_t size) {
  uint64_t hash = 0;
  for (size_t i = 0; i < size; i++) hash = hash * 1000003 + static_cast<const uint8_t*>(data)[i];
  printf("%s %016llx\n", name, static_cast<unsigned long long>(hash));
}

int main() {
  static float x[kCount], y[kCount];
  static int32_t ints[kCount], out[2 * kCount];
  static int16_t shorts[kCount];
  static uint8_t bytes[kCount], small[kCount];
  uint32_t state = 1;
  for (size_t i = 0; i < kCount; i++) {
    state = state * 1664525 + 1013904223;
    ints[i] = static_cast<int32_t>(state) >> 4;
    shorts[i] = static_cast<int16_t>(state >> 16);
    bytes[i] = static_cast<uint8_t>(state >> 24);
    x[i] = shorts[i] / 8192.0f;
  }
  const Floats d;
  Moments moments{'m', hn::Zero(d), hn::Zero(d)};
  Accumulate(&moments, x);
  printf("%a %a\n", hn::GetLane(hn::SumOfLanes(d, moments.sum)), hn::GetLane(hn::MaxOfLanes(d, moments.squares)));
  Waves(x, y);
  Print("waves", y, sizeof y);
  Print("kept", out, sizeof *out * KeepAbove(ints, 1000, out));
  Quantize(x, ints, out);
  Print("levels", out, sizeof ints);
  Grey(bytes, small);
  Print("grey", small, kCount / 3);
  Fade(shorts, small);
  Print("faded", small, kCount);
  printf("found %ld\n", static_cast<long>(Find(bytes, bytes[300])));
}
