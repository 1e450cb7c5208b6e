"""Turn constant expressions into instructions."""

from __future__ import annotations

from ..ir import Aggregate, Block, Builder, Constant, Expression, Int, Null, PointerType, Splat, Symbol
from ..ir.opcodes import PADS
from .table import has_place_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ..ir import Instruction, Value

# The operands of these must be constants, or mean something else if they are not.
_NEED_CONSTANTS = PADS | {"alloca", "switch", "debug"}


def unfold_expressions(users: Iterable[Instruction], is_unwanted: Callable[[Expression], bool]) -> int:
    """Each unwanted expression, and each that holds one. Returns how many operands were unfolded."""
    count = 0
    on_edges: dict[tuple[Value, Value], Value] = {}
    for user in users:
        if user.opcode in _NEED_CONSTANTS or not any(holds(each, is_unwanted) for each in user.operands):
            continue
        operands = list(user.operands)
        for at, value in enumerate(operands):
            if not holds(value, is_unwanted) or _is_immediate(user, at):
                continue
            source = operands[at + 1] if user.opcode == "phi" else None
            if not isinstance(source, Block):
                operands[at] = _unfold(Builder.before(user), value, is_unwanted)
            elif has_place_after(value) and source.terminator.opcode != "catchswitch":
                if (value, source) not in on_edges:
                    on_edges[value, source] = _unfold(Builder.before(source.terminator), value, is_unwanted)
                operands[at] = on_edges[value, source]
            count += operands[at] is not value
        user.set_inputs(operands)
    return count


def _is_immediate(user: Instruction, at: int) -> bool:
    """Whether an operand is an `immarg` of an intrinsic."""
    callee = user.function.module.function(user.callee) if user.callee.startswith("llvm.") else None
    return callee is not None and any("immarg" in each.attributes for each in callee.arguments[at - 1 : at])


def holds(value: Value, is_unwanted: Callable[[Expression], bool]) -> bool:
    """Whether a value is an unwanted expression, or a constant with one inside."""
    if isinstance(value, Expression):
        return is_unwanted(value) or any(holds(each, is_unwanted) for each in value.operands)
    if isinstance(value, (Aggregate, Splat)) and value.holds_expression:
        return any(holds(each, is_unwanted) for each in dict.fromkeys(value.members() or ()))
    return False


def _unfold(builder: Builder, value: Value, is_unwanted: Callable[[Expression], bool]) -> Value:
    if not (isinstance(value, Constant) and holds(value, is_unwanted)):
        return value
    if not isinstance(value, Expression):
        members = [_unfold(builder, each, is_unwanted) for each in value.members() or ()]
        if value.type.lanes:
            return builder.vector(value.type, members, "const")
        whole: Value = builder.dialect.unused(value.type)
        for at, each in enumerate(members):
            whole = builder.insert_value(whole, each, (at,), "const")
        return whole
    form = value.form.changed(flags=tuple([f for f in value.form.flags if not f.startswith("inrange")]))
    # A shuffle's mask and the index of a field must stay constants.
    stays = [
        False,
        False,
        *([each >= 0 for each in form.indices] if form.element else [form.opcode == "shufflevector"]),
    ]
    operands = [
        each if stays[at] else _unfold(builder, each, is_unwanted) for at, each in enumerate(value.operands)
    ]
    return builder.emit(form, operands, "const")


def is_address(constant: Constant) -> bool:
    """Whether it is a symbol or null, with only constant offsets and casts between pointers."""
    while isinstance(constant, Expression):
        is_move = constant.form.opcode in ("getelementptr", "bitcast", "addrspacecast")
        if not (is_move and isinstance(constant.type, PointerType)):
            return False
        if not all(isinstance(each, Int) for each in constant.operands[1:]):
            return False
        constant = constant.operands[0]
    return isinstance(constant, (Symbol, Null))
