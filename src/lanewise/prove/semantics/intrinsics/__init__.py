"""The meaning of intrinsics, one module a family. One that has none here is an unknown call.

To add a target's family, name its module in `_FAMILIES` and register each meaning there:

    @means("x86.sse2.pmovmskb.128")
    def sign_bits(call: IntrinsicCall) -> Lanes: ...
"""

from __future__ import annotations

from importlib import import_module

from ....ir import Instruction
from .table import LANE_MEANINGS, MEANINGS, IntrinsicCall, Meaning, base_name, lanewise, means

__all__ = ["IntrinsicCall", "Meaning", "lanewise_name", "lanewise", "meaning_of", "means"]

_GENERIC = ("integer", "floating", "vector", "masked", "effects", "predicated", "searches")
# By the word after `llvm.`, the modules that know the family. They are imported when needed.
_FAMILIES: dict[str, tuple[str, ...]] = {
    "x86": ("x86_integer", "x86_floating", "x86_memory"),
    "aarch64": ("neon",),
    "amdgcn": ("amdgpu",),
    "riscv": ("riscv",),
}


def meaning_of(name: str) -> Meaning | None:
    """The meaning registered for the name, or for the name without its type suffixes."""
    if not name.startswith("llvm."):
        return None
    for module in _FAMILIES.get(name.split(".")[1], _GENERIC):
        import_module(f"{__name__}.{module}")
    return MEANINGS.get(name[5:]) or MEANINGS.get(base_name(name))


def lanewise_name(call: Instruction) -> str:
    """The name without its type suffixes, if it calls an intrinsic that computes each lane apart; else ""."""
    name = base_name(call.callee)
    return name if meaning_of(call.callee) and name in LANE_MEANINGS else ""
