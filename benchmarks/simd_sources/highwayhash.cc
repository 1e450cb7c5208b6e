#include "driver.h"
#define HH_TARGET_NAME PICK(SSE41, Portable)
#include "highwayhash/highwayhash.h"

using namespace highwayhash;

static HHResult64 hash(const HHKey &key, const uint8_t *bytes, size_t size) {
  HHStateT<HH_TARGET> state(key);
  HHResult64 result;
  HighwayHashT(&state, (const char *)bytes, size, &result);
  return result;
}

uint64_t run(uint8_t *, const uint8_t *in, size_t n) { CALL return hash(*(const HHKey *)(in + n), in, n); }
