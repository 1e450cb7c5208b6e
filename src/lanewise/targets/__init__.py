"""What a triple, a CPU and a function's features do natively, and whether their branches diverge."""

from __future__ import annotations

from ..ir.triples import Triple
from .target import MaskedAccess, Target

__all__ = ["MaskedAccess", "Target", "target_for"]

_GPUS = ("amdgcn", "amdil", "r600", "spir", "dxil", "genx", "air", "hsail", "igil")

_MOST_KNOWN = 200
_known: dict[tuple[str, str, str, tuple[int, int] | None, frozenset[str], str], Target] = {}


def target_for(
    triple: str,
    cpu: str = "",
    features: str = "",
    vscale_range: tuple[int, int] | None = None,
    attributes: frozenset[str] = frozenset(),
    *,
    tune_cpu: str = "",
) -> Target:
    """The target of one function.

    `cpu`, `features` and `tune_cpu` are its "target-cpu", "target-features" and "tune-cpu", and `attributes`
    holds the names of its other attributes, without quotes. An unknown CPU or feature adds nothing.
    """
    key = (triple, cpu, features, vscale_range, attributes, tune_cpu)
    target = _known.get(key)
    if target is None:
        if len(_known) > _MOST_KNOWN:
            _known.clear()
        least_vscale = vscale_range[0] if vscale_range else 0
        target = _known[key] = _build(Triple(triple), cpu, features, least_vscale, attributes, tune_cpu)
    return target


def _build(
    triple: Triple, cpu: str, features: str, least_vscale: int, attributes: frozenset[str], tune_cpu: str
) -> Target:
    # A family is imported on demand, so that a run pays only for the tables it reads.
    architecture = triple.architecture
    if architecture in ("x86", "x86_64"):
        from .x86 import X86

        return X86(architecture == "x86_64", cpu, tune_cpu or cpu, features)
    if architecture.startswith("aarch64"):
        from .aarch64 import AArch64

        return AArch64(cpu, features, least_vscale, attributes)
    if architecture in ("arm", "armeb"):
        from .arm import Arm

        return Arm(triple, cpu, features)
    if architecture.startswith("riscv"):
        from .riscv import RiscV

        return RiscV(architecture.startswith("riscv64"), cpu, features, least_vscale)
    if architecture.startswith("nvptx"):
        from .nvptx import Nvptx

        return Nvptx(cpu, features)
    if architecture.startswith(_GPUS):
        return Target(divergent=True, conditional_move=True)
    from .unmasked import WebAssembly, has_conditional_move, has_vectors

    if architecture.startswith("wasm"):
        return WebAssembly(cpu, features)
    target = Target(divergent=False, conditional_move=has_conditional_move(architecture, cpu, features))
    target.has_vectors = has_vectors(architecture, cpu, features)
    return target
