"""An `i128` among the variable arguments of a call on x86-64.

`va_arg` is plain code by now. It looks in two registers, or else at a multiple of 16 bytes on the stack. An
older back end splits the integer between the last register and the stack, and aligns it to 8. A `byval` copy
is put where `va_arg` looks.
"""

from __future__ import annotations

from ..ir import ArrayType, Builder, IntType, PointerType, int_type
from ..ir.triples import Triple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Form, Instruction, Module, Type

_FIRST_WITH_WHOLE_I128: Final = 18
_REGISTERS: Final = 6
_I128: Final = int_type(128)


def misplaces_i128(module: Module, version: int) -> bool:
    """Whether the release passes one otherwise than the input's own does."""
    if version >= _FIRST_WITH_WHOLE_I128:
        return False
    triple = Triple(module.triple)
    if triple.architecture != "x86_64" or triple.is_windows:
        return False
    return "i128:128" in (module.layout_text or "") or module.syntax.shows_at_least(_FIRST_WITH_WHOLE_I128)


def _registers(type: Type) -> int:
    if isinstance(type, IntType):
        return (type.bits + 63) // 64
    if isinstance(type, PointerType):
        return 1
    if type.lanes:
        return 0
    return sum([_registers(each) for each in type.parts]) * (type.count if isinstance(type, ArrayType) else 1)


def on_stack(form: Form) -> list[int]:
    """The positions of the variable arguments of a call that are an `i128` with no two registers left."""
    site, free = form.call, _REGISTERS
    found: list[int] = []
    if site is None or not site.type.variadic or site.convention == "win64cc" or "musttail" in form.flags:
        return found
    for at, attributes in enumerate(site.argument_attributes):
        type = form.operand_types[at + 1]
        if type is _I128 and free < 2 and at >= len(site.type.parameters):
            found.append(at)
        elif "byval" not in attributes and "nest" not in attributes:
            free -= _registers(type)
    return found if not form.callee.startswith("llvm.") else []


def pass_copies(call: Instruction, positions: list[int]) -> None:
    form, operands, function = call.form, list(call.operands), call.function
    site = form.call
    assert site is not None
    entry, attributes = Builder.before(function.blocks[0].instructions[0]), list(site.argument_attributes)
    entry.attachments = ""
    for at in positions:
        slot = entry.alloca(_I128, 16, "copy")
        Builder.before(call).store(operands[at + 1], slot, 16)
        operands[at + 1], attributes[at] = slot, function.module.attributes_of(("byval(i128)", "align 16"))
    new = form.changed(
        operand_types=tuple([each.type for each in operands]),
        flags=tuple([each for each in form.flags if each != "tail"]),
        call=site.changed(argument_attributes=tuple(attributes)),
    )
    call.rewrite(new, operands)
