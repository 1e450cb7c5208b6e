"""AArch64: NEON has no masks; SVE has, where LLVM uses it for fixed-width vectors."""

from __future__ import annotations

from .features import FeatureRules
from .target import MaskedAccess, Target

_RULES = FeatureRules(
    implied_by={
        "fp-armv8": "neon fullfp16",
        "neon": "aes bf16 complxnum crypto dotprod f16f32dot f16f32mm f16mm f8f16mm f8f32mm faminmax fp16fml "
        "fp8 fp8dot2 fp8dot4 fp8fma i8mm lut rdm sha2 sha3 sm4 sve-aes sve-sha3 sve-sm4 sve2-aes sve2-sha3 "
        "sve2-sm4 v8.1a v8.2a v8.3a v8.4a v8.5a v9a",
        "bf16": "sme oryon-1 v8.6a v8.7a v8.8a v8.9a v9.1a v9.2a v9.3a v9.4a v9.5a v9.6a v9.7a",
        "fullfp16": "sve sme",
        "sve": "sve2 f32mm f64mm sve-b16mm sve-f16f32mm",
        "sve2": "sme-fa64 sve2-aes sve2-bitperm sve2-sha3 sve2-sm4 sve2p1 sve2p2 sve2p3 v9.7a",
        "sme": "sme-b16b16 sme-f16f16 sme-f64f64 sme-f8f16 sme-f8f32 sme-fa64 sme-i16i64 sme-lutv2 sme-mop4 "
        "sme-tmop sme2 sme2p1 sme2p2 sme2p3 ssve-aes ssve-bitperm ssve-fexpa ssve-fp8dot2 ssve-fp8dot4 "
        "ssve-fp8fma",
    },
    cpus={
        "bf16": "ampere1 ampere1a ampere1b apple-a15 apple-a16 apple-a17 apple-m2 apple-m3 apple-s9 "
        "apple-s10 oryon-1",
        "sve": "a64fx",
        "sve bf16": "neoverse-512tvb neoverse-v1",
        "sve2 bf16": "ampere1c cobalt-100 cortex-a320 cortex-a510 cortex-a520 cortex-a520ae cortex-a710 "
        "cortex-a715 cortex-a720 cortex-a720ae cortex-a725 cortex-x2 cortex-x3 cortex-x4 cortex-x925 "
        "fujitsu-monaka gb10 grace neoverse-n2 neoverse-n3 neoverse-v2 neoverse-v3 neoverse-v3ae olympus",
        "sme": "apple-a18 apple-a19 apple-m4 apple-m5",
        "sme sve2": "c1-nano c1-premium c1-pro c1-ultra",
    },
)

_ELEMENTS = ("i1", "i8", "i16", "i32", "i64", "half", "float", "double", "ptr")


class AArch64(Target):
    __slots__ = ("_bfloat", "_contiguous", "_full_sve", "_any_width")

    def __init__(self, cpu: str, features: str, least_vscale: int, attributes: frozenset[str]) -> None:
        super().__init__(False, True)
        enabled = _RULES.resolve(cpu, features, "neon")
        streaming = "aarch64_pstate_sm_enabled" in attributes or "aarch64_pstate_sm_body" in attributes
        # Code that may run in streaming mode has no NEON and only a part of SVE.
        restricted = (streaming or "aarch64_pstate_sm_compatible" in attributes) and "sme-fa64" not in enabled
        self.has_vectors, self.intrinsic_family = "neon" in enabled or "sve" in enabled, "aarch64"
        self._bfloat = "bf16" in enabled
        self._contiguous = "sve" in enabled or (streaming and "sme" in enabled)
        self._full_sve = "sve" in enabled and not restricted
        # Fixed-width vectors go to SVE when it is known to be wider than NEON, or NEON cannot be used.
        self._any_width = least_vscale >= 2 or restricted or "neon" not in enabled

    def is_native(self, access: MaskedAccess) -> bool:
        operation, element = access.operation, access.element
        if element not in _ELEMENTS and not (element == "bfloat" and self._bfloat):
            return False
        # LLVM takes the width of a vector of pointers to be zero here.
        bits = 0 if element == "ptr" else access.bits
        if operation in ("load", "store"):
            return self._contiguous and (self._any_width or bits == 128)
        if operation in ("gather", "scatter"):
            return self._full_sve and self._any_width and access.lanes >= 2
        return operation == "compressstore" and self._full_sve and bits >= 128 and access.element_bits >= 32
