"""Turn constant expressions that compute with vectors into instructions, which the scalarizer can split."""

from __future__ import annotations

from ...ir import Aggregate, Block, Builder, Expression
from ...ir.opcodes import PADS
from ...splitting.table import has_place_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...consumers.keep import Keep
    from ...ir import Instruction, Value

# The operands of these must be constants, or mean something else if they are not.
_NEED_CONSTANTS = PADS | {"alloca", "switch", "debug"}


def unfold_expressions(found: list[Instruction], keep: Keep) -> int:
    """Returns how many operands were unfolded."""
    count = 0
    on_edges: dict[tuple[Value, Value], Value] = {}
    for user in found:
        if user.opcode in _NEED_CONSTANTS or not any(_computes_with_vectors(v, keep) for v in user.operands):
            continue
        operands = list(user.operands)
        for at, value in enumerate(operands):
            if not _computes_with_vectors(value, keep):
                continue
            source = operands[at + 1] if user.opcode == "phi" else None
            if not isinstance(source, Block):
                operands[at] = _unfold(Builder.before(user), value, keep)
            elif has_place_after(value) and source.terminator.opcode != "catchswitch":
                if (value, source) not in on_edges:
                    on_edges[value, source] = _unfold(Builder.before(source.terminator), value, keep)
                operands[at] = on_edges[value, source]
            count += operands[at] is not value
        user.set_inputs(operands)
    return count


def _computes_with_vectors(value: Value, keep: Keep) -> bool:
    if isinstance(value, Expression):
        types = (value.type, *value.form.operand_types)
        return not all(map(keep.keeps_type, types)) or any(
            _computes_with_vectors(v, keep) for v in value.operands
        )
    if isinstance(value, Aggregate) and value.holds_expression:
        return any(_computes_with_vectors(each, keep) for each in value.members() or ())
    return False


def _unfold(builder: Builder, value: Value, keep: Keep) -> Value:
    if isinstance(value, Aggregate) and _computes_with_vectors(value, keep):
        members = [_unfold(builder, each, keep) for each in value.members() or ()]
        if value.type.lanes:
            return builder.vector(value.type, members, "const")
        whole: Value = builder.dialect.unused(value.type)
        for at, each in enumerate(members):
            whole = builder.insert_value(whole, each, (at,), "const")
        return whole
    if not (isinstance(value, Expression) and _computes_with_vectors(value, keep)):
        return value
    form = value.form.changed(flags=tuple([f for f in value.form.flags if not f.startswith("inrange")]))
    operands = [_unfold(builder, each, keep) for each in value.operands[:2]]
    # A shuffle's mask must stay a constant.
    operands += [
        v if form.opcode == "shufflevector" else _unfold(builder, v, keep) for v in value.operands[2:]
    ]
    return builder.emit(form, operands, "const")
