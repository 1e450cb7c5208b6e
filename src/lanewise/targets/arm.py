"""32-bit Arm: only MVE (Helium) has masks."""

from __future__ import annotations

from ..ir.triples import Triple
from .features import FeatureRules
from .target import MaskedAccess, Target

_RULES = FeatureRules(
    implied_by={
        "neon": "aes bf16 crypto dotprod i8mm sha2",
        "d32 fp64 fpregs fpregs64 vfp2 vfp2sp vfp3 vfp3d16 vfp3d16sp vfp3sp": "neon",
        "mve": "mve.fp",
        "dsp fpregs fpregs16 fpregs64 v8.1m.main": "mve",
        "v8m.main": "v8.1m.main",
        "v7": "v8m.main",
        "thumb2 v4t v5t v5te v6 v6k v6m v6t2 v7clrex v8m": "v7",
    },
    cpus={"mve thumb-mode": "cortex-m52 cortex-m55 cortex-m85 star-mc3"},
)

_THUMB1_CORTEXES = ("cortex-m0", "cortex-m0plus", "cortex-m1", "cortex-m23")
_FLOATS = ("half", "bfloat", "float")


class Arm(Target):
    __slots__ = ("_mve", "_features")

    def __init__(self, triple: Triple, cpu: str, features: str) -> None:
        thumb = triple.spelling.startswith("thumb") or triple.is_arm_microcontroller
        thumb = thumb or cpu.startswith("cortex-m")
        # NEON is taken to be there unless something says otherwise.
        baseline = ["thumb-mode"] * thumb + ["neon"] * (not triple.is_arm_microcontroller)
        enabled = _RULES.resolve(cpu, features, " ".join(baseline))
        self._mve, self._features = "mve" in enabled, enabled
        # Arm mode predicates every instruction and Thumb-2 has IT blocks; Thumb-1 has only branches.
        predicated = "thumb-mode" not in enabled or "thumb2" in enabled or _has_thumb2(triple, cpu)
        super().__init__(False, predicated)
        self.has_vectors = self._mve or ("neon" in enabled and not triple.is_arm_microcontroller)

    def has_intrinsic(self, name: str) -> bool:
        if not name.startswith("llvm.arm."):
            return super().has_intrinsic(name)
        # What each processor has beyond NEON is not known, so its back end is left to judge.
        return "neon" in self._features or not name.startswith("llvm.arm.neon.")

    def is_native(self, access: MaskedAccess) -> bool:
        # MVE's gathers and scatters are formed by a pass that runs earlier; what it leaves is expanded.
        if not self._mve or access.operation not in ("load", "store") or access.lanes == 2:
            return False
        if access.align * 8 < access.element_bits:
            return False
        return access.element in ("i8", "i16", "i32") or (access.element in _FLOATS and access.bits == 128)


def _has_thumb2(triple: Triple, cpu: str) -> bool:
    if cpu.startswith("cortex-"):
        return cpu not in _THUMB1_CORTEXES
    version = triple.arm_version
    return version.startswith(("6t2", "7", "8", "9")) and version != "8m.base"
