// Stands in for each of the compiler's intrinsics headers. SIMDe is fastest with its loops fully unrolled.
#pragma once
#define SIMDE_NO_NATIVE
#define SIMDE_NO_CHECK_IMMEDIATE_CONSTANT
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/simde-common.h>

#undef SIMDE_VECTORIZE
#undef SIMDE_VECTORIZE_SAFELEN
#undef SIMDE_VECTORIZE_REDUCTION
#undef SIMDE_VECTORIZE_ALIGNED
#define SIMDE_VECTORIZE _Pragma("clang loop unroll(full)")
#define SIMDE_VECTORIZE_SAFELEN(length) SIMDE_VECTORIZE
#define SIMDE_VECTORIZE_REDUCTION(reduction) SIMDE_VECTORIZE
#define SIMDE_VECTORIZE_ALIGNED(alignment) SIMDE_VECTORIZE

#if FOR_NEON
#include <simde/arm/neon.h>
#else
#include <simde/x86/avx2.h>
#include <simde/x86/clmul.h>
#define _mm_popcnt_u32 __builtin_popcount
#define _mm_popcnt_u64 __builtin_popcountll
#define _popcnt64 __builtin_popcountll
#ifndef _MM_SHUFFLE
#define _MM_SHUFFLE SIMDE_MM_SHUFFLE
#endif
#endif
