// What libaom's build would generate, as far as the two routines need it.
#include "driver.h"
#define CONFIG_AV1_HIGHBITDEPTH 0
#include "aom_dsp/aom_dsp_common.h"
#include "aom_dsp/blend.h"
#include "av1/common/convolve.h"
