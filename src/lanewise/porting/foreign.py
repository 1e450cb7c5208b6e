"""Find the code in a module that only another architecture can run."""

from __future__ import annotations

from ..ir import InlineAsm
from ..ir.entities import Directive
from ..ir.triples import Triple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Entity, Function, Instruction, Module

# The prefix of each architecture's intrinsics, with the starts of the names of those that have them.
_OWNERS = {
    "x86": "x86",
    "aarch64": "aarch64",
    "arm": "arm",
    "riscv": "riscv",
    "ppc": "ppc",
    "s390": "s390x",
    "mips": "mips",
    "loongarch": "loongarch",
    "hexagon": "hexagon",
    "wasm": "wasm",
    "amdgcn": "amdgcn",
    "nvvm": "nvptx",
}


def foreign_code(function: Function) -> list[tuple[Instruction, str]]:
    """Each such instruction of a ported module, with the reason."""
    module, found = function.module, []
    own, old = Triple(module.triple).architecture, Triple(module.ported_from).architecture
    for prefix, owner in _OWNERS.items():
        if not own.startswith(owner) and function.summary.may_call(f"llvm.{prefix}."):
            calls = [each for each in function.instructions if each.callee.startswith(f"llvm.{prefix}.")]
            found += [(call, f"only {owner} has this intrinsic") for call in calls]
    calls = [each for each in function.summary.inline_assembly() if not _is_portable(each)]
    return found + [(call, f"the inline asm is for {old}") for call in calls]


def foreign_entities(module: Module) -> list[tuple[Entity, str]]:
    old = Triple(module.ported_from).architecture
    lines = [each for each in module.listed_entities() if isinstance(each, Directive) and each.kind == "asm"]
    return [
        (each, f"the module asm is for {old}") for each in lines if each.value.strip() and not each.removed
    ]


def has_foreign_code(module: Module) -> bool:
    return bool(foreign_entities(module)) or any(map(foreign_code, module.functions))


def _is_portable(call: Instruction) -> bool:
    """A barrier for the optimiser has no instructions, and names no register but to say that it changes."""
    asm = call.operands[0]
    if not isinstance(asm, InlineAsm) or asm.assembly.strip():
        return False
    return all(
        each[:1] == "~" or not each.strip("=+&*|rmigX0123456789") for each in asm.constraints.split(",")
    )
