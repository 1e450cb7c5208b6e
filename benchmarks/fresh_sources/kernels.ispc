// Divergent loops, gathers, structs of varying members and cross-lane operations.
struct Ray {
  float origin[3];
  float direction[3];
  int8 bounces;
};

static noinline float hit_sphere(const Ray &ray, uniform float radius) {
  float b = 0, c = -radius * radius;
  for (uniform int axis = 0; axis < 3; axis++) {
    b += ray.origin[axis] * ray.direction[axis];
    c += ray.origin[axis] * ray.origin[axis];
  }
  if (b * b < c) return -1;
  return -b - sqrt(b * b - c);
}

export void trace(uniform int count, uniform Ray rays[], uniform float depths[]) {
  foreach (i = 0 ... count) {
    Ray ray = rays[i];
    depths[i] = ray.bounces > 0 ? hit_sphere(ray, 2) : 0;
  }
}

export void collatz(uniform int count, uniform int steps[]) {
  foreach (i = 0 ... count) {
    int64 n = i + 1;
    int taken = 0;
    for (; n != 1; taken++) n = (n & 1) ? 3 * n + 1 : n >> 1;
    steps[i] = taken;
  }
}

export void histogram(uniform int count, uniform uint8 data[], uniform int bins[]) {
  foreach (i = 0 ... count) {
    foreach_active (lane) bins[extract(data[i], lane)]++;
  }
}

export uniform int keep_even(uniform int count, uniform int data[], uniform int kept[]) {
  uniform int length = 0;
  foreach (i = 0 ... count) {
    if ((data[i] & 1) == 0) length += packed_store_active(&kept[length], data[i]);
  }
  return length;
}

export void running_total(uniform int count, uniform float data[]) {
  uniform float total = 0;
  foreach (i = 0 ... count) {
    float value = data[i];
    data[i] = total + exclusive_scan_add(value);
    total += reduce_add(value);
  }
}

export void shade(uniform int count, uniform float angles[], uniform int order[], uniform uint8 pixels[]) {
  foreach (i = 0 ... count) {
    float light = exp(-abs(sin(angles[order[i]]))) * log(2 + rotate(angles[i], 1) * angles[i]);
    pixels[order[i]] = (uint8)clamp(round(255 * light), 0.0f, 255.0f);
  }
}
