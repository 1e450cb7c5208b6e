"""The CPU families for which every masked call is expanded: how they select, and which have vectors."""

from __future__ import annotations

from .features import FeatureRules

_POWERPC = FeatureRules(
    {}, {"isel": "440 450 a2 e500 e500mc e5500 future ppc64le pwr7 pwr8 pwr9 pwr10 pwr11"}
)
_MIPS = FeatureRules({}, {})
_WASM = FeatureRules({}, {"simd128": "bleeding-edge"})
_WITHOUT_VECTORS = ("avr", "bpf", "m68k", "msp430", "sparc", "xtensa")


def has_vectors(architecture: str, cpu: str, features: str) -> bool:
    """Assumed unless it is known that there are none."""
    if architecture.startswith("wasm"):
        return "simd128" in _WASM.resolve(cpu, features)
    return not architecture.startswith(_WITHOUT_VECTORS)


def has_conditional_move(architecture: str, cpu: str, features: str) -> bool:
    """Whether a select of two pointers compiles without a branch. Assumed when there is no triple."""
    if architecture.startswith("ppc"):
        default_cpu = "ppc64le" if architecture == "ppc64le" and cpu in ("", "generic") else cpu
        return "isel" in _POWERPC.resolve(default_cpu, features)
    if architecture.startswith("mips"):
        return cpu not in ("mips1", "mips2", "mips3") and "mips16" not in _MIPS.resolve(cpu, features)
    if architecture == "s390x":
        return cpu not in ("", "generic", "arch8", "z10")
    return architecture in ("", "wasm32", "wasm64", "loongarch64", "sparcv9", "hexagon", "ve")
