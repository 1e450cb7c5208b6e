"""The x86 features that decide what is native, as LLVM 22 has them."""

from __future__ import annotations

from .features import FeatureRules

RULES = FeatureRules(
    implied_by={
        "sse": "sse2",
        "sse2": "aes gfni kl pclmul sha sse3",
        "aes": "vaes",
        "kl": "widekl",
        "pclmul": "vpclmulqdq",
        "sse3": "sse4a ssse3",
        "sse4a": "fma4",
        "ssse3": "sse4.1",
        "sse4.1": "sse4.2",
        "sse4.2": "avx",
        "avx": "avx2 f16c fma fma4 sm3 vpclmulqdq",
        "avx2": "avx512f avxifma avxneconvert avxvnni avxvnniint16 avxvnniint8 sha512 sm4 vaes",
        "f16c fma": "avx512f",
        "fma4": "xop",
        "avx512f": "avx512bw avx512cd avx512dq avx512ifma avx512vl avx512vnni avx512vp2intersect "
        "avx512vpopcntdq",
        "avx512bw": "avx512bf16 avx512bitalg avx512fp16 avx512vbmi avx512vbmi2",
        "avx512cd avx512dq avx512ifma avx512vl avx512vnni": "avx10.1",
        "avx512vpopcntdq avx512bf16 avx512bitalg": "avx10.1",
        "avx512fp16 avx512vbmi avx512vbmi2": "avx10.1",
        "avx10.1": "avx10.1-512 avx10.2",
        "avx10.2": "avx10.2-512",
    },
    cpus={
        "mmx": "c3 geode k6 k6-2 k6-3 pentium-mmx pentium_mmx winchip-c6 winchip2",
        "cmov": "i686 pentium_pro pentiumpro",
        "mmx cmov": "athlon athlon-tbird pentium2 pentium_ii",
        "athlon sse": "athlon-4 athlon-mp athlon-xp c3-2 pentium3 pentium3m pentium_iii "
        "pentium_iii_no_xmm_regs",
        "athlon-4 sse2": "athlon-fx athlon64 k8 opteron pentium-m pentium4 pentium4m pentium_4 pentium_m "
        "x86-64",
        "cmov sse4a": "amdfam10 barcelona",
        "athlon-fx sse3": "athlon64-sse3 k8-sse3 nocona opteron-sse3 pentium_4_sse3 prescott yonah",
        "k8-sse3 ssse3": "atom bonnell core2 core_2_duo_ssse3",
        "atom sse4a": "btver1",
        "atom sse4.1": "core_2_duo_sse4_1 penryn",
        "penryn crc32 sse4.2": "core_i7_sse4_2 corei7 nehalem x86-64-v2",
        "corei7 pclmul": "atom_sse4_2 core_aes_pclmulqdq silvermont slm westmere",
        "silvermont avx": "core_2nd_gen_avx corei7-avx sandybridge",
        "silvermont aes sha": "atom_sse4_2_movbe goldmont goldmont-plus goldmont_plus",
        "corei7-avx f16c": "core-avx-i core_3rd_gen_avx ivybridge",
        "goldmont gfni": "tremont",
        "corei7 avx2 bmi bmi2 f16c fma": "x86-64-v3",
        "x86-64-v3 pclmul": "broadwell core-avx2 core_4th_gen_avx core_4th_gen_avx_tsx core_5th_gen_avx "
        "core_5th_gen_avx_tsx haswell",
        "ivybridge aes bmi sse4a": "btver2",
        "corei7-avx aes xop": "bdver1",
        "broadwell aes": "skylake",
        "bdver1 bmi f16c fma": "bdver2 bdver3",
        "skylake avx512cd": "knl mic_avx512",
        "skylake sha sse4a": "znver1 znver2",
        "bdver2 avx2 bmi2": "bdver4",
        "knl avx512vpopcntdq": "knm",
        "x86-64-v3 avx512bw avx512cd avx512dq avx512vl": "x86-64-v4",
        "znver1 vaes vpclmulqdq": "znver3",
        "x86-64-v4 aes pclmul": "skx skylake-avx512 skylake_avx512",
        "skx avx512vnni": "cascadelake",
        "skylake avxvnni gfni sha vaes vpclmulqdq widekl": "alderlake gracemont meteorlake raptorlake",
        "cascadelake avx512bf16": "cooperlake",
        "skx avx512ifma avx512vbmi sha": "cannonlake",
        "alderlake avxifma avxneconvert avxvnniint8": "arrowlake grandridge sierraforest",
        "skylake avxifma avxneconvert avxvnni avxvnniint16 avxvnniint8": "clearwaterforest pantherlake "
        "wildcatlake",
        "gfni sha sha512 sm3 sm4 vaes vpclmulqdq": "clearwaterforest pantherlake wildcatlake",
        "pantherlake widekl": "arrowlake-s arrowlake_s lunarlake",
        "cannonlake avx512bitalg avx512vbmi2 avx512vnni": "icelake-client icelake-server icelake_client "
        "icelake_server rocketlake",
        "avx512vpopcntdq gfni vaes vpclmulqdq": "icelake-client icelake-server icelake_client "
        "icelake_server rocketlake",
        "rocketlake avx512vp2intersect": "tigerlake",
        "rocketlake avx512bf16 sse4a": "znver4",
        "rocketlake avx512bf16 avx512fp16 avxvnni": "emeraldrapids graniterapids graniterapids-d "
        "graniterapids_d sapphirerapids",
        "znver4 avx512vp2intersect avxvnni": "znver5",
        "emeraldrapids avx10.2 avxifma avxneconvert": "diamondrapids novalake",
        "avxvnniint16 avxvnniint8 sha512 sm3 sm4": "diamondrapids novalake",
    },
)
