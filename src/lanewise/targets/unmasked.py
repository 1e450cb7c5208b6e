"""The CPU families for which every masked call is expanded: how they select, and which have vectors."""

from __future__ import annotations

from .features import FeatureRules
from .target import Target

_POWERPC = FeatureRules(
    {}, {"isel": "440 450 a2 e500 e500mc e5500 future ppc64le pwr7 pwr8 pwr9 pwr10 pwr11"}
)
_MIPS = FeatureRules({}, {})
_WASM = FeatureRules({"simd128": "relaxed-simd"}, {"relaxed-simd": "bleeding-edge"})
_WITHOUT_VECTORS = ("avr", "bpf", "m68k", "msp430", "sparc", "xtensa")


class WebAssembly(Target):
    __slots__ = ("_features",)

    def __init__(self, cpu: str, features: str) -> None:
        super().__init__(False, True)
        self._features = _WASM.resolve(cpu, features)
        self.has_vectors = "simd128" in self._features

    def has_intrinsic(self, name: str) -> bool:
        if not name.startswith("llvm.wasm."):
            return super().has_intrinsic(name)
        return "relaxed-simd" in self._features or not name.startswith("llvm.wasm.relaxed.")


def has_vectors(architecture: str, cpu: str, features: str) -> bool:
    """Assumed unless it is known that there are none."""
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
    return architecture in ("", "loongarch64", "sparcv9", "hexagon", "ve")
