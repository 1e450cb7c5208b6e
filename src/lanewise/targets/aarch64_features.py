"""The AArch64 features that decide what is native, as LLVM 22 has them."""

from __future__ import annotations

from .features import FeatureRules

RULES = FeatureRules(
    implied_by={
        "fp-armv8": "fprcvt fptoint fullfp16 jsconv lsfe neon",
        "fprcvt f16f32dot sve2p3 v9.6a": "v9.7a",
        "fptoint v8.4a": "v8.5a",
        "fullfp16": "f16f32dot f16f32mm f16mm fp16fml sme sve",
        "jsconv complxnum v8.2a": "v8.3a",
        "neon": "aes bf16 complxnum dotprod f16f32dot f16f32mm f16mm faminmax fp16fml fp8 i8mm lut rdm sha2 "
        "sm4",
        "aes": "crypto oryon-1 sve-aes",
        "bf16": "sme v8.6a",
        "dotprod v8.3a": "v8.4a",
        "fp8": "f8f16mm f8f32mm fp8dot2 fp8dot4 fp8fma sme-f8f16 sme-f8f32 ssve-fp8dot2 ssve-fp8dot4 "
        "ssve-fp8fma",
        "i8mm": "v8.6a",
        "rdm": "v8.1a",
        "sha2": "crypto sha3",
        "sm4": "oryon-1 sve-sm4",
        "sve": "f32mm f64mm sve-b16mm sve-f16f32mm sve2",
        "fp16fml": "oryon-1",
        "sha3": "oryon-1 sve-sha3",
        "sve-aes": "ssve-aes sve2-aes",
        "sve-sm4": "sve2-sm4",
        "sve2": "sme-fa64 sve2-aes sve2-bitperm sve2-sha3 sve2-sm4 sve2p1",
        "v8.1a": "v8.2a",
        "sme": "sme-f64f64 sme-fa64 sme-i16i64 sme2",
        "sve-sha3": "sve2-sha3",
        "sve2p1": "sve2p2",
        "sme2": "sme-b16b16 sme-f16f16 sme-f8f16 sme-f8f32 sme-lutv2 sme-mop4 sme-tmop sme2p1 ssve-aes "
        "ssve-bitperm ssve-fexpa ssve-fp8dot2 ssve-fp8dot4 ssve-fp8fma",
        "sve2p2": "sve2p3",
        "sme2p1": "sme2p2",
        "sme2p2": "sme2p3",
        "v8.5a": "v8.6a v9a",
        "v9a": "v9.1a",
        "v8.6a": "oryon-1 v8.7a v9.1a",
        "v8.7a": "v8.8a v9.2a",
        "v8.8a": "v8.9a v9.3a",
        "v9.1a": "v9.2a",
        "v8.9a v9.3a": "v9.4a",
        "v9.2a": "v9.3a",
        "v9.4a": "v9.5a",
        "v9.5a": "v9.6a",
    },
    cpus={
        "aes sha2": "apple-a7 cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 exynos-m3 "
        "kryo thunderx thunderxt81 thunderxt83 thunderxt88 cyclone apple-a8 apple-a9",
        "apple-a7 rdm": "apple-a10 falkor thunderx2t99",
        "apple-a10 fullfp16": "apple-a11 carmel",
        "apple-a10 complxnum": "thunderx3t110",
        "apple-a11 complxnum": "apple-a12 apple-s4 apple-s5",
        "apple-a11 dotprod": "cortex-a55 cortex-a65 cortex-a65ae cortex-a75 cortex-a76 cortex-a76ae "
        "cortex-a77 cortex-a78 cortex-a78ae cortex-a78c cortex-x1 cortex-x1c exynos-m4 exynos-m5 "
        "neoverse-e1 neoverse-n1",
        "complxnum dotprod fp16fml rdm": "cortex-r82 cortex-r82ae",
        "thunderx3t110 dotprod": "saphira",
        "apple-a12 sve": "a64fx",
        "apple-a12 dotprod fp16fml": "tsv110",
        "tsv110 sha3": "apple-a13 apple-s6 apple-s7 apple-s8",
        "apple-a13 fptoint": "apple-a14 apple-m1",
        "apple-a12 bf16 dotprod fptoint i8mm sha3": "ampere1",
        "cortex-r82 bf16 fptoint i8mm sve2": "cortex-a320 cortex-a510 cortex-a520 cortex-a520ae cortex-a710 "
        "cortex-a715 cortex-a720 cortex-a720ae cortex-a725 cortex-x2 cortex-x3 cortex-x4 cortex-x925 "
        "neoverse-n2 neoverse-n3 neoverse-v2 neoverse-v3 neoverse-v3ae cobalt-100",
        "saphira bf16 fptoint i8mm sha3 sm4": "oryon-1",
        "ampere1 sm4": "ampere1a ampere1b",
        "ampere1 fp16fml": "apple-a15 apple-a16 apple-a17 apple-m2 apple-m3 apple-s9 apple-s10",
        "cobalt-100 sme": "c1-nano c1-premium c1-pro c1-ultra",
        "apple-a15 sme": "apple-m4 apple-m5 apple-a18 apple-a19 apple-latest",
        "apple-a13 bf16 i8mm sm4 sve": "neoverse-512tvb neoverse-v1",
        "neoverse-v1 fptoint sve2": "gb10 grace",
        "gb10 faminmax fp8 lut": "ampere1c fujitsu-monaka olympus",
    },
)
