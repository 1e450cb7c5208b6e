"""Checks that make a faulty edit fail where it is made. They run while `Module.checks_edits` is set."""

from __future__ import annotations

from . import opcodes
from .constants import Constant, Symbol
from .errors import IRError
from .forms import Form
from .function import Block, Function
from .instructions import Instruction
from .types import VOID, FloatType, compatible
from .values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .module import Module
    from .types import FunctionType

_FLAGS: Final = {
    **dict.fromkeys(("add", "sub", "mul", "shl", "trunc"), ("nuw", "nsw")),
    **dict.fromkeys(("udiv", "sdiv", "lshr", "ashr"), ("exact",)),
    **dict.fromkeys(("zext", "uitofp"), ("nneg",)),
    "or": ("disjoint",),
    "icmp": ("samesign",),
    "getelementptr": ("inbounds", "nusw", "nuw"),
}


def check_usable(function: Function, value: object) -> None:
    """Whether an instruction of `function` may use `value`, but for dominance."""
    if not isinstance(value, Value):
        raise TypeError(f"expected a Value, not {value!r}; `integer(type, number)` makes a constant")
    if isinstance(value, Constant):
        # Intrinsics need no declaration.
        needs_symbol = isinstance(value, Symbol) and not value.name.startswith("llvm.")
        if needs_symbol and value.ref not in function.module.symbols:
            raise IRError(f"{value.ref} is not in this module")
        return
    if isinstance(value, Instruction):
        if value.block is None:
            raise IRError(f"{value.ref or value.opcode} has been erased, or has not been placed in a block")
        home = value.block.function
    elif isinstance(value, Block):
        home = value.function
    elif value in function.arguments:
        return
    else:
        raise IRError(f"{value.ref} is an argument of another function than {function.ref}")
    if home is not function:
        owner = home.ref if home.module is function.module else f"{home.ref} of another module"
        raise IRError(f"{value.ref} belongs to {owner}, and cannot be used in {function.ref}")


def check_operand(user: Instruction, value: object) -> None:
    check_usable(user.function, value)
    if value is user and user.opcode != "phi":
        raise IRError(f"only a PHI may use itself: {user}")


def check_replacement(function: Function, old: Value, new: object) -> None:
    if isinstance(old, Constant):
        raise IRError(f"the uses of the constant {old.ref} are not listed; use `set_operand`")
    check_usable(function, old)
    check_usable(function, new)
    if new is old:
        raise IRError(f"cannot replace {old.ref} by itself")
    if isinstance(new, Instruction) and new.opcode != "phi" and old in new.inputs:
        raise IRError(
            f"cannot replace {old.ref} by {new.ref}, which uses it; call `set_operand` on the other users"
        )


def check_placement(block: Block, new: Instruction, anchor: Instruction | None) -> None:
    """Of an instruction that is to go before `anchor`, or else at the end of `block`."""
    if anchor is None and block.instructions and block.terminator.is_terminator:
        raise IRError(f"the block {block.ref} already ends with: {block.terminator}")
    if (
        anchor is not None
        and new.opcode != "phi"
        and (anchor.opcode == "phi" or anchor.opcode in opcodes.PADS)
    ):
        raise IRError(f"only a PHI may go before a {anchor.opcode}; build at the block's `insertion_point`")
    if new.opcode == "phi" and (anchor is None or anchor.opcode != "phi"):
        instructions, count = block.instructions, len(block.phis)
        if count < len(instructions) and instructions[count] is not anchor:
            raise IRError(f"a PHI must come before all else in {block.ref}")
    for value in new.inputs:
        if value is not new:
            check_usable(block.function, value)
        if value is anchor and new.opcode not in ("phi", "debug"):
            raise IRError(f"a {new.opcode} that uses {value.ref} cannot go before it; use `Builder.after`")
    form = new.outline
    if isinstance(form, Form) and form.opcode != "debug" and not new.source:
        check_form(form)
        given = [value.type for value in new.inputs]
        if len(given) != len(form.operand_types) or not all(map(compatible, given, form.operand_types)):
            expected, got = (", ".join(map(str, types)) for types in (form.operand_types, given))
            raise IRError(f"this {form.opcode} takes ({expected}), not ({got})")


def check_form(form: Form) -> None:
    opcode = form.opcode
    if opcode not in opcodes.OPCODES:
        raise IRError(f"'{opcode}' is not an opcode")
    if form.align & form.align - 1:
        raise IRError(f"an alignment must be a power of two, not {form.align}")
    if opcode in opcodes.COMPUTATIONS and form.type is not VOID:
        is_float = isinstance(form.type.scalar, FloatType) or opcode == "fcmp"
        for flag in form.flags:
            if flag not in _FLAGS.get(opcode, ()) and not (is_float and flag in opcodes.FAST_MATH_FLAGS):
                raise IRError(f"{opcode} cannot have the flag '{flag}'")


def check_declaration(module: Module, ref: str, type: FunctionType) -> None:
    existing = module.symbols.get(ref)
    if isinstance(existing, Function) and not compatible(existing.type, type):
        raise IRError(f"{ref} has the type {existing.type}, not {type}")
