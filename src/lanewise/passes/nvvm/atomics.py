"""libNVVM has no `fence` and no atomic load or store, and it ignores the ordering of a `cmpxchg`.

On this GPU a volatile access is a relaxed atomic one, and barriers before and after it give any ordering.
"""

from __future__ import annotations

from ...ir import DOUBLE, FLOAT, I32, VOID, mangle
from ...ir.opcodes import ORDERINGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Value

_RELEASING = ("release", "acq_rel", "seq_cst")
_ACQUIRING = ("acquire", "acq_rel", "seq_cst")
# Any other scope is taken for the whole system.
_LEVELS = {'syncscope("singlethread")': "cta", 'syncscope("block")': "cta", 'syncscope("device")': "gl"}
# `translate` would make loops of these.
_UPDATES = {
    ("fadd", FLOAT): "add.f32",
    ("fadd", DOUBLE): "add.f64",
    ("uinc_wrap", I32): "inc.32",
    ("udec_wrap", I32): "dec.32",
}


def is_unsupported(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    if opcode in ("load", "store"):
        return (
            "atomic" in instruction.flags
            and max(instruction.type.bits, instruction.inputs[0].type.bits) <= 64
        )
    if opcode == "atomicrmw":
        return (
            instruction.form.predicate,
            instruction.type,
        ) in _UPDATES and "volatile" not in instruction.flags
    if opcode == "cmpxchg":
        return any(each in _RELEASING + _ACQUIRING for each in instruction.flags)
    return opcode == "fence"


def respell_atomic(atomic: Instruction, builder: Builder) -> Value | None:
    form, operands = atomic.form, list(atomic.operands)
    if form.opcode == "atomicrmw":
        name = f"llvm.nvvm.atomic.load.{_UPDATES[form.predicate, form.type]}.{mangle(operands[0].type)}"
        return builder.call(name, form.type, operands, atomic.stem)
    barrier = "llvm.nvvm.membar." + next((_LEVELS[each] for each in form.flags if each in _LEVELS), "sys")
    if form.opcode == "fence" or any(each in _RELEASING for each in form.flags):
        builder.call(barrier, VOID, ())
    if form.opcode == "fence":
        return None
    relaxed = tuple(["monotonic" if each in ORDERINGS else each for each in form.flags])
    made = builder.emit(
        form.changed(flags=relaxed if form.opcode == "cmpxchg" else ("volatile",)), operands, atomic.stem
    )
    if form.opcode != "store" and any(each in _ACQUIRING for each in form.flags):
        builder.call(barrier, VOID, ())
    return None if form.opcode == "store" else made
